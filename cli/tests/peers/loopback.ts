// The conformance suite listens on every interface. Imported first, this holds it to loopback.
// Passing a host to listen() would bind later than the suite reads the port, so the step that
// binds is replaced instead. It is private to Node, whose version is pinned for this.
import { Server } from "node:net";

type Bind = (address: string | null, port: number, family: number, ...rest: unknown[]) => void;

const prototype = Server.prototype as Server & { _listen2?: Bind };
const bind = prototype._listen2;
if (!bind) {
  throw new Error("this version of Node cannot be held to loopback");
}

prototype._listen2 = function (this: Server, _address, port, _family, ...rest): void {
  bind.call(this, "127.0.0.1", port, 4, ...rest);
};
