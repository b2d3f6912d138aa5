import type { JSX } from "preact";
import { codePointName, HIDDEN } from "../hidden.js";

const HIDDEN_RUN = new RegExp(`((?:${HIDDEN.source})+)`, "u");
const LONGEST_TEXT = 10_000;

/** Text from a contract or a link. It stays text, and its hidden characters are named. */
export function Untrusted({ text }: { text: string }): JSX.Element {
  const parts = shortened(text).split(HIDDEN_RUN);
  return <>{parts.map((part, index) => (index % 2 === 0 ? part : <HiddenRun run={part} />))}</>;
}

function HiddenRun({ run }: { run: string }): JSX.Element {
  const [first = "", ...rest] = run;
  const more = rest.length > 0 ? ` +${rest.length}` : "";
  return <mark class="hidden-character">{codePointName(first) + more}</mark>;
}

/**
 * A sentence of the engine's, which puts names in backticks. A name may hold backticks itself, so
 * they only choose the font: every character stays in the page.
 */
export function Sentence({ text }: { text: string }): JSX.Element {
  const sentence = shortened(text).replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  const parts = sentence.split(/`([^`\n]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      <Untrusted text={part} />
    ) : (
      <code class="name">
        <span>`</span>
        <Untrusted text={part} />
        <span>`</span>
      </code>
    ),
  );
  return <>{parts}</>;
}

function shortened(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
