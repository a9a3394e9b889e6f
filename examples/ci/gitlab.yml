# Add this job to .gitlab-ci.yml. Set the variable JOINWISE_URL to the address that you clone joinwise from.
soundness:
  image: rust:1
  cache:
    key: joinwise
    paths: [.joinwise]
    when: always
  script:
    - cargo install --locked --git "$JOINWISE_URL" --root .joinwise joinwise
    - export PATH="$PWD/.joinwise/bin:$PATH"
    - joinwise check models --format gitlab -o code-quality.json || true
    - joinwise check models --format junit -o junit.xml || true
    - joinwise check models --only-failures
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
      junit: junit.xml
