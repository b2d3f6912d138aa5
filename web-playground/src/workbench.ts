// The page's state, and everything that a visitor can do to it. Components only show it.

import type { Side } from "sentinel-wasm";
import { messageOf } from "../../node/src/error.js";
import { Editor } from "./editor/editor.js";
import { Engine } from "./engine/client.js";
import type { Analysis, FindingView, Policy, Question, Texts } from "./engine/protocol.js";
import { EXAMPLES, type Example } from "./examples.js";
import { DEFAULT_POLICY, waiverFor } from "./policy.js";
import { fromFragment, toFragment } from "./share.js";
import { LABELS, SIDES } from "./sides.js";

const TYPING_PAUSE_MS = 150;
const MAX_FILE_MEBIBYTES = 64;
const HINT = "Paste a tools/list result or a lockfile, or drop a file here.";
const NO_NAMES: Texts = { old: "", new: "" };

export interface Notice {
  tone: "done" | "error";
  text: string;
}

export interface State {
  /** Absent until the engine has loaded. */
  analysis?: Analysis;
  /** Whether the inputs changed since `analysis` was made. */
  isStale: boolean;
  policy: Policy;
  calls?: File;
  example?: Example;
  fileNames: Texts;
  /** The fingerprint of the finding that the editors mark. */
  selected?: string;
  notice?: Notice;
}

export class Workbench {
  readonly engine = new Engine();
  readonly editors = { old: this.#editor("old"), new: this.#editor("new") };
  state: State = { isStale: true, policy: DEFAULT_POLICY, fileNames: NO_NAMES };
  readonly #render: () => void;
  #pending = new AbortController();
  #selectsFirst = false;

  constructor(render: () => void) {
    this.#render = render;
  }

  /** Shows what the address asks for: a shared state, or else the first example. */
  async followAddress(): Promise<void> {
    const { hash } = location;
    if (hash.length <= 1) {
      this.showExample(EXAMPLES[0]);
      return;
    }
    try {
      const { texts, policy } = await fromFragment(hash);
      this.#fill(texts, { policy, calls: undefined, fileNames: NO_NAMES, notice: undefined });
      history.replaceState(null, "", hash);
      this.#selectsFirst = true;
    } catch (error) {
      this.#invalidate(0);
      this.notify("error", messageOf(error));
    }
  }

  showExample(example: Example): void {
    for (const side of SIDES) {
      this.editors[side].showExample(example.texts[side]);
    }
    this.#update({ example, policy: DEFAULT_POLICY, calls: undefined, notice: undefined });
    this.#selectsFirst = true;
  }

  swap(): void {
    const { old, new: next } = this.#texts();
    const names = this.state.fileNames;
    this.#fill({ old: next, new: old }, { fileNames: { old: names.new, new: names.old } });
  }

  setPolicy(change: Partial<Policy>): void {
    this.#update({ policy: { ...this.state.policy, ...change } });
    this.#invalidate(0);
  }

  setCalls(calls: File | undefined): void {
    this.#update({ calls });
    this.#invalidate(0);
  }

  waive(finding: FindingView, reason: string): void {
    this.setPolicy({ ignore: [...this.state.policy.ignore, waiverFor(finding, reason)] });
  }

  open(side: Side, file: File): Promise<void> {
    return this.attempt(`Could not open ${file.name}`, async () => {
      if (file.size > MAX_FILE_MEBIBYTES << 20) {
        throw new Error(`the page takes up to ${MAX_FILE_MEBIBYTES} MiB; use the command line`);
      }
      this.editors[side].replace(await this.engine.call("decode", file));
      this.#update({ fileNames: { ...this.state.fileNames, [side]: file.name } });
    });
  }

  format(side: Side): Promise<void> {
    return this.attempt(`Could not format ${LABELS[side]}`, async () => {
      const editor = this.editors[side];
      const { text } = editor;
      const indented = await this.engine.call("indent", text);
      if (editor.text === text) {
        editor.replace(indented);
      }
    });
  }

  /** Marks a finding's place in both editors. */
  select(fingerprint: string): Promise<void> {
    return this.attempt("Could not find the place", async () => {
      const { signal } = this.#pending;
      const spans = this.state.isStale ? undefined : await this.engine.call("locate", fingerprint);
      if (spans && !signal.aborted) {
        this.editors.old.markFinding(spans.old);
        this.editors.new.markFinding(spans.new);
        this.#update({ selected: fingerprint });
      }
    });
  }

  async share(): Promise<void> {
    try {
      const fragment = await toFragment({ texts: this.#texts(), policy: this.state.policy });
      history.replaceState(null, "", fragment);
    } catch (error) {
      this.notify("error", messageOf(error));
      return;
    }
    try {
      await navigator.clipboard.writeText(location.href);
      this.notify("done", "Link copied. It holds both inputs; nothing was uploaded.");
    } catch {
      this.notify("done", "The link is in the address bar; copy it from there.");
    }
  }

  /** Runs an action, and tells the visitor if it fails. */
  async attempt(failure: string, action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.notify("error", `${failure}: ${messageOf(error)}`);
    }
  }

  notify(tone: Notice["tone"], text: string): void {
    this.#update({ notice: { tone, text } });
  }

  dismissNotice(): void {
    this.#update({ notice: undefined });
  }

  #editor(side: Side): Editor {
    return new Editor(LABELS[side], HINT, (typing) => {
      this.#update({ example: undefined, fileNames: { ...this.state.fileNames, [side]: "" } });
      this.#invalidate(typing ? TYPING_PAUSE_MS : 0);
    });
  }

  #texts(): Texts {
    return { old: this.editors.old.text, new: this.editors.new.text };
  }

  #fill(texts: Texts, change: Partial<State>): void {
    for (const side of SIDES) {
      this.editors[side].replace(texts[side]);
    }
    this.#update(change);
    this.#invalidate(0);
  }

  /** The report, and a link in the address bar, no longer describe the inputs. */
  #invalidate(delay: number): void {
    if (location.hash) {
      history.replaceState(null, "", location.pathname + location.search);
    }
    this.#pending.abort();
    this.#pending = new AbortController();
    this.#selectsFirst = false;
    this.#update({ isStale: true });
    const { signal } = this.#pending;
    const start = (): unknown => signal.aborted || this.#analyse(signal);
    // Even a timer of 0 would wait for the editor to be drawn, while the worker could be at work.
    if (delay === 0) {
      queueMicrotask(start);
    } else {
      setTimeout(start, delay);
    }
  }

  async #analyse(signal: AbortSignal): Promise<void> {
    const { fileNames, policy, calls } = this.state;
    const ask = (): Question => ({ texts: this.#texts(), fileNames, policy, calls });
    const analysis = await this.engine.analyse(ask, signal).catch(
      (error: unknown): Analysis => ({
        kind: "unchecked",
        problems: [{ message: messageOf(error) }],
      }),
    );
    if (!signal.aborted) {
      this.#show(analysis);
    }
  }

  #show(analysis: Analysis): void {
    const problems = analysis.kind === "unchecked" ? analysis.problems : [];
    for (const side of SIDES) {
      this.editors[side].markFinding(null);
      this.editors[side].markProblem(problems.find((problem) => problem.side === side));
    }
    this.#update({ analysis, isStale: false, selected: undefined });
    const first = analysis.kind === "report" ? analysis.changes[0] : undefined;
    if (first && this.#selectsFirst) {
      this.select(first.fingerprint);
    }
  }

  #update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.#render();
  }
}
