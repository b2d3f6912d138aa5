import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The package's `pretest` script builds it. */
const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/sentinel");

/** What the native binary prints. It exits 1 on a finding, and 2 when it could not check. */
export function native(folder: string, ...args: string[]): string {
  const run = spawnSync(BINARY, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  if (run.status !== 0 && run.status !== 1) {
    throw new Error(`sentinel ${args.join(" ")}: ${run.error ?? run.stderr}`);
  }
  return run.stdout;
}

export function taking(properties: object, rest: object = {}, name = "search") {
  return { name, inputSchema: { type: "object", properties, ...rest } };
}
