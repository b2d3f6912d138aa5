// The entry for Node.js, whose `fetch` cannot read a file.

import { readFileSync } from "node:fs";
import { initSync } from "./index.js";

initSync(readFileSync(new URL("./sentinel.wasm", import.meta.url)));

export * from "./index.js";
