// Assembles dist/ from src/ and what `cargo xtask wasm` left in generated/.

import { copyFile, mkdir, rm } from "node:fs/promises";
import { build } from "esbuild";
import { copyLicences } from "../../node/scripts/tools.js";

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
copyLicences("dist");
await copyFile("generated/sentinel_bg.wasm", "dist/sentinel.wasm");
await build({ entryPoints: ["src/index.ts"], outdir: "dist", format: "esm", bundle: true });
await build({ entryPoints: ["src/node.ts"], outdir: "dist", format: "esm" });
