# Gates a pull request, and shows reviewers what it accepts.
name: MCP contracts

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: mcp-contracts-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          # The merge commit and its parents, of which the first is the target branch.
          fetch-depth: 2
          persist-credentials: false
      - uses: OWNER/REPO@v0
        with:
          base: HEAD^1
          comment: true
