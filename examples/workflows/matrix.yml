# Gives each server its own job, and so its own check, summary and comment.
name: MCP contracts, by server

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        server: [files, weather]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/REPO@v0
        with:
          server: ${{ matrix.server }}
          comment: true
