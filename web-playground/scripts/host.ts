// A static host for dist/, on loopback only.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const DIST = new URL("../dist/", import.meta.url);
const FILE_NAME = /^\w[\w.-]*$/;
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

export interface Host {
  url: string;
  close(): void;
}

/** Serves the page under `folder`, which starts and ends with a slash. Port 0 takes a free one. */
export async function host(port: number, folder: string): Promise<Host> {
  const server = createServer(async (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const name = path.slice(folder.length) || "index.html";
    const isInside = path.startsWith(folder) && FILE_NAME.test(name);
    const body = isInside && (await readFile(new URL(name, DIST)).catch(() => false as const));
    const type = (body && TYPES[extname(name)]) || "text/plain";
    response.writeHead(body ? 200 : 404, { "content-type": type, "cache-control": "no-cache" });
    response.end(body || "Not found\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${folder}`,
    close: () => server.close().closeAllConnections(),
  };
}
