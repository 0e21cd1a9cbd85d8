name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # The other tests start shell scripts, so Windows runs those that every system shares.
        include:
          - { runner: ubuntu-24.04 }
          - { runner: macos-15 }
          - { runner: windows-2025, only: --test portable }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --locked ${{ matrix.only }}
