// What the page and its worker say to each other. Everything here is ready to show, so that the
// page's own thread never handles a contract.

import type {
  Client,
  Compatibility,
  RuleExplanation,
  Severity,
  Side,
  Span,
  Waiver,
  Witness,
  WordChange,
} from "sentinel-wasm";

export type Texts = Record<Side, string>;

export interface Policy {
  compatibility: Compatibility;
  /** The server to take from a lockfile; empty for all. */
  server: string;
  /** Globs of the tools in use; none means all. */
  uses: string[];
  clients: Client[];
  ignore: Waiver[];
}

export interface Question {
  texts: Texts;
  /** Empty for a text that came from no file. */
  fileNames: Texts;
  policy: Policy;
  calls?: File;
}

export interface FindingView {
  fingerprint: string;
  /** Absent when the report has only one. */
  server?: string;
  tool: string;
  newTool?: string;
  field: string;
  severity: Severity;
  rule: RuleExplanation;
  summary: string;
  detail: string;
  words?: WordChange[];
  witness?: Omit<Witness, "value"> & { excerpt: string };
  /** Why the policy set it aside. */
  reason?: string;
}

export interface Problem {
  /** Absent when neither editor is at fault. */
  side?: Side;
  message: string;
  line?: number;
  column?: number;
  /** A lockfile's servers, when the visitor has to choose one. */
  servers?: string[];
}

export interface ReportView {
  kind: "report";
  /** The only side that is filled, when this is an audit. */
  audited?: Side;
  changes: FindingView[];
  ignored: FindingView[];
  unchangedTools: number;
  notes: string[];
}

export type Analysis = { kind: "empty" } | { kind: "unchecked"; problems: Problem[] } | ReportView;

export type ExportKind = "markdown" | "json" | "sarif" | "lockfile";

export interface Methods {
  analyse(question: Question): Promise<Analysis>;
  /** The next two are about the last analysis. */
  locate(fingerprint: string): Record<Side, Span | null>;
  write(kind: ExportKind): string;
  decode(file: File): Promise<string>;
  indent(text: string): string;
}

export interface Request {
  id: number;
  method: keyof Methods;
  argument: unknown;
}

export type Reply = { id: number; value: unknown } | { id: number; error: string };
