# Runs this repository's own action, which also lets actionlint check it.
name: action

on: pull_request

permissions:
  contents: read

jobs:
  lint-the-examples:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          command: lint
          directory: examples/modules
