import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { audit, diff, render } from "sentinel-wasm";
import { native, ROOT } from "./support.js";

// A copy, because inside a repository the binary writes SARIF paths from the repository's root.
const FIXTURES = mkdtempSync(join(tmpdir(), "sentinel-parity-"));
cpSync(join(ROOT, "core/tests/fixtures/rules"), FIXTURES, { recursive: true });
after(() => rmSync(FIXTURES, { recursive: true }));
const rules = readdirSync(FIXTURES);

test("there are fixtures to compare", () => {
  assert.ok(rules.includes("PARAM_RENAMED"));
});

for (const rule of rules) {
  test(`wasm and the native binary print the same bytes for ${rule}`, () => {
    const folder = join(FIXTURES, rule);
    const read = (name: string) => readFileSync(join(folder, name), "utf8");
    const [old, next] = [read("old.json"), read("new.json")];
    const nativeDiff = (...flags: string[]) =>
      native(folder, "diff", "old.json", "new.json", ...flags);

    const report = diff(old, next);
    assert.equal(render(report, "json"), nativeDiff("--format", "json"));
    assert.equal(
      render(report, "sarif", { file: { path: "old.json", text: old } }),
      nativeDiff("--format", "sarif"),
    );
    assert.equal(
      render(report, "markdown", { failOn: "PATCH" }),
      nativeDiff("--format", "markdown"),
    );
    assert.equal(
      render(diff(old, next, { compatibility: "FULL" }), "json"),
      nativeDiff("--format", "json", "--compatibility", "FULL"),
    );
    assert.equal(
      render(audit(next), "json"),
      native(folder, "audit", "new.json", "--format", "json"),
    );
  });
}
