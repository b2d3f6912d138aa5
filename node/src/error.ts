import type { ErrorCode } from "./types.js";

/** @internal */
export type ErrorDetails = Pick<SentinelError, "code" | "message" | "input" | "line" | "column">;

/** The only error that the API throws. Branch on `code`; the message is for people. */
export class SentinelError extends Error {
  override readonly name = "SentinelError";
  readonly code: ErrorCode;
  /** The argument that could not be read, such as `old`. */
  declare readonly input?: string;
  /** Where in that argument, counted from 1. */
  declare readonly line?: number;
  declare readonly column?: number;

  /** @internal */
  constructor({ code, message, ...place }: ErrorDetails) {
    super(message);
    this.code = code;
    Object.assign(this, place);
  }
}

/** @internal */
export function messageOf(error: unknown): string {
  return String((error as Partial<Error> | undefined)?.message ?? error);
}
