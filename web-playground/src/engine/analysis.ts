// Runs the engine on the two texts, and keeps the result for later questions about it.

import {
  audit,
  type DiffOptions,
  diff,
  locate,
  lockfile,
  type Report,
  render,
  SentinelError,
  type Side,
  type Span,
} from "sentinel-wasm";
import { MODES } from "../policy.js";
import { SIDES } from "../sides.js";
import type { Analysis, ExportKind, Policy, Problem, Question, Texts } from "./protocol.js";
import { listFindings, viewReport } from "./view.js";

interface Result extends Question {
  report: Report;
  audited?: Side;
}

let last: Result | undefined;

export async function analyse(question: Question): Promise<Analysis> {
  const { texts, policy, calls } = question;
  last = undefined;
  const filled = SIDES.filter((side) => /\S/.test(texts[side]));
  if (filled.length === 0) {
    return { kind: "empty" };
  }
  const audited = filled.length === 1 ? filled[0] : undefined;
  const options = optionsOf(policy);
  try {
    const report = audited
      ? audit(texts[audited], options)
      : diff(texts.old, texts.new, { ...options, calls: calls && (await bytesOf(calls)) });
    last = { ...question, report, audited };
    return viewReport(report, audited);
  } catch (error) {
    const first = { ...problemOf(error, audited), servers: serversToOffer(error, texts) };
    const others = first.side === "old" && !audited ? problemsIn(texts.new, "new") : [];
    return { kind: "unchecked", problems: [first, ...others] };
  }
}

export function locateFinding(fingerprint: string): Record<Side, Span | null> {
  const { texts, report, audited } = lastResult();
  const found = listFindings(report).find(({ finding }) => finding.fingerprint === fingerprint);
  const place = (side: Side): Span | null =>
    found && (audited ?? side) === side
      ? locate(texts[side], found.finding, audited ? "new" : side, { server: found.server })
      : null;
  return { old: place("old"), new: place("new") };
}

export function write(kind: ExportKind): string {
  const { texts, fileNames, policy, report, audited } = lastResult();
  if (kind === "lockfile") {
    return lockfile(texts[audited ?? "new"], { server: policy.server || undefined });
  }
  const side = audited ?? "old";
  return render(report, kind, {
    failOn: audited ? "NONE" : MODES[policy.compatibility].failOn,
    file:
      kind === "sarif" ? { path: fileNames[side] || "tools.json", text: texts[side] } : undefined,
  });
}

function lastResult(): Result {
  if (last === undefined) {
    throw new Error("there is no current report");
  }
  return last;
}

function optionsOf({ compatibility, server, uses, clients, ignore }: Policy): DiffOptions {
  const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  return {
    compatibility,
    server: server || undefined,
    ignore,
    uses: unlessEmpty(uses),
    clients: unlessEmpty(clients),
  };
}

async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

/** `diff` stops at the first side that it cannot read, but both editors show their errors. */
function problemsIn(text: string, side: Side): Problem[] {
  try {
    lockfile(text);
    return [];
  } catch (error) {
    return [problemOf(error, side)];
  }
}

/** The engine never guesses which of a lockfile's servers is meant. */
function serversToOffer(error: unknown, texts: Texts): string[] | undefined {
  if (!(error instanceof SentinelError) || error.code !== "INVALID_OPTIONS") {
    return undefined;
  }
  return SIDES.map((side) => serversIn(texts[side])).find((names) => names.length > 1);
}

function serversIn(text: string): string[] {
  try {
    return Object.keys(JSON.parse(lockfile(text)).servers);
  } catch {
    return [];
  }
}

function problemOf(error: unknown, onlySide: Side | undefined): Problem {
  if (!(error instanceof SentinelError)) {
    throw error;
  }
  const { input, line, column } = error;
  const side = input === "contract" ? onlySide : SIDES.find((name) => name === input);
  // The message starts with the argument's name in the API, which the page calls otherwise.
  const message = side
    ? error.message.replace(`${input}: `, "")
    : error.message.replace(/^options: /, "See Policy: ").replace(/^calls: /, "Recorded calls: ");
  return { side, message, line, column };
}
