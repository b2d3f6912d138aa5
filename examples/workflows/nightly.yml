# Catches servers that change while the repository does not.
name: MCP contracts, nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: sentinel
        uses: OWNER/REPO@v0
        with:
          fail-on: MINOR
      - if: ${{ !cancelled() && steps.sentinel.outputs.status == 'DRIFT' }}
        uses: actions/upload-artifact@v7
        with:
          name: drift
          path: ${{ steps.sentinel.outputs.report }}
