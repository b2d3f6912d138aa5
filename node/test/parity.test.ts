import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ROOT } from "../scripts/tools.js";
import { parseExact } from "../src/exact-json.js";
import { BIN, NATIVE } from "./support/commands.js";
import { api, run } from "./support/project.js";

const FIXTURES = join(ROOT, "core/tests/fixtures/rules");
const rules = readdirSync(FIXTURES);

test("there are fixtures to compare", () => {
  assert.ok(rules.includes("PARAM_RENAMED"));
});

describe("the binding reports what the native binary does", { concurrency: 2 }, () => {
  for (const rule of rules) {
    test(rule, async () => {
      const folder = join(FIXTURES, rule);
      const [old, next] = [
        readFileSync(join(folder, "old.json")),
        readFileSync(join(folder, "new.json")),
      ];
      const diff = ["diff", "old.json", "new.json", "--format", "json"];
      const native = await run([...NATIVE, ...diff], folder);
      const report = api.diff(old, next);

      assert.deepEqual(await run([...BIN, ...diff], folder), native);
      assert.deepEqual(report, parseExact(native.stdout));
      assert.equal(api.render(report, "json"), native.stdout);

      const audit = await run([...NATIVE, "audit", "new.json", "--format", "json"], folder);
      assert.deepEqual(api.audit(next), parseExact(audit.stdout));
    });
  }
});
