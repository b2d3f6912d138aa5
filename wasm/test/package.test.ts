import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "./support.js";

const DIST = join(ROOT, "wasm/dist");
const BYTES = readFileSync(join(DIST, "sentinel.wasm"));

/** A copy of the entry for browsers, which has not loaded the engine yet. */
function browserEntry(copy: string): Promise<typeof import("sentinel-wasm")> {
  return import(`${pathToFileURL(join(DIST, "index.js"))}?${copy}`);
}

test("a call before init says what to do, and a failed init can be tried again", async () => {
  const { init, prove } = await browserEntry("async");
  assert.throws(() => prove(true, true), { code: "NOT_LOADED", message: /await init\(\)/ });
  await assert.rejects(init(new Uint8Array(8)), { code: "NOT_LOADED" });
  await init(new Response(BYTES, { headers: { "content-type": "application/wasm" } }));
  assert.equal(prove(true, true).verdict, "proven");
});

test("initSync takes a compiled module", async () => {
  const { initSync, prove } = await browserEntry("sync");
  initSync(new WebAssembly.Module(BYTES));
  assert.equal(prove(true, false).verdict, "refuted");
});

test("the module asks its host for no randomness, clock or network", () => {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(BYTES));
  assert.deepEqual([...new Set(imports.map(({ module }) => module))], ["./sentinel_bg.js"]);
  const impure = imports.filter(({ name }) => /random|crypto|now|date|fetch|global/i.test(name));
  assert.deepEqual(impure, []);
});

// The types that this package shares with the Node.js package are in that package's snapshot.
test("the public types are those in public-api.txt (UPDATE_API=1 accepts a change)", () => {
  const snapshot = join(ROOT, "wasm/test/public-api.txt");
  const source = readFileSync(join(DIST, "types/wasm/src/index.d.ts"), "utf8");
  const declarations = source.replace(/^\/\*\*[\s\S]*?\*\/\r?\n/gm, "");
  if (process.env.UPDATE_API) {
    writeFileSync(snapshot, declarations);
  }
  assert.equal(declarations, readFileSync(snapshot, "utf8"));
});
