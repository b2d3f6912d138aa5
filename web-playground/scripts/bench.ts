// Times a paste until its report is drawn, and the longest that the page's thread is held meanwhile.
// Usage: bench.ts [OLD NEW], two saved listings; without them it makes up two of 100 tools.

import { readFileSync } from "node:fs";
import type { Browser } from "playwright-core";
import { launch, paste, verdict } from "./browser.js";
import { host } from "./host.js";
import { listing } from "./listing.js";

const RUNS = 5;

interface Timing {
  report: number;
  stall: number;
}

type Pair = [string, string];

/** Runs in the page: times the next paste. It is text, as the loader adds helpers to functions. */
const STOPWATCH = `window.timing = new Promise((resolve) => {
  addEventListener("paste", () => {
    const start = performance.now();
    let [previous, stall] = [start, 0];
    const tick = () => {
      const isDrawn = document.querySelector('.verdict[aria-busy="false"]') !== null;
      // A timer set in a frame fires once that frame is painted.
      setTimeout(() => {
        const now = performance.now();
        [previous, stall] = [now, Math.max(stall, now - previous)];
        isDrawn ? resolve({ report: now - start, stall }) : requestAnimationFrame(tick);
      });
    };
    requestAnimationFrame(tick);
  }, { capture: true, once: true });
}), undefined`;

const [oldPath, newPath] = process.argv.slice(2);
const small: Pair =
  oldPath && newPath ? [readFileSync(oldPath, "utf8"), readFileSync(newPath, "utf8")] : made(100);
const site = await host(0, "/");
const chromium = await launch();
try {
  console.log(`Medians of ${RUNS} fresh pages, with the slowest in brackets`);
  await measure(chromium, oldPath ? "the two files" : "100 tools", small);
  await measure(chromium, "5,000 tools", made(5000));
} finally {
  await chromium.close();
  site.close();
}

function made(tools: number): Pair {
  return [listing(tools, 0), listing(tools, tools / 10)];
}

async function measure(browser: Browser, name: string, pair: Pair): Promise<void> {
  const timings: Timing[] = [];
  for (let run = 0; run < RUNS; run++) {
    timings.push(await timePaste(browser, pair));
  }
  const spread = (key: keyof Timing): string => {
    const sorted = timings.map((timing) => Math.round(timing[key])).sort((a, b) => a - b);
    return `${sorted[Math.floor(RUNS / 2)]} ms (${sorted.at(-1)})`;
  };
  const size = `${Math.round(pair[1].length / 1000)} KB`;
  console.log(
    `${name}, ${size}: report after ${spread("report")}, longest frame ${spread("stall")}`,
  );
}

async function timePaste(browser: Browser, [before, after]: Pair): Promise<Timing> {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.goto(site.url);
  await verdict(page);
  await paste(page, "Before", before);
  await verdict(page);
  await page.evaluate(STOPWATCH);
  await paste(page, "After", after);
  const timing = await page.evaluate<Timing>("window.timing");
  const shown = await verdict(page);
  await page.close();
  if (shown.includes("Could not check")) {
    throw new Error(`the page made no report: ${shown}`);
  }
  return timing;
}
