"""A stdio server that does what NAME.json says: `python3 server.py NAME`."""

import json
import os
import signal
import sys
import time
from pathlib import Path

name = sys.argv[1]


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def reload(*_):
    script.update(json.loads(Path(f"{name}.json").read_text()))
    send(method="notifications/tools/list_changed")


script = json.loads(Path(f"{name}.json").read_text())
if hasattr(signal, "SIGUSR1"):
    signal.signal(signal.SIGUSR1, reload)
Path(f"{name}.pid").write_text(str(os.getpid()))

if "crash" in script:
    sys.exit(script["crash"])
while len(list(Path().glob("*.pid"))) < script.get("waitForServers", 0):
    time.sleep(0.05)
for tool in script["tools"]:
    if "descriptionFrom" in script:
        tool["description"] = "set" if script["descriptionFrom"] in os.environ else "unset"

for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    if request["method"] == "initialize":
        send(id=request["id"], result={
            "protocolVersion": "2025-11-25",
            "capabilities": {"tools": {"listChanged": True}},
            "serverInfo": {"name": "scripted", "version": "1.0.0"},
        })
    elif request["method"] == "tools/list":
        send(id=request["id"], result={"tools": script["tools"]})
    else:
        send(id=request["id"], error={"code": -32601, "message": "unknown method"})
