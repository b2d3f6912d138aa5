// Indents JSON without parsing its values, which would round numbers and reorder keys.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;

/** `json` must be valid. */
function indent(json: string): string {
  let depth = 0;
  const newLine = (step: number): string => {
    depth += step;
    return `\n${"  ".repeat(depth)}`;
  };
  return json.replace(TOKEN, (token) => {
    switch (token) {
      case "{":
      case "[":
        return token + newLine(1);
      case "}":
      case "]":
        return newLine(-1) + token;
      case ",":
        return token + newLine(0);
      case ":":
        return ": ";
      default:
        return token.startsWith('"') ? token : token.replace(/\s/g, "");
    }
  });
}

export function indentDocument(text: string): string {
  try {
    JSON.parse(text);
  } catch {
    throw new Error("only plain JSON can be formatted, with no comments or text around it");
  }
  return `${indent(text)}\n`;
}
