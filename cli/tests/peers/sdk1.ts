// A server on the TypeScript SDK 1.x. With `http` it serves /mcp and /sse, otherwise stdio.
import { randomUUID } from "node:crypto";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";
import { listen } from "./listen.ts";

function build(): McpServer {
  const server = new McpServer({ name: "sdk1", version: "1.0.0" }, { instructions: "Be brief." });
  const inputSchema = { city: z.string(), days: z.number().int().max(7).optional() };
  server.registerTool("forecast", { description: "Météo", inputSchema }, () => ({ content: [] }));
  server.registerPrompt("plan", { argsSchema: { city: z.string() } }, () => ({ messages: [] }));
  const template = new ResourceTemplate("weather://{city}", { list: undefined });
  server.registerResource("city", template, {}, () => ({ contents: [] }));
  return server;
}

function serveHttp(): void {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const streams = new Map<string, SSEServerTransport>();

  async function newSession(): Promise<StreamableHTTPServerTransport> {
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await build().connect(transport);
    return transport;
  }

  listen(async (request, response) => {
    const url = new URL(request.url ?? "/", "http://localhost");
    const stream = streams.get(url.searchParams.get("sessionId") ?? "");
    if (url.pathname === "/mcp") {
      const session = sessions.get(String(request.headers["mcp-session-id"]));
      await (session ?? (await newSession())).handleRequest(request, response);
    } else if (url.pathname === "/sse" && request.method === "GET") {
      const transport = new SSEServerTransport("/messages", response);
      streams.set(transport.sessionId, transport);
      await build().connect(transport);
    } else if (stream) {
      await stream.handlePostMessage(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
}

if (process.argv[2] === "http") {
  serveHttp();
} else {
  await build().connect(new StdioServerTransport());
}
