"""Runs a program again and again, killing it at each line of a function that it newly reaches.

    killer.py MARKS PROGRAM ARGUMENTS...

MARKS is a folder with a file for each line where it has died. Emptying it starts the round again.
"""

import os
import runpy
import signal
import sqlite3  # noqa: F401 (imported once, not in every life)
import sys
from pathlib import Path

import paho.mqtt.client  # noqa: F401

marks, program = Path(sys.argv[1]), sys.argv[2]
sys.argv = sys.argv[2:]
main = runpy.run_path(program)["main"]


def trace(frame, event, _):
    code = frame.f_code
    if code.co_filename != program or code.co_name in ("main", "__init__"):
        return None
    mark = marks / f"{code.co_name}-{frame.f_lineno}-{event}"
    if event in ("line", "return") and not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return trace


while os.fork():
    if os.wait()[1] != signal.SIGKILL:
        sys.exit("It ended by itself.")
sys.settrace(trace)
main()
