import { decode, init } from "sentinel-wasm";
import { messageOf } from "../../../node/src/error.js";
import { analyse, locateFinding, write } from "./analysis.js";
import { indentDocument } from "./indent.js";
import type { Methods, Reply, Request } from "./protocol.js";

const methods: Methods = {
  analyse,
  locate: locateFinding,
  write,
  decode: async (file) => decode(new Uint8Array(await file.arrayBuffer())),
  indent: indentDocument,
};

async function answer({ id, method, argument }: Request): Promise<Reply> {
  try {
    await init();
    return { id, value: await methods[method](argument as never) };
  } catch (error) {
    return { id, error: messageOf(error) };
  }
}

// One at a time, so that each request sees the analysis that was asked for before it.
let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(async () => postMessage(await answer(data)));
});
