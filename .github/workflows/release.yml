name: release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    runs-on: ubuntu-latest
    # Debian has BOLT, and conda-forge does not. The program is built for glibc 2.28 all the same.
    container: debian:12
    steps:
      - run: >-
          apt-get update && apt-get install -y --no-install-recommends
          bolt-22 libbolt-22-dev bzip2 ca-certificates curl g++ git
      - uses: actions/checkout@v4
      - name: The tag names the version
        run: grep -F "project(cuconst-lint VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: CUCONST_TUNE=ON ./dev test
      - run: ./dev package
      - id: packed
        run: |
          tar -czf build/cuconst-lint-conda-channel.tar.gz -C build conda
          echo "tarball=$(echo build/cuconst-lint-*-linux-*.tar.gz)" >>"$GITHUB_OUTPUT"
      - name: The action runs the tarball
        uses: ./
        with:
          package: ${{ steps.packed.outputs.tarball }}
          args: --cuda-path build/deps/cuda-12 runtime-checks/symbol-argument/address-of/good.cu --
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/cuconst-lint-*.tar.gz
            build/*.deb
            build/*.whl
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
