import type { JSX } from "preact";
import { codePointName, HIDDEN } from "../hidden.js";

const HIDDEN_RUN = new RegExp(`((?:${HIDDEN.source})+)`, "u");
const LONGEST_TEXT = 10_000;

/** Text from a contract or a link. It stays text, and its hidden characters are named. */
export function Untrusted({ text }: { text: string }): JSX.Element {
  const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  return alternate(shown.split(HIDDEN_RUN), (run) => {
    const [first = "", ...rest] = run;
    const more = rest.length > 0 ? ` +${rest.length}` : "";
    return <span class="hidden-character">{codePointName(first) + more}</span>;
  });
}

/** The catalogue's own prose, where backticks mark code. Never for text from a contract. */
export function Prose({ text }: { text: string }): JSX.Element {
  return alternate(text.split("`"), (code) => <code>{code}</code>);
}

function alternate(parts: string[], wrap: (part: string) => JSX.Element): JSX.Element {
  return <>{parts.map((part, index) => (index % 2 === 1 ? wrap(part) : part))}</>;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
