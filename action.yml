name: joinwise
description: Check that every case of each workflow model can finish cleanly
inputs:
  paths:
    description: The models and folders to check, one a line
    default: .
  args:
    description: Further flags for `joinwise check`, such as `--deny warnings`
    default: ""
  sarif:
    description: Also write a SARIF log to this file, for code scanning
    default: ""
  page:
    description: If a model fails, write the interactive page to this file
    default: ""
runs:
  using: composite
  steps:
    - id: source
      name: Identify this version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        files=$(find Cargo.toml Cargo.lock crates -type f | sort)
        echo "hash=$(git hash-object --stdin-paths --no-filters <<< "$files" | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/joinwise
        key: joinwise-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      name: Build joinwise
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/joinwise" --target-dir "$RUNNER_TEMP/joinwise-build"
    # Saved at once, since a job that finds a fault fails, and would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/joinwise
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - name: Check the models
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
        PAGE: ${{ inputs.page }}
      run: |
        read -ra arguments <<< "$ARGS"
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        joinwise=$RUNNER_TEMP/joinwise/bin/joinwise code=0
        "$joinwise" check "${arguments[@]}" --format github || code=$?
        if [ -n "$SARIF" ]; then
          "$joinwise" check "${arguments[@]}" --format sarif -o "$SARIF" || true
        fi
        if [ -n "$PAGE" ] && [ "$code" -ne 0 ]; then
          "$joinwise" explain "${arguments[@]}" --format html -o "$PAGE" || true
        fi
        exit "$code"
