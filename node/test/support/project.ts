// A scratch project with servers to check, and ways to run programs in it.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { bundle, ROOT } from "../../scripts/tools.js";

/** The built package: `cargo xtask node --debug` makes it. */
export const api: typeof import("../../src/index.js") = createRequire(import.meta.url)(
  "../../dist/index.cjs",
);

const SCRATCH = mkdtempSync(join(tmpdir(), "sentinel-test-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

const SERVER = join(SCRATCH, "server.cjs");
bundle(join(ROOT, "node/test/support/server.ts"), SERVER);

export function scratchFolder(): string {
  return mkdtempSync(join(SCRATCH, "case-"));
}

/** The rename story's tool: its first release says `location`, and its second `city`. */
export function forecast(parameter: "location" | "city") {
  const properties = { [parameter]: { type: "string", description: "Where to forecast" } };
  const inputSchema = { type: "object", properties, required: [parameter] };
  return { name: "forecast", description: "Tomorrow's weather", inputSchema };
}

export class Project {
  constructor(readonly folder: string = scratchFolder()) {}

  /** A project whose one server, `weather`, is locked at these tools. */
  static async locked(tools: object[] = [forecast("location")], folder?: string): Promise<Project> {
    const project = new Project(folder);
    project.configure();
    project.serve(tools);
    await project.snapshot();
    return project;
  }

  path(file: string): string {
    return join(this.folder, file);
  }

  read(file: string): string {
    return readFileSync(this.path(file), "utf8");
  }

  write(file: string, content: unknown): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), typeof content === "string" ? content : JSON.stringify(content));
  }

  /** The config entry of a server that serves what `serve` last gave it. */
  server(name: string): object {
    return { command: process.execPath, args: [SERVER, this.path(`${name}.json`)] };
  }

  configure(keys: object = {}): void {
    this.write("sentinel.config.json", { servers: { weather: this.server("weather") }, ...keys });
  }

  serve(tools: object[] | "hang", name = "weather"): void {
    rmSync(this.path(`${name}.json.pid`), { force: true });
    this.write(`${name}.json`, JSON.stringify(tools));
  }

  async snapshot(): Promise<void> {
    await api.snapshot({ cwd: this.folder });
  }

  /** Waits for the weather server to start, and gives its process id. */
  async started(): Promise<number> {
    const file = "weather.json.pid";
    await until(() => existsSync(this.path(file)) && this.read(file) !== "");
    return Number(this.read(file));
  }
}

export async function until(condition: () => boolean): Promise<void> {
  const deadline = Date.now() + 30_000;
  while (!condition()) {
    if (Date.now() > deadline) {
      throw new Error(`gave up waiting for ${condition}`);
    }
    await setTimeout(20);
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export interface Finished {
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcess;
  finished: Promise<Finished>;
}

export function start(command: string[], cwd: string, env = process.env): Running {
  const [program = "", ...args] = command;
  const child = spawn(program, args, { cwd, env });
  const finished = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]).then(
    ([[code, signal], stdout, stderr]) => ({ code, signal, stdout, stderr }),
  );
  return { child, finished };
}

export function run(command: string[], cwd: string, stdin?: string): Promise<Finished> {
  const { child, finished } = start(command, cwd);
  child.stdin?.end(stdin);
  return finished;
}
