# Copy this to .github/workflows/. Set the variable JOINWISE_REPOSITORY to the owner and name of the
# repository that you take joinwise from.
name: Workflow models
on: [push, pull_request]
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  soundness:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.JOINWISE_REPOSITORY }}
          path: .joinwise
      - uses: ./.joinwise
        with:
          paths: models
          sarif: joinwise.sarif
          page: joinwise.html
      # This step needs code scanning to be enabled for the repository.
      - if: ${{ !cancelled() && hashFiles('joinwise.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: joinwise.sarif
          category: joinwise
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: joinwise
          path: joinwise.html
