name: Release

# A tag such as v0.2.0 makes a draft release, and publishes the wheels. A run by hand only builds.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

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
        # An archive's program needs the glibc that it was built with, so Linux is not the newest.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Build the program's archive
        run: cargo xtask dist

      - name: Build the wheel
        run: |
          options=()
          if [[ $RUNNER_OS == Linux ]]; then
            # Zig links against an older glibc than the runner's.
            python -m pip install ziglang
            options=(--zig --compatibility manylinux2014)
          fi
          python -m pip install "maturin>=1.9.4,<2"
          maturin build --locked --manifest-path crates/heads/python/Cargo.toml --out target/archives "${options[@]}"

      - name: Run both on a made-up home
        run: |
          python -m pip install --no-index target/archives/*.whl
          mkdir -p target/trial/home
          tar -xzf target/archives/*.tar.gz -C target/trial --strip-components=1
          cd target/trial
          echo '{"mcpServers": {"demo-db": {"command": "demo-mcp"}}}' >home/.claude.json
          for program in ./heads heads; do
            "$program" status --home home --system-root home --in home | grep demo-db
            "$program" review home
            if [[ $GITHUB_REF_TYPE == tag ]]; then
              "$program" --version | grep --fixed-strings --line-regexp "heads ${GITHUB_REF_NAME#v}"
            fi
          done

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/archives/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- *.tar.gz *.whl >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}

  # PyPI must have this workflow and the environment `pypi` as a trusted publisher. No token is stored.
  publish:
    if: github.ref_type == 'tag'
    needs: draft
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: built
          merge-multiple: true
      - name: Keep only the wheels
        run: mkdir dist && mv built/*.whl dist/
      - uses: pypa/gh-action-pypi-publish@release/v1
