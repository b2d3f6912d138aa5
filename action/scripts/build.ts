// Assembles target/action from action.yml, the bundle and every addon in the built npm package.

import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundle, copyLicences, ROOT } from "../../node/scripts/tools.js";
import { platformOf } from "../../node/src/platform.js";

const ADDONS = join(ROOT, "node/dist");
const ASSEMBLED = join(ROOT, "target/action");

rmSync(ASSEMBLED, { recursive: true, force: true });
bundle(join(ROOT, "action/src/main.ts"), join(ASSEMBLED, "dist/index.cjs"));
copyFileSync(join(ROOT, "action/action.yml"), join(ASSEMBLED, "action.yml"));
copyLicences(ASSEMBLED);
for (const file of readdirSync(ADDONS).filter(platformOf)) {
  copyFileSync(join(ADDONS, file), join(ASSEMBLED, "dist", file));
}
