// Why there is no report, and the way to get one.

import type { JSX } from "preact";
import type { Problem } from "../engine/protocol.js";
import { LABELS } from "../sides.js";
import { Name, Sentence } from "../ui/text.js";
import type { Workbench } from "../workbench.js";

interface Props {
  workbench: Workbench;
  problem: Problem;
}

export function ProblemCard({ workbench, problem }: Props): JSX.Element {
  const { side, line, message, servers } = problem;
  if (servers !== undefined) {
    return (
      <ServerChoice servers={servers} onChoose={(server) => workbench.setPolicy({ server })} />
    );
  }
  return (
    <div class="card problem">
      <h3>{side ? `${LABELS[side]} cannot be read` : "The check did not finish"}</h3>
      <p>
        <Sentence text={message} />
      </p>
      {side && line !== undefined && (
        <button
          type="button"
          class="button outlined"
          onClick={() => workbench.editors[side].goTo(problem)}
        >
          Go to line {line}
        </button>
      )}
    </div>
  );
}

interface ChoiceProps {
  servers: string[];
  onChoose(server: string): void;
}

function ServerChoice({ servers, onChoose }: ChoiceProps): JSX.Element {
  return (
    <div class="card problem">
      <h3>Which server?</h3>
      <p>The lockfile holds several. You can change your choice under Policy.</p>
      <div class="servers">
        {servers.map((server) => (
          <button
            key={server}
            type="button"
            class="button outlined"
            onClick={() => onChoose(server)}
          >
            <Name text={server} />
          </button>
        ))}
      </div>
    </div>
  );
}
