name: MCP Sentinel
description: Fails when the contract of an MCP server drifts from the lockfile.
branding:
  icon: shield
  color: blue

inputs:
  fail-on:
    description: The least severity that fails the step (MAJOR, MINOR, PATCH or NONE). Without it, the config's failOn, else MAJOR.
  config:
    description: The config's path.
    default: sentinel.config.json
  lockfile:
    description: The lockfile's path.
    default: sentinel-lock.json
  working-directory:
    description: The folder to run in. The other paths are relative to it.
    default: .
  server:
    description: The servers to check, separated by commas or new lines. Without it, all of them.
  base:
    description: A git ref. The summary and the comment then also show how the lockfile and the policy changed since that ref.
  fail-on-accepted:
    description: The least severity of a change since base that fails the step.
    default: NONE
  comment:
    description: Whether to keep one pull request comment up to date. It needs write access to pull requests.
    default: "false"
  sarif-file:
    description: Where to write a SARIF report for Code Scanning.
  token:
    description: The token that writes the comment. Servers never get it.
    default: ${{ github.token }}

outputs:
  status:
    description: CLEAN, DRIFT or ERROR.
  severity:
    description: The worst finding's severity, or NONE when there is no finding.
  major:
    description: The number of MAJOR findings.
  minor:
    description: The number of MINOR findings.
  patch:
    description: The number of PATCH findings.
  report:
    description: The path of the JSON report.

runs:
  using: node24
  main: dist/index.cjs
