import type { JSX } from "preact";
import { codePointName, HIDDEN } from "../hidden.js";

const HIDDEN_RUN = new RegExp(`((?:${HIDDEN.source})+)`, "u");
const NAME_OR_VALUE = /(`[^`\n]+`|"(?:[^"\\\n]|\\.)*")/;
const FIRST_LETTER = /^(?!null |true |false )[a-z](?=[a-z]* )/;
const LONGEST_TEXT = 10_000;
const LONGEST_NAME = 130;

/** Text from a contract or a link. It stays text, and its hidden characters are named. */
export function Untrusted({ text }: { text: string }): JSX.Element {
  const parts = shortened(text, LONGEST_TEXT).split(HIDDEN_RUN);
  return <>{parts.map((part, index) => (index % 2 === 0 ? part : <HiddenRun run={part} />))}</>;
}

/** An untrusted name. Right-to-left letters in it do not reorder what stands beside it. */
export function Name({ text }: { text: string }): JSX.Element {
  return (
    <bdi>
      <Untrusted text={shortened(text, LONGEST_NAME)} />
    </bdi>
  );
}

function HiddenRun({ run }: { run: string }): JSX.Element {
  const [first = "", ...rest] = run;
  const more = rest.length > 0 ? ` +${rest.length}` : "";
  return <mark class="hidden-character">{codePointName(first) + more}</mark>;
}

/** A sentence of the engine's, which puts names in backticks and values in JSON's quotes. */
export function Sentence({ text }: { text: string }): JSX.Element {
  const sentence = shortened(text, LONGEST_TEXT).replace(FIRST_LETTER, (it) => it.toUpperCase());
  const parts = sentence.split(NAME_OR_VALUE).map((part, index) =>
    index % 2 === 1 && part.startsWith("`") ? (
      <code class="name">
        <Untrusted text={part.slice(1, -1)} />
      </code>
    ) : (
      <Untrusted text={part} />
    ),
  );
  return <>{parts}</>;
}

function shortened(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
