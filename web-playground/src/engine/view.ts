// Turns a report into what the page shows.

import {
  explain,
  type Finding,
  type IgnoredFinding,
  type Report,
  type RuleExplanation,
  type ServerReport,
  type Side,
  type WordChange,
  wordDiff,
} from "sentinel-wasm";
import { stringifyExact } from "../../../node/src/exact-json.js";
import type { FindingView, ReportView } from "./protocol.js";

const RULES_ABOUT_TEXT = /^(DESCRIPTION|INSTRUCTIONS)_/;
const LONGEST_INLINE_VALUE = 48;

interface Listed {
  server: string;
  finding: Finding | IgnoredFinding;
}

const rules = new Map<string, RuleExplanation>();

export function listFindings(report: Report): Listed[] {
  return report.flatMap(({ server, changes, ignored = [] }) =>
    [...changes, ...ignored].map((finding) => ({ server, finding })),
  );
}

export function viewReport(report: Report, findings: Listed[], audited?: Side): ReportView {
  const views = findings.map(viewFinding).sort(worstFirst);
  return {
    kind: "report",
    audited,
    changes: views.filter(({ reason }) => reason === undefined),
    ignored: views.filter(({ reason }) => reason !== undefined),
    serverCount: report.length,
    unchangedTools: report.reduce((sum, server) => sum + server.unchangedTools, 0),
    notes: report.flatMap((server) =>
      notesOf(server).map((note) => (report.length > 1 ? `${server.server}: ${note}` : note)),
    ),
  };
}

/** The severities' names happen to sort from the worst. */
function worstFirst(a: FindingView, b: FindingView): number {
  return Number(a.severity > b.severity) - Number(a.severity < b.severity);
}

function notesOf({ warnings = [], version }: ServerReport): string[] {
  if (version?.sufficient !== false) {
    return warnings;
  }
  const moved = `the server's version went from ${version.old} to ${version.new}`;
  return [`These changes call for a ${version.bump} release, but ${moved}.`, ...warnings];
}

function viewFinding({ server, finding }: Listed, id: number): FindingView {
  const { tool, newTool, field, severity, summary, detail, witness } = finding;
  const view: FindingView = {
    ...{ id, server, tool, newTool, field, severity, summary, detail },
    rule: ruleOf(finding.ruleId),
    words: wordsOf(finding),
    reason: "reason" in finding ? finding.reason : undefined,
  };
  if (witness) {
    const { value, ...rest } = witness;
    view.witness = { ...rest, json: readable(stringifyExact(value, 2)) };
  }
  return view;
}

function ruleOf(id: string): RuleExplanation {
  const rule = rules.get(id) ?? explain(id);
  rules.set(id, rule);
  return rule;
}

function wordsOf({ ruleId, before, after }: Finding): WordChange[] | undefined {
  const [old, next] = [before ?? "", after ?? ""];
  const isText = typeof old === "string" && typeof next === "string";
  return isText && RULES_ABOUT_TEXT.test(ruleId) ? wordDiff(old, next) : undefined;
}

function readable(lines: string): string {
  const inline = lines.replace(/\n */g, " ");
  return inline.length <= LONGEST_INLINE_VALUE ? inline : lines;
}
