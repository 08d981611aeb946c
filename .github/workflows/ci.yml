name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0
  # Pinned, so that a new release's lints fail no build.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  shaders:
    name: Lints and shader tests
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: >-
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
          --target x86_64-pc-windows-msvc,i686-pc-windows-msvc,wasm32-unknown-unknown
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - run: .ci/run

  wine:
    name: Shader tests of hlslc.exe
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target x86_64-pc-windows-msvc
      - name: Install Wine
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends wine wine64
      - run: tests/run --windows

  package:
    name: Test and package for ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, command: hlslc.exe, library: dxcompiler.dll }
          - { target: i686-pc-windows-msvc, runner: windows-2025, command: hlslc.exe, library: dxcompiler.dll }
          # An older system, because a program needs the glibc that it was linked with, or a later one.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04, command: hlslc, library: libdxcompiler.so }
          - { target: aarch64-apple-darwin, runner: macos-15, command: hlslc, library: libdxcompiler.dylib }
    env:
      TARGET: ${{ matrix.target }}
      PACKAGE: hlslc-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal --target "$TARGET"
      - name: Link the C runtime statically, so that users need no redistributable
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-Ctarget-feature=+crt-static" >> "$GITHUB_ENV"
      - name: Build
        run: |
          cargo build --locked --release --target "$TARGET" --package hlslc --package hlslc-dxcompiler
          mkdir "$PACKAGE"
          cp "target/$TARGET/release/"{${{ matrix.command }},${{ matrix.library }}} "$PACKAGE"
          cp -R README.md LICENSE-APACHE LICENSE-MIT docs examples "$PACKAGE"
      - name: Let the library be found wherever it is put
        if: runner.os == 'macOS'
        run: |
          install_name_tool -id @rpath/libdxcompiler.dylib "$PACKAGE/libdxcompiler.dylib"
          codesign --force --sign - "$PACKAGE/libdxcompiler.dylib"
      - name: Test the crates, and the packaged library
        run: cargo test --locked --no-fail-fast --target "$TARGET"
        env:
          HLSLC_TEST_LIBRARY: ${{ github.workspace }}/${{ env.PACKAGE }}/${{ matrix.library }}
      - name: Compile an example with the packaged command
        run: |
          mkdir compiled
          "$PACKAGE/hlslc" -T cs_6_0 -Fo compiled/mandelbrot.dxil examples/mandelbrot.hlsl
          "$PACKAGE/hlslc" -T cs_6_0 -spirv -Fo compiled/mandelbrot.spv examples/mandelbrot.hlsl
      # An artifact does not keep permissions, so the package goes into it as an archive.
      - name: Archive
        run: |
          mkdir archive
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archive/$PACKAGE.zip" "$PACKAGE"
          else
            tar -czf "archive/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.PACKAGE }}
          path: archive
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: compiled-${{ matrix.target }}
          path: compiled
          retention-days: 1

  compare:
    name: The same bytes on every system
    needs: package
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: compiled-*
      - run: for folder in compiled-*; do diff --recursive compiled-x86_64-unknown-linux-gnu "$folder"; done
