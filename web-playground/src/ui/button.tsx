import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Icon, type IconName } from "./icon.js";

interface Appearance {
  label: string;
  /** The rest of the name, for those who cannot see what the button stands beside. */
  more?: string;
  look?: "quiet" | "outlined" | "primary";
}

interface ButtonProps extends Appearance {
  icon: IconName;
  iconOnly?: boolean;
  disabled?: boolean;
  onClick(): void;
  children?: ComponentChildren;
}

export function Button(props: ButtonProps): JSX.Element {
  const { icon, label, more, look = "quiet", iconOnly, disabled, onClick, children } = props;
  return (
    <button
      type="button"
      class={`button ${look}${iconOnly ? " square" : ""}`}
      title={iconOnly ? label : undefined}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
      <span class={iconOnly ? "unseen" : "label"}>{label}</span>
      {more && <span class="unseen"> {more}</span>}
      {children}
    </button>
  );
}

export function FileButton({
  onFile,
  ...appearance
}: Appearance & { onFile(file: File): void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    if (file) {
      onFile(file);
    }
    // Otherwise the same file could not be chosen again.
    currentTarget.value = "";
  };
  return (
    <>
      <Button {...appearance} icon="file" onClick={() => input.current?.click()} />
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}
