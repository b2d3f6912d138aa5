// Turns JavaScript arguments into the bytes and JSON text that the core reads.

import { type ErrorDetails, messageOf, SentinelError } from "./error.js";
import { stringifyExact } from "./exact-json.js";
import type { Input } from "./types.js";

const encoder = new TextEncoder();

/** Unlike `instanceof`, this holds across realms, such as a test runner's sandbox. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function documentBytes(input: string, document: Input): Uint8Array {
  const kind = kindOf(document);
  switch (kind) {
    case "String":
      return encoder.encode(document as string);
    case "Uint8Array":
      return document as Uint8Array;
    case "ArrayBuffer":
      return new Uint8Array(document as ArrayBuffer);
    case "Object":
    case "Module":
    case "Array":
    case "Boolean":
      return encoder.encode(jsonText(input, document, { code: "INVALID_INPUT", input }));
    default: {
      // A Promise or a Map would be written as `{}`, the schema that accepts everything.
      const message = `${input}: expected JSON text, bytes or a parsed value, but got ${kind}`;
      throw new SentinelError({ code: "INVALID_INPUT", message, input });
    }
  }
}

export function callsBytes(calls: string | Uint8Array | readonly object[]): Uint8Array {
  const blame = { code: "INVALID_INPUT", input: "calls" } as const;
  const lines = Array.isArray(calls)
    ? calls.map((call) => jsonText("calls", call, blame)).join("\n")
    : calls;
  return documentBytes("calls", lines);
}

export function checkedOptions<T extends object>(options: T | undefined): Partial<T> {
  if (options !== undefined && kindOf(options) !== "Object") {
    const message = `options: expected an object, but got ${kindOf(options)}`;
    throw new SentinelError({ code: "INVALID_OPTIONS", message });
  }
  return options ?? {};
}

export function optionsText(options: object | undefined): string {
  return jsonText("options", checkedOptions(options), { code: "INVALID_OPTIONS" });
}

export function checkedText(name: string, value: string): string {
  if (typeof value !== "string") {
    const message = `${name}: expected a string, but got ${kindOf(value)}`;
    throw new SentinelError({ code: "INVALID_INPUT", message, input: name });
  }
  return value;
}

function jsonText(name: string, value: unknown, blame: Omit<ErrorDetails, "message">): string {
  try {
    return stringifyExact(value);
  } catch (error) {
    const message = `${name}: cannot be written as JSON: ${messageOf(error)}`;
    throw new SentinelError({ ...blame, message });
  }
}
