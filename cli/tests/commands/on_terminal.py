"""Runs a command on an 80x24 terminal: `python3 on_terminal.py STEPS COMMAND...`.

STEPS is a JSON list of [text to wait for, keys to type, a signal's name or "CLOSE"].
Prints what happened.
"""

import json
import fcntl
import os
import pty
import signal
import struct
import subprocess
import sys
import termios

signal.alarm(60)
ours, theirs = pty.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
settings = termios.tcgetattr(ours)
child = subprocess.Popen(
    sys.argv[2:], stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True,
    env={**os.environ, "TERM": "xterm"}, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
)
os.close(theirs)


def read():
    try:
        return os.read(ours, 65536)
    except OSError:
        return b""


screen = b""
for awaited, action in json.loads(sys.argv[1]):
    start = len(screen)
    while awaited.encode() not in screen[start:]:
        screen += read() or sys.exit(f"never saw {awaited!r} in {screen!r}")
    if action == "CLOSE":
        os.close(ours)
        try:
            print(json.dumps({"code": child.wait(30)}))
        finally:
            child.kill()
        sys.exit()
    elif action.startswith("SIG"):
        child.send_signal(signal.Signals[action])
    else:
        os.write(ours, action.encode())
screen += b"".join(iter(read, b""))
print(json.dumps({"code": child.wait(), "screen": screen.decode(), "restored": termios.tcgetattr(ours) == settings}))
