// Runs a copy of target/action as GitHub's runner does. `cargo xtask action --debug` assembles it.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../../../node/scripts/tools.js";
import { Project, type Running, scratchFolder, start } from "../../../node/test/support/project.js";
import { type GitHub, PULL_REQUEST, REPOSITORY, TOKEN } from "./github.js";

const ACTION = scratchFolder();
cpSync(join(ROOT, "target/action"), ACTION, { recursive: true });

interface Manifest {
  inputs: Record<string, { default?: string }>;
  outputs: Record<string, unknown>;
  runs: { using: string; main: string };
}

export const manifest: Manifest = parse(readFileSync(join(ACTION, "action.yml"), "utf8"));

export interface Step {
  with?: Record<string, string>;
  env?: Record<string, string>;
  event?: object;
  github?: GitHub;
}

export interface Command {
  name: string;
  properties: Record<string, string>;
  message: string;
}

export interface StepResult {
  code: number | null;
  log: string;
  commands: Command[];
  outputs: Record<string, string>;
  summary: string;
}

export function startAction(workspace: Project, step: Step, runner = new Project()): Running {
  runner.write("event.json", step.event ?? { pull_request: { number: PULL_REQUEST } });
  runner.write("output", "");
  runner.write("summary", "");
  return start([process.execPath, join(ACTION, manifest.runs.main)], workspace.folder, {
    PATH: process.env.PATH,
    GITHUB_ACTIONS: "true",
    GITHUB_API_URL: step.github?.url ?? "not a URL, so that no test can reach GitHub",
    GITHUB_EVENT_PATH: runner.path("event.json"),
    GITHUB_OUTPUT: runner.path("output"),
    GITHUB_REPOSITORY: REPOSITORY,
    GITHUB_STEP_SUMMARY: runner.path("summary"),
    GITHUB_WORKSPACE: workspace.folder,
    RUNNER_TEMP: runner.folder,
    ...inputVariables({ token: TOKEN, ...step.with }),
    ...step.env,
  });
}

export async function runAction(workspace: Project, step: Step = {}): Promise<StepResult> {
  const runner = new Project();
  const { code, stdout, stderr } = await startAction(workspace, step, runner).finished;
  const log = stdout + stderr;
  const outputs = runner.read("output").matchAll(/^(.+)<<(.+)\n(.*)\n\2$/gm);
  return {
    code,
    log,
    commands: log.split(/[\r\n]/).flatMap((line) => command(line) ?? []),
    outputs: Object.fromEntries([...outputs].map(([, name, , value]) => [name, value])),
    summary: runner.read("summary"),
  };
}

export function messages({ commands }: StepResult, level: string): string[] {
  return commands.filter(({ name }) => name === level).map(({ message }) => message);
}

function inputVariables(given: Record<string, string>): Record<string, string> {
  const variables = Object.entries(manifest.inputs).map(([name, input]) => [
    `INPUT_${name.toUpperCase()}`,
    given[name] ?? input.default ?? "",
  ]);
  return Object.fromEntries(variables);
}

/** The runner takes `::name::` at the start of a line, and else `##[name]` anywhere in it. */
function command(line: string): Command | undefined {
  const match =
    /^\s*::([^ :]+) ?(.*?)::(.*)$/.exec(line) ?? /##\[([^ \]]+) ?(.*?)\](.*)$/.exec(line);
  if (match === null) {
    return undefined;
  }
  const [name = "", properties = "", message = ""] = match.slice(1);
  const pairs = properties.split(",").map((pair) => pair.split("=").map(decodeURIComponent));
  return { name, properties: Object.fromEntries(pairs), message: decodeURIComponent(message) };
}
