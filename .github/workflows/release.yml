# For a tag such as v0.1.0: builds each library on its own system, attaches the archives to the tag,
# and moves the branch `upm`, from which Unity installs by git URL.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/desktops.yml

  build:
    strategy:
      matrix:
        include:
          - { platform: windows, runner: windows-latest }
          - { platform: macos, runner: macos-latest }
          - { platform: ios, runner: macos-latest }
          - { platform: linux, runner: ubuntu-latest }
          # The runner comes with the NDK, and sets ANDROID_NDK_HOME.
          - { platform: android, runner: ubuntu-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: rustup default stable
      - name: Install micromamba, which fetches the old glibc and LLVM's tools
        if: runner.os == 'Linux'
        run: |
          "$CONDA/bin/conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$RUNNER_TEMP/mamba" micromamba
          sudo ln -s "$RUNNER_TEMP/mamba/bin/micromamba" /usr/local/bin/micromamba
      - run: cargo xtask package --command --godot ${{ matrix.platform }}
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: target/package
          if-no-files-found: error

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          # The new commit goes on top of origin's `upm`.
          fetch-depth: 0
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: rustup default stable
      - uses: actions/download-artifact@v5
        with:
          path: target/parts
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
      - run: cargo xtask release "$TAG" target/parts target/published
      - run: git push --atomic origin "refs/tags/upm/$TAG" "refs/tags/upm/$TAG:refs/heads/upm"
      - run: gh release create "$TAG" --verify-tag --title "Lockstride $TAG" --notes "See CHANGELOG.md." target/published/*
        env:
          GH_TOKEN: ${{ github.token }}
