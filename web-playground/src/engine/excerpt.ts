// Lays a witness out for reading. One that breaks a size limit is as large as that limit, so
// long strings and lists are cut, and say how long they were.

import type { Json } from "sentinel-wasm";

const LINE_WIDTH = 48;
const LONGEST_STRING = 120;
const MOST_MEMBERS = 24;
const KEPT_CHARACTERS = 16;
const KEPT_MEMBERS = 3;

export function excerpt(value: Json, indent = ""): string {
  if (typeof value === "string") {
    return quoted(value);
  }
  if (value === null || typeof value !== "object") {
    return String(value);
  }
  const inner = `${indent}  `;
  const members = Array.isArray(value)
    ? abridged(value, "items", (item) => excerpt(item, inner))
    : abridged(Object.entries(value), "properties", ([key, member]) => {
        return `${quoted(key)}: ${excerpt(member, inner)}`;
      });
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const line = `${open}${members.join(", ")}${close}`;
  return indent.length + line.length <= LINE_WIDTH
    ? line
    : `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
}

function quoted(text: string): string {
  const characters = [...text];
  if (characters.length <= LONGEST_STRING) {
    return JSON.stringify(text);
  }
  const start = JSON.stringify(characters.slice(0, KEPT_CHARACTERS).join(""));
  return start + total(characters.length, "characters");
}

function abridged<T>(members: T[], noun: string, show: (member: T) => string): string[] {
  return members.length <= MOST_MEMBERS
    ? members.map(show)
    : [...members.slice(0, KEPT_MEMBERS).map(show), total(members.length, noun)];
}

function total(count: number, noun: string): string {
  return `… (${count.toLocaleString("en")} ${noun})`;
}
