// JSON that keeps integers past 2^53, as bigint. Node.js 20 cannot read or write a number's own
// digits, so they cross `JSON.parse` and `JSON.stringify` inside a marked string.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const INTEGER = /^-?\d+$/;
const ENOUGH_DIGITS_TO_ROUND = /\d{16}/;

/** Random, so that no document can hold it. */
const MARK = `bigint-${Math.random().toString(36).slice(2)}:`;
const MARKED_INTEGER = new RegExp(`"${MARK}(-?\\d+)"`, "g");

type Holder = Record<string, unknown>;

export function parseExact<T>(text: string): T {
  if (!ENOUGH_DIGITS_TO_ROUND.test(text)) {
    return JSON.parse(text);
  }
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token,
  );
  return JSON.parse(marked, reviveInteger);
}

export function stringifyExact(value: unknown): string {
  return JSON.stringify(value, markInteger).replace(MARKED_INTEGER, "$1");
}

function reviveInteger(this: Holder, _key: string, value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith(MARK)) {
    return value;
  }
  if (!Object.hasOwn(this, "toJSON")) {
    Object.defineProperty(this, "toJSON", { value: withoutBigints });
  }
  return BigInt(value.slice(MARK.length));
}

function markInteger(this: Holder, key: string, value: unknown): unknown {
  const original = this[key] as Holder | undefined;
  if (typeof original === "bigint") {
    return `${MARK}${original}`;
  }
  return original?.toJSON === withoutBigints ? original : value;
}

/** Keeps a caller's `JSON.stringify(report)` from throwing. It is exact from Node.js 21 on. */
function withoutBigints(this: Holder): unknown {
  const { rawJSON = Number } = JSON as { rawJSON?: (digits: string) => unknown };
  const convert = (value: unknown): unknown =>
    typeof value === "bigint" ? rawJSON(String(value)) : value;
  return Array.isArray(this)
    ? this.map(convert)
    : Object.fromEntries(Object.entries(this).map(([key, value]) => [key, convert(value)]));
}
