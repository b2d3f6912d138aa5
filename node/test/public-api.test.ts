import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../scripts/tools.js";

const SNAPSHOT = join(ROOT, "node/test/public-api.txt");

/** The declarations that the package's entry reaches, without their comments. */
function declarations(): string {
  const modules = new Set(["index"]);
  let text = "";
  for (const name of modules) {
    const source = readFileSync(join(ROOT, "node/dist/types", `${name}.d.ts`), "utf8");
    for (const [, imported = ""] of source.matchAll(/"\.\/(.+?)\.js"/g)) {
      modules.add(imported);
    }
    text += `// ${name}\n${source.replace(/^ *\/\*\*[\s\S]*?\*\/\r?\n/gm, "")}\n`;
  }
  return text;
}

test("the public types are those in public-api.txt (UPDATE_API=1 accepts a change)", () => {
  if (process.env.UPDATE_API) {
    writeFileSync(SNAPSHOT, declarations());
  }
  assert.equal(declarations(), readFileSync(SNAPSHOT, "utf8"));
});
