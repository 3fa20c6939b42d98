"""Listens on several ports at once until one of them speaks like a shoe."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

from croupier_drivers.connection import PortError
from croupier_drivers.frames import DecoderOptions
from croupier_drivers.probe import Finding, Probe

_STAGES = ("closed", "open", "bytes", "frames")


def find_shoe(
    ports: Sequence[str],
    seconds: float,
    protocol: str | None,
    baudrate: int | None,
    options: DecoderOptions,
) -> tuple[str, Finding]:
    """The port that got furthest, and how far. What is not given is guessed."""
    deadline, over = time.monotonic() + seconds, threading.Event()

    def listen(port: str) -> Finding:
        with closing(Probe(port, protocol, baudrate, options)) as line:
            try:
                while line.step().stage != "frames":
                    if over.is_set() or time.monotonic() >= deadline:
                        return line.finding
            except PortError as error:
                return replace(line.finding, stage="closed", detail=str(error))
            over.set()
            return line.finding

    with ThreadPoolExecutor(len(ports)) as listeners:
        try:
            findings = list(zip(ports, listeners.map(listen, ports), strict=True))
        finally:
            over.set()  # also on Ctrl-C
    return max(findings, key=lambda found: _STAGES.index(found[1].stage))
