name: Application

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # A build runs on its own system and later ones, so Linux's is not the latest.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the libraries that Qt links against, which the build copies
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 \
            libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
      - run: python scripts/build_application.py
      - run: python scripts/check_application.py
      - name: Pack it, as an upload alone would lose links and the right to run
        if: runner.os != 'Windows'
        run: tar -C dist -czf dist/Replay.tar.gz ${{ runner.os == 'macOS' && 'Replay.app' || 'Replay' }}
      - uses: actions/upload-artifact@v4
        with:
          name: Replay-${{ runner.os }}-${{ runner.arch }}
          path: ${{ runner.os == 'Windows' && 'dist/Replay' || 'dist/Replay.tar.gz' }}
          if-no-files-found: error
