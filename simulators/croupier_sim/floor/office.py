"""The real office, run as `croupier office run` in a child process."""

import json
import time
from pathlib import Path

from croupier_sim.processes.children import CROUPIER, Child, Reaper

_START_SECONDS = 60


def start_office(floor_file: Path, reaper: Reaper) -> tuple[Child, dict[str, str]]:
    """Gives the process and its addresses."""
    ready, log = floor_file.with_name("ready.json"), floor_file.with_name("office.log")
    child = Child([*CROUPIER, "office", "run", floor_file, "--ready-file", ready], log, reaper)
    deadline = time.monotonic() + _START_SECONDS
    while not ready.exists():
        if not child.running or time.monotonic() > deadline:
            child.kill()
            cause = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise ValueError(f"The office did not start. {cause}")
        time.sleep(0.02)
    return child, json.loads(ready.read_text())
