// Puts the comparisons together for the job summary and the comment, within a size limit.

import { addon } from "../../node/src/addon.js";
import { acceptedFailure, type Gate, type PolicyChange, type Result } from "./gate.js";
import { shorten } from "./log.js";

const TITLE = "MCP Sentinel";
const LONGEST_ERROR = 2_000;
const LONGEST_LINE = 500;
const CUT_NOTE_BYTES = 100;

export function markdownFor(gate: Gate, maxBytes: number): string {
  const { live, accepted } = gate;
  if (accepted === undefined) {
    return section(live, TITLE, maxBytes);
  }
  // Without this, a failed step's summary could open with the live servers' "Passed".
  const failure = acceptedFailure(gate);
  const banner = failure === undefined ? "" : `> [!CAUTION]\n> ${inert(failure, LONGEST_LINE)}\n\n`;
  const heading = `Accepted since ${inert(accepted.base, LONGEST_LINE)}`;
  // Each part is sure of half the room, and gets what the other leaves.
  const reserved = bytes(banner + section(accepted.result, heading, Math.floor(maxBytes / 2)));
  const first = `${banner}${section(live, TITLE, maxBytes - reserved - 1)}\n`;
  return first + section(accepted.result, heading, maxBytes - bytes(first));
}

function section(result: Result, heading: string, maxBytes: number): string {
  if ("error" in result) {
    const lines = shorten(result.error, LONGEST_ERROR).split("\n");
    const message = lines.map((line) => addon().markdownText(line)).join("<br>");
    return `## ${heading}\n\n**Could not check:** ${message}\n`;
  }
  const policy = policySection(result.policyChanges, Math.floor(maxBytes / 2));
  const layout = { heading, maxBytes: maxBytes - bytes(policy) };
  return result.comparison.render("markdown", layout) + policy;
}

function policySection(policyChanges: PolicyChange[], maxBytes: number): string {
  if (policyChanges.length === 0) {
    return "";
  }
  let text = "\n### Changes of policy\n\n";
  let room = maxBytes - CUT_NOTE_BYTES - bytes(text);
  for (const [index, line] of policyChanges.map(policyLine).entries()) {
    room -= bytes(line);
    if (room < 0) {
      const left = policyChanges.length - index;
      return `${text}\n**Cut to fit the size limit.** The step's log has ${left} more.\n`;
    }
    text += line;
  }
  return text;
}

function policyLine({ severity, summary }: PolicyChange): string {
  return `- **${severity}** ${inert(summary, LONGEST_LINE)}\n`;
}

function inert(untrusted: string, longest: number): string {
  return addon().markdownText(shorten(untrusted, longest));
}

function bytes(text: string): number {
  return Buffer.byteLength(text);
}
