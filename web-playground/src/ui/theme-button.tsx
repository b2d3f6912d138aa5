import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Button } from "./button.js";

const STORAGE_KEY = "sentinel-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** The page follows the system until the visitor chooses the other theme. */
export function ThemeButton(): JSX.Element {
  const [chosen, setChosen] = useState(() =>
    withStorage((storage) => storage.getItem(STORAGE_KEY)),
  );
  const [system, setSystem] = useState(systemTheme);
  useLayoutEffect(() => {
    systemIsDark.onchange = () => setSystem(systemTheme());
    document.documentElement.dataset.theme = chosen ?? "";
  }, [chosen]);

  const other = (chosen || system) === "dark" ? "light" : "dark";
  const choose = (): void => {
    const choice = other === system ? "" : other;
    withStorage((storage) => storage.setItem(STORAGE_KEY, choice));
    setChosen(choice);
  };
  const icon = other === "dark" ? "moon" : "sun";
  return <Button icon={icon} label={`Use the ${other} theme`} iconOnly onClick={choose} />;
}

function systemTheme(): string {
  return systemIsDark.matches ? "dark" : "light";
}

/** A browser that blocks storage throws; the choice then lasts for this visit. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
