name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # The compile errors in tests/ui are those of this compiler, and .ci/run installs with Debian's apt.
    container: rust:1.95-trixie
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          # .ci/upgrade tests the examples of the last release.
          fetch-depth: 0
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
