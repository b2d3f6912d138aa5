// What the builds of the packages and of the Action share.

import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** The repository's root, with a trailing separator. */
export const ROOT: string = fileURLToPath(new URL("../../", import.meta.url));

/** Runs a program and returns its output. When it fails, so does the build. */
export function run(program: string, args: string[]): string {
  const { error, status, stdout } = spawnSync(program, args, {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (error !== undefined) {
    console.error(`Could not run ${program}: ${error.message}`);
    console.error("Building MCP Sentinel from source needs Rust: see https://rustup.rs.");
    process.exit(1);
  }
  if (status !== 0) {
    console.error(program === "cargo" ? "The addon did not compile." : stdout);
    process.exit(1);
  }
  return stdout;
}

export function bundle(entry: string, outfile: string): void {
  buildSync({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
  });
}

export function copyLicences(folder: string): void {
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
    copyFileSync(join(ROOT, name), join(folder, name));
  }
}
