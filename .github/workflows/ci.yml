# Runs CI, makes the packages, and runs the runtime's tests on the systems that Linux can only emulate or link for.
# This file passes actionlint. It has not run.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      # The tests make namespaces, and the sanitizers turn address randomisation off.
      options: --init --cap-add SYS_ADMIN --security-opt seccomp=unconfined --security-opt apparmor=unconfined
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git bzip2 curl
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run
      - run: ./dev release
      - run: ./dev export-tests
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: out
      - uses: actions/upload-artifact@v4
        with:
          name: tests
          path: build/exported/*.tar.gz

  real-systems:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-x86_64, runner: windows-2022 }
          - { system: linux-aarch64, runner: ubuntu-24.04-arm }
          - { system: macos-aarch64, runner: macos-14 }
          - { system: macos-x86_64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/download-artifact@v4
      - name: Run the runtime's tests
        run: |
          tar -xf "tests/$SYSTEM.tar.gz"
          cd "$SYSTEM"
          ctest --output-on-failure --no-tests=error
      - name: Link one executable with the system's own compiler, which on Windows is Visual Studio's
        run: |
          cmake -E tar xf packages/anycl-runtime-*-"$SYSTEM".*
          cmake -S "$SYSTEM/project" -B build "-DCMAKE_PREFIX_PATH=$PWD/$(echo anycl-runtime-*)"
          cmake --build build --config Release
          cmake --install build --config Release --prefix installed
          installed/bin/scale | grep '^42'
