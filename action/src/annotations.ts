// Annotations, within the runner's limits.

import { error, notice, warning } from "@actions/core";
import type { Severity } from "../../node/src/types.js";
import { acceptedFailure, type Compared, type Gate } from "./gate.js";
import { inert, shorten } from "./log.js";
import { repositoryPath } from "./workspace.js";

const MOST_PER_LEVEL = 10;
const LONGEST_MESSAGE = 4_096;
const LONGEST_TITLE = 255;

const COMMANDS = { error, warning, notice };

type Level = keyof typeof COMMANDS;

const LEVELS: Record<Severity, Level> = { MAJOR: "error", MINOR: "warning", PATCH: "notice" };

export interface Annotation {
  level: Level;
  message: string;
  title?: string;
  file?: string;
  startLine?: number;
}

/** What to annotate, most important first, as the runner drops whatever is past its limit. */
export function annotationsFor(gate: Gate, troubles: string[]): Annotation[] {
  const { live } = gate;
  const own = [...failures(gate).map(asError), ...troubles.map(asWarning)];
  return "error" in live ? own : [...own, ...findings(live), ...warnings(live).map(asWarning)];
}

/** Shows what fits, and returns a sentence about the rest, if there is any. */
export function annotate(annotations: Annotation[]): string | undefined {
  const shown: Record<Level, number> = { error: 0, warning: 0, notice: 0 };
  let cut = 0;
  for (const { level, message, title = "MCP Sentinel", ...place } of annotations) {
    if (shown[level] === MOST_PER_LEVEL) {
      cut += 1;
      continue;
    }
    shown[level] += 1;
    const properties = { title: shorten(inert(title), LONGEST_TITLE), ...place };
    COMMANDS[level](shorten(inert(message), LONGEST_MESSAGE), properties);
  }
  const limit = `GitHub shows ${MOST_PER_LEVEL} of each level in a step`;
  return cut === 0
    ? undefined
    : `Annotations not shown: ${cut}. ${limit}; the JSON report has all.`;
}

function failures(gate: Gate): string[] {
  const sinceBase = gate.accepted?.result;
  const cause = sinceBase && "error" in sinceBase ? `\n${sinceBase.error}` : "";
  const accepted = acceptedFailure(gate);
  return [...(accepted === undefined ? [] : [accepted + cause]), ...liveFailures(gate)];
}

function liveFailures({ live }: Gate): string[] {
  if ("error" in live) {
    return [`Could not check: ${live.error}`];
  }
  if (live.outcome === "failed") {
    return [`The servers differ from the lockfile (fail-on: ${live.failOn}).`];
  }
  return live.report.flatMap((entry) =>
    entry.error === undefined ? [] : `Could not check ${entry.server}: ${entry.error}`,
  );
}

function findings({ comparison, lockfile }: Compared): Annotation[] {
  const file = repositoryPath(lockfile);
  return comparison.findings().map(({ ruleId, severity, server, message, line }) => ({
    level: LEVELS[severity],
    title: `${severity} ${ruleId} in ${server}`,
    message,
    file,
    startLine: line,
  }));
}

function warnings(result: Compared): string[] {
  const ofServers = result.report.flatMap(({ server, warnings }) =>
    warnings.map((text) => `${server}: ${text}`),
  );
  return [...new Set([...result.warnings, ...ofServers])];
}

function asError(message: string): Annotation {
  return { level: "error", message };
}

function asWarning(message: string): Annotation {
  return { level: "warning", message };
}
