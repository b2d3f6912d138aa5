import assert from "node:assert/strict";
import { test } from "node:test";
import { audit, diff, prove, SentinelError } from "sentinel-wasm";
import { taking } from "./support.js";

type Wrap = (inner: object) => object;

function nested(levels: number, wrap: Wrap, leaf: object): object {
  return levels === 0 ? leaf : wrap(nested(levels - 1, wrap, leaf));
}

/** References go deeper than JSON's nesting limit lets a document go. */
function chained(links: number, wrap: Wrap, leaf: object): object {
  const link = (index: number) => ({ $ref: `#/$defs/d${index}` });
  const entries = Array.from({ length: links }, (_, index) => [`d${index}`, wrap(link(index + 1))]);
  return { ...link(0), $defs: { ...Object.fromEntries(entries), [`d${links}`]: leaf } };
}

const WRAPS: Record<string, Wrap> = {
  properties: (inner) => ({ type: "object", properties: { a: inner }, required: ["a"] }),
  items: (inner) => ({ type: "array", items: inner, minItems: 1 }),
  allOf: (inner) => ({ allOf: [inner, { minLength: 0 }] }),
  anyOf: (inner) => ({ anyOf: [inner, { type: "null" }] }),
  not: (inner) => ({ not: { not: inner } }),
};

const SHAPES: Record<string, (leaf: object) => object> = {
  pattern: (leaf) => ({ ...leaf, pattern: `${"(".repeat(5000)}a${")".repeat(5000)}` }),
};
for (const [keyword, wrap] of Object.entries(WRAPS)) {
  SHAPES[`nested ${keyword}`] = (leaf) => nested(58, wrap, leaf);
  for (const links of [60, 250, 3000]) {
    SHAPES[`${links} references through ${keyword}`] = (leaf) => chained(links, wrap, leaf);
  }
}

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`the stack holds, and the break is not passed: ${name}`, () => {
    const [wide, narrow] = [shape({ type: ["string", "integer"] }), shape({ type: "string" })];
    const tool = ({ $defs, ...schema }: { $defs?: object }) => [
      taking({ a: schema }, { $defs, required: ["a"] }),
    ];
    assert.equal(diff(tool(wide), tool(narrow))[0]?.severity, "MAJOR");
    assert.equal(audit(tool(wide)).length, 1);
    try {
      assert.notEqual(prove(wide, narrow).verdict, "proven");
    } catch (error) {
      assert.equal(error instanceof SentinelError && error.code, "INVALID_SCHEMA", String(error));
    }
  });
}

test("after a trap, the next call gets a fresh engine", () => {
  const deep = JSON.stringify(nested(120, (inner) => ({ not: inner }), {}));
  const expected = prove(deep, "false");
  let traps = 0;
  // Fills the stack, then calls the engine with ever more of it free, until a call succeeds.
  const callAtTheBrink = (): void => {
    try {
      callAtTheBrink();
    } catch (error) {
      traps += Number(error instanceof SentinelError && error.code === "INTERNAL");
      if (traps < 3) prove(deep, "false");
    }
  };
  callAtTheBrink();
  assert.equal(traps, 3);
  assert.deepEqual(prove(deep, "false"), expected);
});
