name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}, ${{ matrix.dependencies }} dependencies
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.x"] # the oldest that Replay supports, and the newest there is
        dependencies: [newest]
        include:
          - { system: ubuntu-latest, python: "3.11", dependencies: lowest }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the libraries that Qt links against
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0
      - name: Install and test as the README says
        if: matrix.dependencies == 'newest'
        run: python scripts/run.py test
      - name: Test with the lowest versions that pyproject.toml allows
        if: matrix.dependencies == 'lowest'
        run: |
          python -m pip install uv
          uv venv
          uv pip install --resolution lowest-direct -e ".[test]"
          .venv/bin/python -m pytest

  checks:
    name: Style, types, imports and wheels
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0
      - run: python -m pip install -e ".[lint]"
      - run: ruff check .
      - run: ruff format --check .
      - run: git ls-files -z '*.js' '*.mjs' | xargs -0 -r npx --yes @biomejs/biome@2.6.9 lint --error-on-warnings
      - run: mypy
      - run: lint-imports
      - run: python scripts/check_wheel.py
      - run: python scripts/check_platforms.py
