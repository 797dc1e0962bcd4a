name: Test

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: 1.26.x
          check-latest: true
      - uses: mamba-org/setup-micromamba@v3
      - run: make lint docs-check release-check test-real

  test:
    name: ${{ matrix.cli }} ${{ matrix.version }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { cli: terraform, version: 1.5.7, tests: "^TestAcc(DataSource|Count|FixWithNumbers|OneFixedModule)" }
          - { cli: terraform, version: 1.8.5 }
          - { cli: terraform, version: 1.15.5 }
          - { cli: opentofu, version: 1.9.1 }
          - { cli: opentofu, version: 1.11.5 }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: 1.26.x
          check-latest: true
      - uses: mamba-org/setup-micromamba@v3
      - env:
          CLI: ${{ matrix.cli }}
          CLI_VERSION: ${{ matrix.version }}
          RUN: ${{ matrix.tests }}
        run: |
          path=$(go run ./internal/tools/obtain "$CLI" "$CLI_VERSION")
          TF_ACC_TERRAFORM_PATH=$path make test
