import { join, resolve } from "node:path";
import { ROOT } from "../../scripts/tools.js";

/** The package's `pretest` script builds it. */
export const NATIVE = [resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/sentinel")];

export const BIN = [process.execPath, join(ROOT, "node/dist/bin.cjs")];
