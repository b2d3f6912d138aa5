// One of the two editors.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, foldGutter, foldKeymap, indentOnInput } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import type { Span } from "sentinel-wasm";
import type { Problem } from "../engine/protocol.js";
import { HIDDEN } from "../hidden.js";
import { hangingIndent } from "./hanging-indent.js";
import { errorMark, findingMark, marks } from "./marks.js";
import { foldMarker, theme } from "./theme.js";

/** Parsing a longer text for its colours would make the page stutter. */
const LONGEST_HIGHLIGHTED = 2_000_000;
const WHOLE_CONTRACT = /"(tools|inputSchema)"\s*:/;

const language = new Compartment();
const highlighted = json();
const plain: Extension = [];

export class Editor {
  /** In a shadow root, CodeMirror adopts its styles; elsewhere it would need inline ones. */
  readonly element = document.createElement("div");
  readonly #view: EditorView;
  #holdsExample = false;
  #text: string | undefined;

  /** `onChange` learns whether the change was a keystroke, of which more are likely. */
  constructor(label: string, hint: string, onChange: (typing: boolean) => void) {
    this.element.className = "editor";
    const root = this.element.attachShadow({ mode: "open" });
    const onUpdate = ({ docChanged, transactions }: ViewUpdate): void => {
      if (docChanged) {
        this.#holdsExample = false;
        this.#text = undefined;
        onChange(transactions.some((t) => t.isUserEvent("input.type") || t.isUserEvent("delete")));
      }
    };
    const extensions = [
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(onUpdate),
      EditorView.domEventHandlers({
        paste: (event) => this.#pasteOverExample(event),
        // The pane opens a dropped file; CodeMirror would insert it into the text.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
      placeholder(hint),
      features(),
    ];
    this.#view = new EditorView({ root, parent: root, extensions });
  }

  get text(): string {
    this.#text ??= this.#view.state.doc.toString();
    return this.#text;
  }

  /** Replaces the text, as one step that can be undone. */
  replace(text: string): void {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      annotations: isolateHistory.of("full"),
    });
    this.#scrollTo(0);
  }

  showExample(text: string): void {
    this.replace(text);
    this.#holdsExample = true;
  }

  markFinding(span: Span | null): void {
    if (span === null) {
      this.#view.dispatch({ effects: findingMark.of(null) });
      return;
    }
    const { doc } = this.#view.state;
    const [from, to] = [offsetOf(doc, span.start), offsetOf(doc, span.end)];
    this.#view.dispatch({ effects: findingMark.of({ from, to }), selection: { anchor: from } });
    this.#scrollTo(from);
  }

  markProblem(problem: Problem | undefined): void {
    const at = problem?.line === undefined ? null : offsetOf(this.#view.state.doc, problem);
    this.#view.dispatch({ effects: errorMark.of(at) });
    this.#view.contentDOM.setAttribute("aria-invalid", String(problem !== undefined));
  }

  goTo(problem: Problem): void {
    const anchor = offsetOf(this.#view.state.doc, problem);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.#view.dispatch({ selection: { anchor }, effects });
    this.#view.focus();
  }

  #scrollTo(offset: number): void {
    const yMargin = this.#view.scrollDOM.clientHeight / 3;
    this.#view.dispatch({ effects: EditorView.scrollIntoView(offset, { y: "start", yMargin }) });
    // On its next frame, CodeMirror scrolls the page as well as the editor.
    const { scrollX, scrollY } = window;
    requestAnimationFrame(() => window.scrollTo(scrollX, scrollY));
  }

  /** Nobody wants their contract in the middle of our example. */
  #pasteOverExample(event: ClipboardEvent): boolean {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const replaces = this.#holdsExample && WHOLE_CONTRACT.test(pasted);
    if (replaces) {
      this.replace(pasted);
    }
    return replaces;
  }
}

/** Tab is left unbound, so that it leaves the editor. */
function features(): Extension {
  return [
    lineNumbers(),
    foldGutter({ markerDOM: foldMarker }),
    history(),
    indentOnInput(),
    bracketMatching(),
    highlightSpecialChars({ addSpecialChars: HIDDEN }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...foldKeymap]),
    EditorView.lineWrapping,
    hangingIndent,
    language.of(highlighted),
    EditorState.transactionExtender.of(({ newDoc, startState }) => {
      const wanted = newDoc.length > LONGEST_HIGHLIGHTED ? plain : highlighted;
      return language.get(startState) === wanted ? null : { effects: language.reconfigure(wanted) };
    }),
    marks,
    theme,
  ];
}

/** Lines and columns count from 1. Both the core and the editor count UTF-16 units. */
function offsetOf(doc: Text, place: { line?: number; column?: number }): number {
  const { from, to } = doc.line(Math.min(place.line ?? 1, doc.lines));
  return Math.min(from + (place.column ?? 1) - 1, to);
}
