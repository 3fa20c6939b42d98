"""Where the broker is, and brokers that the rig runs in a process of their own."""

import os
import shutil
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from croupier_sim.network.ports import HOST, free_port
from croupier_sim.processes.children import CROUPIER, Child, Reaper

_START_SECONDS = 30


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    tls: bool = False
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: str | None = None

    @classmethod
    def parse(cls, url: str) -> Self:
        mistake = ValueError("A broker's URL looks like mqtt://host:1883 or mqtts://host:8883.")
        try:
            parts = urlsplit(url)
            port = parts.port
        except ValueError:
            raise mistake from None
        if parts.scheme not in ("mqtt", "mqtts") or not parts.hostname:
            raise mistake
        tls = parts.scheme == "mqtts"
        name, password = (part and unquote(part) for part in (parts.username, parts.password))
        return cls(parts.hostname, port or (8883 if tls else 1883), tls, name, password)

    @property
    def url(self) -> str:
        """Without the credentials."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'mqtts' if self.tls else 'mqtt'}://{host}:{self.port}"


class BrokerProcess:
    """Mosquitto, or Croupier's embedded broker by itself. It keeps its port, and nothing else."""

    def __init__(self, kind: str, folder: Path, reaper: Reaper) -> None:
        port = free_port()
        self.address = Address(HOST, port)
        self._log = folder / "broker.log"
        self._reaper = reaper
        self._child: Child | None = None
        if kind == "mosquitto":
            self._command = _mosquitto(folder, port)
        else:
            self._command = [*CROUPIER, "sim", "broker", "--port", str(port)]

    def start(self) -> None:
        child, self._child = self._child or Child(self._command, self._log, self._reaper), None
        child.wait_ready("broker", self._answers, _START_SECONDS)
        self._child = child

    def kill(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()

    def _answers(self) -> bool:
        with suppress(OSError), socket.create_connection((HOST, self.address.port), timeout=1):
            return True
        return False


def _mosquitto(folder: Path, port: int) -> list[str]:
    places = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/usr/local/sbin"])
    program = shutil.which("mosquitto", path=places)
    if program is None:
        raise ValueError("Mosquitto is not installed. Install it, or use the standalone broker.")
    configuration = folder / "mosquitto.conf"
    configuration.write_text(
        f"listener {port} {HOST}\nallow_anonymous true\nset_tcp_nodelay true\n"
    )
    return [program, "-c", str(configuration)]
