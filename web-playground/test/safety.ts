import assert from "node:assert/strict";
import { test } from "node:test";
import { paste, verdict } from "../scripts/browser.js";
import { compare, taking, tools, visit } from "./harness.js";

const MARKUP = '<img src=x onerror="document.title=1"><a href="x">[link](x) **bold** `code`</a>';

test("markup in a name, a description or a value stays text", async (t) => {
  const page = await visit(t);
  const tool = (description: string, values: string[]) =>
    tools({ name: MARKUP, description, ...taking({ [MARKUP]: { enum: values } }, [MARKUP]) });
  await compare(page, tool("Finds it.", [MARKUP, "a"]), tool(`Finds it. ${MARKUP}`, ["a"]));
  assert.equal(await page.locator(".card .tool").innerText(), MARKUP);
  assert.ok((await page.locator(".words").innerText()).includes(MARKUP));
  assert.equal(await page.locator(".field").first().innerText(), MARKUP);
  assert.ok((await page.locator(".witness pre").innerText()).includes("<img src=x"));
  assert.equal(await page.locator("main :is(img, a, strong)").count(), 0);
  assert.equal(await page.title(), "MCP Sentinel playground");
});

test("hidden characters are named, and emoji are left whole", async (t) => {
  const page = await visit(t);
  const family = "👩‍👩‍👧";
  const described = (description: string) => tools({ description });
  await compare(page, described("Finds."), described(`Finds \u202eevil ${family} things.`));
  const words = await page.locator(".words").innerText();
  assert.ok(words.includes("U+202E") && words.includes(family), words);
  assert.doesNotMatch(await page.locator(".results").innerText(), /\u202e/);
});

test("a witness keeps an integer past 2^53", async (t) => {
  const page = await visit(t);
  const only = (value: string) => tools(taking({ id: { const: 0 } }, ["id"])).replace("0", value);
  await compare(page, only("9007199254740993"), only("9007199254740992"));
  assert.match(await page.locator(".witness pre").first().innerText(), /9007199254740993/);
});

test("the page outlives input that is nested past the limit", async (t) => {
  const page = await visit(t);
  await paste(page, "After", `{"tools": [{"name": "a", "x": ${"[".repeat(5000)}`);
  assert.match(await verdict(page), /Could not check/);
  assert.match(await page.locator(".problem").innerText(), /limit of 128 levels/);
  assert.match(await compare(page, tools({}), tools({})), /No changes/);
});

test("the security policy allows nothing inline and no other origin", async (t) => {
  const page = await visit(t);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  const sources = (policy ?? "").split("; ").flatMap((directive) => directive.split(" ").slice(1));
  const allowed = ["'none'", "'self'", "'wasm-unsafe-eval'", "'script'", "engine"];
  assert.deepEqual([...new Set(sources)], allowed);
  assert.match(policy ?? "", /^default-src 'none'/);
});
