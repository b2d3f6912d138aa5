// A server of both eras on the TypeScript SDK 2.x. With `http` it serves HTTP, otherwise stdio.
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { listen } from "./listen.ts";

function build(): McpServer {
  const server = new McpServer({ name: "sdk2", version: "1.0.0" }, { instructions: "Be brief." });
  const inputSchema = z.object({ city: z.string(), days: z.number().int().max(7).optional() });
  server.registerTool("forecast", { description: "Météo", inputSchema }, () => ({ content: [] }));
  const argsSchema = z.object({ city: z.string() });
  server.registerPrompt("plan", { argsSchema }, () => ({ messages: [] }));
  const template = new ResourceTemplate("weather://{city}", { list: undefined });
  server.registerResource("city", template, {}, () => ({ contents: [] }));
  return server;
}

if (process.argv[2] === "http") {
  listen(toNodeHandler(createMcpHandler(build)));
} else {
  serveStdio(build);
}
