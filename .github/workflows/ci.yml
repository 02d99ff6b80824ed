name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  CARGO_INCREMENTAL: "0"
  LINELESS_LOCAL_ONLY: "1"
jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile default && rustup default 1.100
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.os }}-rust-1.100-${{ hashFiles('Cargo.lock', 'Cargo.toml', '.ci/run') }}
          restore-keys: ${{ matrix.os }}-rust-1.100-
      - name: Run every check
        if: matrix.os == 'ubuntu-24.04'
        run: |
          # The router tests create network namespaces, which Ubuntu denies to unprivileged users by default.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Run clippy, and the tests that need no display
        if: matrix.os != 'ubuntu-24.04'
        run: |
          cargo clippy --locked --workspace --all-targets -- -D warnings
          cargo test --locked
