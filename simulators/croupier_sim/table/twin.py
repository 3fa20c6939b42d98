"""A second controller with the table's id, as when one table file is copied to another table."""

import json
import time
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.network.line import Line
from croupier_sim.network.ports import HOST, free_port
from croupier_sim.processes import disk
from croupier_sim.processes.children import Reaper
from croupier_sim.processes.controller import Controller

_ITS_OWN = ("journal", "staff", "web", "camera")


class Twin:
    """It has a journal and a shoe of its own, and nobody deals at it."""

    def __init__(
        self, options: Options, equipment: dict[str, Any], folder: Path, reaper: Reaper
    ) -> None:
        shared = {name: keys for name, keys in options.settings.items() if name not in _ITS_OWN}
        self._options = replace(options, settings=shared, line="socket", line_at=None)
        self._line = Line(self._options) if options.has_reader else None
        self._port = free_port()
        equipment = {**equipment, "web": {"listen": f"{HOST}:{self._port}"}}
        if self._line:
            equipment["shoe"] = {"port": self._line.outlet.port}
        folder.mkdir(exist_ok=True)
        self._controller = Controller(self._options, equipment, folder, reaper)
        self._journal = folder / f"{options.table_id}.db"
        self.journal_id = ""
        self.serving = False

    @property
    def running(self) -> bool:
        return self._controller.pid is not None

    @property
    def devices(self) -> dict[str, str]:
        """From its /healthz, as it may be silent on the broker."""
        connection = HTTPConnection(HOST, self._port, timeout=self._options.timeout)
        try:
            connection.request("GET", "/healthz")
            devices: dict[str, str] = json.load(connection.getresponse())["devices"]
            return devices
        finally:
            connection.close()

    def start(self) -> None:
        """Returns once it has either begun to serve, or found that the id is taken."""
        if self.running:
            raise ValueError("The twin is already running.")
        self._controller.start()
        self.journal_id = disk.journal_id(self._journal)
        deadline = time.monotonic() + self._options.timeout
        while (broker := self.devices.get("broker")) not in ("ok", "duplicate"):
            if time.monotonic() > deadline:
                raise Discrepancy(f"The twin's broker is {broker}:\n{self._controller.log[-2000:]}")
            time.sleep(0.05)
        self.serving = broker == "ok"

    def stop(self, *, kill: bool = False) -> None:
        self._controller.stop(kill=kill)
        self.serving = False

    def close(self) -> None:
        self.stop(kill=True)
        if self._line:
            self._line.outlet.close()
