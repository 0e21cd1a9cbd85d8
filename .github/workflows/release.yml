# A tag such as v0.1.0 becomes a draft release that holds all that packaging/assemble makes.
# Publishing the draft is a person's step. It then moves the `plugin` branch; the npm package is among its files.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  release:
    types: [published]

permissions:
  contents: read

jobs:
  build:
    if: github.event_name == 'push'
    strategy:
      matrix:
        # Each is built on its own platform, so that it can be checked and Linux links statically.
        include:
          - { runner: ubuntu-24.04, platform: linux-x64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64 }
          - { runner: macos-15, platform: darwin-arm64 }
          - { runner: macos-15-intel, platform: darwin-x64 }
          - { runner: windows-2025, platform: win32-x64, suffix: .exe, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    defaults: { run: { shell: bash } }
    env:
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo build --release --locked
      - name: Check the binary
        run: |
          test "$(target/release/rhook --version)" = "rhook ${GITHUB_REF_NAME#v}"
          target/release/rhook test --shipped
      - if: runner.os == 'Linux'
        run: file target/release/rhook | grep 'statically linked'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/release/rhook${{ matrix.suffix }}
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: binaries
      - run: |
          packaging/assemble binaries out "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          git -C out/marketplace bundle create ../plugin.bundle plugin
          rm -rf out/marketplace
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes out/*
        env:
          GH_TOKEN: ${{ github.token }}

  plugin:
    if: github.event_name == 'release'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      # The branch holds one commit, so that old binaries do not pile up in clones.
      - run: |
          gh release download "$GITHUB_REF_NAME" --pattern plugin.bundle
          git fetch plugin.bundle plugin
          git push --force origin FETCH_HEAD:refs/heads/plugin
        env:
          GH_TOKEN: ${{ github.token }}
