# A tag such as v0.1.0 makes a draft release with one zip for each system. Each starts by double-click.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older container on a current runner, so that the program runs on older C libraries too.
          - { os: ubuntu-latest, system: linux, container: "buildpack-deps:bookworm" }
          - { os: macos-latest, system: macos }
          # With the C runtime built in, nothing has to be installed first.
          - { os: windows-latest, system: windows, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v7
      - name: Install what the container lacks
        if: matrix.system == 'linux'
        run: |
          apt-get update && apt-get install -y --no-install-recommends zip unzip
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: cargo build --release --locked
      - name: Join the Intel build to the one for Apple silicon
        if: matrix.system == 'macos'
        run: |
          rustup target add x86_64-apple-darwin
          cargo build --release --locked --target x86_64-apple-darwin
          lipo -create target/release/lineless target/x86_64-apple-darwin/release/lineless -output universal
          mv universal target/release/lineless
          lipo target/release/lineless -verify_arch arm64 x86_64
          codesign --force --sign - target/release/lineless
      - name: Check that it plays
        run: echo 'genmove black' | target/release/lineless gtp --think 100 | grep '^= [0-9]'
      - name: Gather the manual
        if: matrix.system != 'linux'
        run: mkdir -p dist/lineless && cp -r README.md CHANGELOG.md CONTRIBUTING.md LICENSE-* docs saves dist/lineless
      - name: Pack for Linux
        if: matrix.system == 'linux'
        run: .ci/pack-linux target/release/lineless dist
      - name: Pack for macOS
        if: matrix.system == 'macos'
        working-directory: dist/lineless
        run: |
          mkdir -p lineless.app/Contents/MacOS
          cp ../../target/release/lineless lineless.app/Contents/MacOS
          cp ../../assets/Info.plist lineless.app/Contents
          plutil -insert CFBundleShortVersionString -string "${GITHUB_REF_NAME#v}" lineless.app/Contents/Info.plist
          codesign --force --sign - lineless.app
          cd .. && ditto -c -k --keepParent lineless lineless-macos.zip
      - name: Pack for Windows
        if: matrix.system == 'windows'
        working-directory: dist
        run: cp ../target/release/lineless.exe lineless && 7z a lineless-windows.zip lineless
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist/*.zip
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./*.zip --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
