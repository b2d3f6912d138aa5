// Assembles dist/ from src/ and what `cargo xtask wasm` left in generated/.

import { copyFile, mkdir, readFile, rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MAX_GZIPPED_BYTES = 1_200_000;

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
await copyFile("generated/sentinel_bg.wasm", "dist/sentinel.wasm");
await build({ entryPoints: ["src/index.ts"], outdir: "dist", format: "esm", bundle: true });
await build({ entryPoints: ["src/node.ts"], outdir: "dist", format: "esm" });
await checkSize(["dist/sentinel.wasm", "dist/index.js"]);

async function checkSize(paths: string[]): Promise<void> {
  const files = await Promise.all(paths.map((path) => readFile(path)));
  const size = files.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  console.log(`wasm/dist: ${size} bytes gzipped, of at most ${MAX_GZIPPED_BYTES}`);
  if (size > MAX_GZIPPED_BYTES) {
    console.error("error: the wasm package is too large; look for a new dependency of the core");
    process.exitCode = 1;
  }
}
