"""A server of both eras on Python's SDK. With `http` it serves /mcp and /sse, otherwise stdio."""

import os
import socket
import sys
import threading

import uvicorn
from mcp.server.mcpserver import MCPServer

server = MCPServer("python", instructions="Be brief.", log_level="ERROR")


@server.tool(description="Météo")
def forecast(city: str, days: int = 1) -> str:
    return f"{city}: {days} days of rain"


@server.prompt()
def plan(city: str) -> str:
    return f"Plan a day in {city}."


@server.resource("weather://{city}")
def weather(city: str) -> str:
    return f"{city}: rain"


def serve_http() -> None:
    """Serves on a free loopback port, prints the port, and ends when stdin does."""
    app = server.streamable_http_app()
    app.router.routes.extend(server.sse_app().routes)
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0)), daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run(sockets=[listener])


if sys.argv[1:] == ["http"]:
    serve_http()
else:
    server.run()
