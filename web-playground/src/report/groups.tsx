import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FindingView } from "../engine/protocol.js";
import { Name } from "../ui/text.js";
import type { Workbench } from "../workbench.js";
import { FindingCard } from "./finding.js";

/** Drawing thousands of findings at once would freeze the page. */
const PAGE_SIZE = 30;

type Group = [FindingView, ...FindingView[]];

interface Props {
  workbench: Workbench;
  findings: FindingView[];
}

export function Groups({ workbench, findings }: Props): JSX.Element {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const firstPages = byTool(findings).flat().slice(0, limit);
  return (
    <>
      {byTool(firstPages).map((group) => (
        <article class="card" key={keyOf(group[0])}>
          <Heading finding={group[0]} />
          <ul>
            {group.map((finding) => (
              <FindingCard key={finding.fingerprint} workbench={workbench} finding={finding} />
            ))}
          </ul>
        </article>
      ))}
      {findings.length > limit && (
        <button
          type="button"
          class="button outlined more"
          onClick={() => setLimit(limit + 3 * PAGE_SIZE)}
        >
          Show more ({(findings.length - limit).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}

function Heading({ finding }: { finding: FindingView }): JSX.Element {
  const { server, tool, newTool } = finding;
  return (
    <h3 class="tool">
      {server !== undefined && [<Name key="server" text={server} />, " / "]}
      <Name text={tool || "The server"} />
      {newTool !== undefined && [" → ", <Name key="new" text={newTool} />]}
    </h3>
  );
}

function keyOf({ server, tool }: FindingView): string {
  return `${server}\0${tool}`;
}

function byTool(findings: FindingView[]): Group[] {
  const groups = new Map<string, Group>();
  for (const finding of findings) {
    const group = groups.get(keyOf(finding));
    if (group) {
      group.push(finding);
    } else {
      groups.set(keyOf(finding), [finding]);
    }
  }
  return [...groups.values()];
}
