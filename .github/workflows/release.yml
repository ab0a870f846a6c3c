# A tag `vX.Y.Z` builds, tries and publishes that version. A manual run stops before publishing.
# After a failure, run it again: what has been published is skipped.
name: Release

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
  pack:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, macos-26-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: node packaging/pack.js --out dist
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "dist/wensity-rs-${GITHUB_REF_NAME#v}.tgz"
      - name: Try the archive and the npm packages
        run: node --test "tests/node/$TESTS"
        env:
          TESTS: ${{ runner.os == 'Windows' && 'windows/packaging.test.js' || 'packaging.test.js' }}
          WENSITY_PACKED: ${{ github.workspace }}/dist
      - name: Try the archive on Alpine
        if: runner.os == 'Linux'
        run: |
          docker run --rm --network none --volume "$PWD/dist:/dist:ro" --workdir /tmp alpine:3 sh -ec '
            tar -xzf /dist/*.tar.gz --strip-components=1 -C /usr/local
            wensity init --template vite --name app --no-install
            cd app && wensity add @starter/dialog --no-install'
      - name: Keep one copy of the launcher
        if: matrix.runner != 'ubuntu-24.04'
        run: rm dist/wensity-rs-[0-9]*.tgz
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist
          overwrite: true

  publish:
    if: github.event_name == 'push'
    needs: pack
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      # npm's trusted publishing, in place of a stored token.
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
          path: dist
      # Trusted publishing needs npm 11.5.1 or later, which Node 24 has.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Publish the archives
        working-directory: dist
        run: |
          sha256sum -- *.tar.gz *.zip > SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber ./*.tar.gz ./*.zip SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
      - run: packaging/publish dist
