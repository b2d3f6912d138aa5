import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Side } from "sentinel-wasm";
import type { Problem } from "../engine/protocol.js";
import { LABELS } from "../sides.js";
import { Button, FileButton } from "../ui/button.js";
import { Icon } from "../ui/icon.js";
import { Sentence, Untrusted } from "../ui/text.js";
import type { Workbench } from "../workbench.js";

interface Props {
  workbench: Workbench;
  side: Side;
  problem: Problem | undefined;
}

export function Pane({ workbench, side, problem }: Props): JSX.Element {
  const editor = workbench.editors[side];
  const label = LABELS[side];
  const slot = useRef<HTMLDivElement>(null);
  const [isDropTarget, setDropTarget] = useState(false);
  useLayoutEffect(() => slot.current?.append(editor.element), [editor]);

  const drag = (event: DragEvent): void => {
    const holdsFiles = event.dataTransfer?.types.includes("Files") ?? false;
    setDropTarget(holdsFiles && event.type === "dragover");
    const file = event.type === "drop" ? event.dataTransfer?.files[0] : undefined;
    if (file) {
      workbench.open(side, file);
    }
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the Open button does what a drop does
    <section class={`pane ${side}`} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <header class="bar">
        <h2>{label}</h2>
        <span class="file-name">
          <Untrusted text={workbench.state.fileNames[side]} />
        </span>
        <FileButton
          label="Open"
          more={`a file as ${label}`}
          onFile={(file) => workbench.open(side, file)}
        />
        <Button
          icon="indent"
          label={`Format ${label}`}
          iconOnly
          onClick={() => workbench.format(side)}
        />
        <Button icon="trash" label={`Clear ${label}`} iconOnly onClick={() => editor.replace("")} />
      </header>
      <div class="editor-slot" ref={slot} />
      {problem && (
        <button type="button" class="pane-problem" onClick={() => editor.goTo(problem)}>
          <Icon name="major" />
          <span>
            <Sentence text={problem.message} />
          </span>
        </button>
      )}
      {isDropTarget && <div class="drop-target">Drop to open as {label}</div>}
    </section>
  );
}
