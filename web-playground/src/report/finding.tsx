import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RuleExplanation } from "sentinel-wasm";
import type { FindingView } from "../engine/protocol.js";
import { Icon } from "../ui/icon.js";
import { Name, Sentence, Untrusted } from "../ui/text.js";
import type { Workbench } from "../workbench.js";
import { Witness, WordDiff } from "./evidence.js";
import { SeverityBadge } from "./severity.js";

interface Props {
  workbench: Workbench;
  finding: FindingView;
}

export function FindingCard({ workbench, finding }: Props): JSX.Element {
  const { fingerprint, severity, rule, field, summary, detail, words, witness, reason } = finding;
  const isSelected = workbench.state.selected === fingerprint;
  // A sentence cannot show a name's own backticks.
  const namesField = summary.includes(field) && !field.includes("`");
  const select = async (): Promise<void> => {
    await workbench.select(fingerprint);
    // On a narrow screen the editors lie above the findings.
    const pane = workbench.editors.old.element.closest(".pane");
    requestAnimationFrame(() => pane?.scrollIntoView({ block: "nearest" }));
  };
  return (
    <li class={isSelected ? "finding selected" : "finding"}>
      <button type="button" class="finding-head" aria-current={isSelected} onClick={select}>
        <SeverityBadge severity={severity} />
        <span class="rule-id">{rule.id}</span>
        {!namesField && (
          <code class="field">
            <Name text={field} />
          </code>
        )}
        <span class="summary">
          <Sentence text={summary} />
        </span>
      </button>
      {detail && (
        <p class="detail">
          <Sentence text={detail} />
        </p>
      )}
      {reason !== undefined && (
        <p class="reason">
          <b>Set aside:</b> <Untrusted text={reason} />
        </p>
      )}
      {words && <WordDiff words={words} />}
      {witness && <Witness witness={witness} />}
      <div class="finding-foot">
        <Explanation rule={rule} open={isSelected} />
        {reason === undefined && <Waive onWaive={(why) => workbench.waive(finding, why)} />}
      </div>
    </li>
  );
}

function Explanation({ rule, open }: { rule: RuleExplanation; open: boolean }): JSX.Element {
  return (
    <details class="explanation" open={open}>
      <summary>
        <Icon name="chevron" />
        About this rule
      </summary>
      <p>
        <Sentence text={rule.explanation} />
      </p>
      <p>
        <b>What to do:</b> <Sentence text={rule.remedy} />
      </p>
    </details>
  );
}

function Waive({ onWaive }: { onWaive(reason: string): void }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), [isOpen]);
  const submit = (event: Event): void => {
    event.preventDefault();
    // The finding is about to move, which would drop the focus at the top of the page.
    input.current?.closest<HTMLElement>(".findings")?.focus({ preventScroll: true });
    onWaive(input.current?.value.trim() ?? "");
    setOpen(false);
  };
  return (
    <>
      <button type="button" class="waive" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? "Cancel" : "Waive"}
      </button>
      {isOpen && (
        <form class="waiver" onSubmit={submit}>
          <input
            ref={input}
            aria-label="Reason"
            placeholder="Why is this acceptable?"
            required
            pattern=".*\S.*"
          />
          <button type="submit" class="button primary">
            Set aside
          </button>
        </form>
      )}
    </>
  );
}
