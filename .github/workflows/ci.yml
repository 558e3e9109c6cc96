# .ci/run is all of CI. This gives it the languages and micromamba, and it installs the rest.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # Ubuntu's chromium package is a snap. The runner comes with Chrome.
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Keep the models
        uses: actions/cache@v4
        with:
          path: ~/.cache/cortext/models
          key: models-${{ hashFiles('models/hub/**') }}
      - name: Make room for PyTorch, the models and the builds
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: .ci/run
