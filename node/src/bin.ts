#!/usr/bin/env node
// The `sentinel` command. It must not touch `process.stdout` or `process.stdin` before the addon
// runs: that would make the streams non-blocking under the native code.

import { addon } from "./addon.js";
import { messageOf } from "./error.js";

const COULD_NOT_CHECK = 2;

/**
 * Node.js's own handlers hang when the native ones chain to them. Removing the last listener
 * restores the system's default, which is what the native binary starts with.
 */
function restoreDefaultHandler(signal: NodeJS.Signals): void {
  const listener = (): void => {};
  process.on(signal, listener).off(signal, listener);
}

try {
  restoreDefaultHandler("SIGINT");
  restoreDefaultHandler("SIGTERM");
  process.exitCode = addon().runCli(process.argv.slice(2));
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = COULD_NOT_CHECK;
}
