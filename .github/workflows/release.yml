name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-14]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - name: Build the wheel, and an archive with the binary and its man page
        run: |
          python3 -m venv target/venv
          target/venv/bin/pip install maturin
          target/venv/bin/maturin build --release --out dist
          target/venv/bin/pip install dist/*.whl
          mkdir target/archive
          cp target/venv/bin/witness LICENSE README.md target/archive
          target/archive/witness man > target/archive/witness.1
          scripts/pack target/archive dist "$GITHUB_REF_NAME"
      - name: Witness the example
        run: |
          scripts/make-example target/example
          target/archive/witness -C target/example --commit HEAD~1 --strict
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
