"""mock_server.py SCRIPT: a handshake-era stdio server, whose habits SCRIPT may change.

SCRIPT runs first, among this module's names. What the server hears is added to `heard.jsonl`.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
Handler = Callable[[Json], Json | None]

capabilities: Json = {"tools": {}}
handlers: dict[str, Handler] = {}
heard: list[str] = []


class Refusal(Exception):
    """Raised by a handler, with the code, message and data of a JSON-RPC error."""


def on(method: str) -> Callable[[Handler], None]:
    """Registers a handler. It gets the params, and returns the result or None for silence."""
    return lambda handler: handlers.__setitem__(method, handler)


def tools(*names: str, **rest: Any) -> Json:
    return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names], **rest}


def write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def send(**message: Any) -> None:
    write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def list_changed() -> None:
    send(method="notifications/tools/list_changed")


def initialize(params: Json) -> Json:
    info = {"name": "mock", "version": "1"}
    return {"protocolVersion": "2025-06-18", "capabilities": capabilities, "serverInfo": info}


def discover(params: Json) -> Json:
    return {"supportedVersions": ["2026-07-28"], "capabilities": capabilities, "ttlMs": os.getpid()}


def unknown(params: Json) -> Json:
    raise Refusal(-32601, "Method not found")


def handle(message: Json) -> None:
    heard.append(message["method"])
    try:
        result = handlers.get(message["method"], unknown)(message.get("params", {}))
        answer = None if result is None else {"result": result}
    except Refusal as refusal:
        answer = {"error": dict(zip(("code", "message", "data"), refusal.args))}
    if answer and "id" in message:
        send(id=message["id"], **answer)


def serve() -> None:
    for line in sys.stdin:
        with open("heard.jsonl", "a") as log:
            log.write(line)
        if "method" in (message := json.loads(line)):
            handle(message)


handlers.update({"initialize": initialize, "tools/list": lambda params: tools("a")})
with open(sys.argv[1], encoding="utf-8") as script:
    exec(script.read())
serve()
