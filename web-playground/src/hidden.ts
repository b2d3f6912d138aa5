/**
 * Characters that show nothing or reorder their neighbours. A joiner or a variation selector after
 * a letter of another script or an emoji is doing its usual job.
 */
export const HIDDEN =
  /(?![\t\n\r])(?!(?<=[^\p{ASCII}\p{DI}]|\ufe0f(?=\u200d))(?:\u200c|\u200d|\ufe0e|\ufe0f))[\p{Cc}\p{DI}\u2028\u2029\ufff9-\ufffb]/u;

export function codePointName(character: string): string {
  const digits = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `U+${digits.padStart(4, "0")}`;
}
