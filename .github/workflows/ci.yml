name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ hashFiles('requirements-dev.txt', 'wsmd_metric/presets/table.py') }}
      - run: .ci/run
        env:
          # PyPI's torch is the CUDA build, of several gigabytes.
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
