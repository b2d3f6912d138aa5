import type { JSX } from "preact";
import { Icon } from "./icon.js";

interface Props<Value extends string> {
  id: string;
  options: Record<Value, { label: string }>;
  value: Value;
  onChange(value: Value): void;
}

export function Select<Value extends string>({
  id,
  options,
  value,
  onChange,
}: Props<Value>): JSX.Element {
  return (
    <span class="select">
      <select
        id={id}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {(Object.keys(options) as Value[]).map((option) => (
          <option key={option} value={option}>
            {options[option].label}
          </option>
        ))}
      </select>
      <Icon name="chevron" />
    </span>
  );
}
