// Writes dist/. Every address in it is relative, so it works from any folder of a static host.

import { copyFile, cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile } from "esbuild";

await rm("dist", { recursive: true, force: true });
await cp("static", "dist", { recursive: true });
const engine = fileURLToPath(import.meta.resolve("sentinel-wasm/sentinel.wasm"));
await copyFile(engine, "dist/sentinel.wasm");
const { metafile } = await build({
  entryPoints: {
    main: "src/main.tsx",
    worker: "src/engine/worker.ts",
    style: "src/styles/index.css",
  },
  outdir: "dist",
  assetNames: "[name]",
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  legalComments: "none",
  loader: { ".woff2": "file", ".jsonc": "text" },
  metafile: true,
});
await writeFile("dist/licenses.txt", await licenses(metafile));

/** The licences of the bundled packages and fonts, which ask to travel with them. */
async function licenses({ inputs }: Metafile): Promise<string> {
  const packageFolder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
  const folders = new Set(Object.keys(inputs).flatMap((path) => path.match(packageFolder) ?? []));
  const texts = [...folders].sort().map(async (folder) => {
    const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    if (file === undefined) {
      throw new Error(`${folder} has no licence file`);
    }
    const name = folder.split("node_modules/").at(-1);
    return `${name}\n\n${await readFile(join(folder, file), "utf8")}`;
  });
  return (await Promise.all(texts)).join(`\n${"-".repeat(80)}\n`);
}
