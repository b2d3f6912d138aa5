/** A `tools/list` result of about 2 KB a tool, whose first `broken` tools refuse a larger `limit`. */
export function listing(count: number, broken: number): string {
  const tools = Array.from({ length: count }, (_, index) => tool(index, index < broken ? 50 : 100));
  return JSON.stringify({ tools }, null, 2);
}

function tool(index: number, maximum: number): object {
  const text = (name: string): [string, object] => [
    name,
    { type: "string", description: `Keeps the records of store ${index} whose ${name} matches.` },
  ];
  const names = ["owner", "project", "label", "author", "branch", "title", "cursor"];
  return {
    name: `search_store_${index}`,
    description: `Searches store ${index}, and gives one page of the records that match. `.repeat(
      4,
    ),
    inputSchema: {
      type: "object",
      properties: {
        ...Object.fromEntries(names.map(text)),
        state: { type: "string", enum: ["open", "closed", "all"] },
        limit: { type: "integer", minimum: 1, maximum },
      },
      required: ["owner"],
    },
  };
}
