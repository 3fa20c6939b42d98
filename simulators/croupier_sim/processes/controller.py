"""The real controller, run as `croupier run` in a child process."""

import json
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.processes.children import CROUPIER, Child, Reaper


class Controller:
    def __init__(
        self, options: Options, equipment: dict[str, Any], folder: Path, reaper: Reaper
    ) -> None:
        self._options = options
        self._equipment = equipment
        self._reaper = reaper
        self._ready_file = folder / "ready.json"
        self._log_file = folder / "controller.log"
        self._child: Child | None = None
        self.table_file = folder / "table.toml"
        self.addresses: dict[str, str] = {}
        self._write_table_file()

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    @property
    def log(self) -> str:
        return self._log_file.read_text(errors="replace") if self._log_file.exists() else ""

    def start(self) -> None:
        if self._child:
            raise ValueError("The controller is already running.")
        self._ready_file.unlink(missing_ok=True)
        command = [*CROUPIER, "run", str(self.table_file), "--ready-file", str(self._ready_file)]
        child = Child(command, self._log_file, self._reaper)
        child.wait_ready("controller", self._ready_file.exists, self._options.timeout)
        self._child = child
        addresses = json.loads(self._ready_file.read_text())
        first, self.addresses = not self.addresses, addresses
        if first:
            self._keep_ports()

    def stop(self, *, kill: bool = False) -> None:
        child, self._child = self._child, None
        if child and kill:
            child.kill()
        elif child:
            child.stop()

    def check(self) -> None:
        child = self._child
        if child and not child.running:
            raise Discrepancy(f"The controller stopped by itself:\n{self.log[-2000:]}")

    def add_staff(self, name: str, role: str, pin: str) -> None:
        try:
            self._run("staff", "add", "--role", role, "--", self.table_file, name, CROUPIER_PIN=pin)
        except ValueError as error:
            # A folder that is used again has its staff already.
            if "already on the staff" not in str(error):
                raise

    def back_up(self, backup: Path) -> None:
        self._run("journal", "backup", self.table_file, backup)

    def restore(self, backup: Path) -> None:
        self._run("journal", "restore", "--replace", backup, self.table_file)

    def _run(self, *arguments: str | Path, **variables: str) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            log = Path(scratch, "command.log")
            if Child([*CROUPIER, *map(str, arguments)], log, self._reaper, **variables).finish():
                raise ValueError(log.read_text(errors="replace").strip())

    def _keep_ports(self) -> None:
        """So that browsers and subscribers find a restarted controller where it was."""
        if "embedded_port" in self._equipment["mqtt"]:
            self._equipment["mqtt"]["embedded_port"] = urlsplit(self.addresses["mqtt"]).port
        if "console" in self.addresses:
            port = urlsplit(self.addresses["console"]).port
            self._equipment["web"]["listen"] = f"127.0.0.1:{port}"
        self._write_table_file()

    def _write_table_file(self) -> None:
        self.table_file.write_text(self._options.table_file(self._equipment), encoding="utf-8")
