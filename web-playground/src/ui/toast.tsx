import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Notice } from "../workbench.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";
import { Untrusted } from "./text.js";

const SHOWN_MS = 6000;

interface Props {
  notice: Notice | undefined;
  onDismiss(): void;
}

/** Good news fades; an error stays until it is dismissed. */
export function Toast({ notice, onDismiss }: Props): JSX.Element {
  useEffect(() => {
    const timer = notice?.tone === "done" ? setTimeout(onDismiss, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="toasts" role="alert">
      {notice && (
        <div class={`toast ${notice.tone === "done" ? "patch" : "major"}`}>
          <Icon name={notice.tone === "done" ? "patch" : "major"} />
          <p>
            <Untrusted text={notice.text} />
          </p>
          <Button icon="close" label="Dismiss" iconOnly onClick={onDismiss} />
        </div>
      )}
    </div>
  );
}
