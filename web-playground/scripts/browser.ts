// Drives the page in the system's Chromium, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome"];

export type Label = "Before" | "After";

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (executablePath === undefined) {
    throw new Error("no Chromium or Chrome on PATH: install one, or set CHROMIUM to its program");
  }
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export function editor(page: Page, label: Label): Locator {
  return page.getByRole("textbox", { name: label, exact: true });
}

/** Waits until the verdict describes what is in the editors, and gives its text. */
export function verdict(page: Page): Promise<string> {
  return page.locator('.verdict[aria-busy="false"]').innerText();
}

/** Pastes through the real clipboard, over whatever the editor holds. */
export async function paste(page: Page, label: Label, text: string): Promise<void> {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await editor(page, label).press("ControlOrMeta+a");
  await editor(page, label).press("ControlOrMeta+v");
}
