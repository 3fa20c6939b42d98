"""The real office, run as `croupier office run` in a child process."""

import json
from pathlib import Path

from croupier_sim.processes.children import CROUPIER, Child, Reaper

_START_SECONDS = 60


def start_office(floor_file: Path, reaper: Reaper) -> tuple[Child, dict[str, str]]:
    """Gives the process and its addresses."""
    ready, log = floor_file.with_name("ready.json"), floor_file.with_name("office.log")
    child = Child([*CROUPIER, "office", "run", floor_file, "--ready-file", ready], log, reaper)
    child.wait_ready("office", ready.exists, _START_SECONDS)
    return child, json.loads(ready.read_text())
