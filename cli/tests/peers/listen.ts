import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

/** Serves on a free loopback port, prints the port, and ends when stdin does. */
export function listen(listener: RequestListener): void {
  const server = createServer(listener).listen(0, "127.0.0.1", () => {
    console.log((server.address() as AddressInfo).port);
  });
  process.stdin.on("end", () => process.exit()).resume();
}
