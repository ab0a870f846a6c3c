# A tag `vX.Y.Z` builds, tries and publishes that version. A manual run stops before publishing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pack:
    strategy:
      matrix:
        # The Linux images set the oldest glibc that the binaries run on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: packaging/pack.js --out dist
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test -f "dist/wensity-rs-${GITHUB_REF_NAME#v}.tgz"
      - name: Try the archive and the npm packages
        run: node --test tests/node/packaging.test.js
        env:
          WENSITY_BINARIES: ${{ github.workspace }}/target/packaged
          WENSITY_PACKED: ${{ github.workspace }}/dist
      - name: Keep one copy of the launcher
        if: matrix.runner != 'ubuntu-22.04'
        run: rm dist/wensity-rs-[0-9]*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  publish:
    if: github.event_name == 'push'
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Publish the archives
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Publish to npm, the launcher last so that its dependencies exist
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for tarball in ./wensity-rs-{darwin,linux}-*.tgz ./wensity-rs-[0-9]*.tgz; do
            npm publish "$tarball"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
