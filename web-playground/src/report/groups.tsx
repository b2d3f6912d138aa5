import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FindingView } from "../engine/protocol.js";
import { Untrusted } from "../ui/text.js";
import type { Workbench } from "../workbench.js";
import { FindingCard } from "./finding.js";

/** Drawing thousands of findings at once would freeze the page. */
const PAGE_SIZE = 30;

type Group = [FindingView, ...FindingView[]];

interface Props {
  workbench: Workbench;
  findings: FindingView[];
  namesServers: boolean;
}

export function Groups({ workbench, findings, namesServers }: Props): JSX.Element {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const firstPages = byTool(findings).flat().slice(0, limit);
  return (
    <>
      {byTool(firstPages).map((group) => (
        <article class="card" key={keyOf(group[0])}>
          <Heading finding={group[0]} namesServer={namesServers} />
          <ul>
            {group.map((finding) => (
              <FindingCard key={finding.id} workbench={workbench} finding={finding} />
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

function Heading({
  finding,
  namesServer,
}: {
  finding: FindingView;
  namesServer: boolean;
}): JSX.Element {
  const { server, tool, newTool } = finding;
  const name = (tool || "The server") + (newTool ? ` → ${newTool}` : "");
  return (
    <h3 class="tool">
      <Untrusted text={namesServer ? `${server} / ${name}` : name} />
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
