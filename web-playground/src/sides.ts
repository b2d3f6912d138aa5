import type { Side } from "sentinel-wasm";

export const SIDES = ["old", "new"] as const;

export const LABELS: Record<Side, string> = { old: "Before", new: "After" };
