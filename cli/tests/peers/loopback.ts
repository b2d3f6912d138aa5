// The conformance suite listens on every interface. Imported first, this holds it to loopback.
import { Server } from "node:net";

const listen = Server.prototype.listen as (this: Server, ...rest: unknown[]) => Server;

Server.prototype.listen = function (this: Server, port?: unknown, ...rest: unknown[]): Server {
  if (typeof port !== "number") {
    throw new Error("cannot hold this form of listen() to loopback");
  }
  const callbacks = rest.filter((argument) => typeof argument === "function");
  return listen.call(this, port, "127.0.0.1", ...callbacks);
};
