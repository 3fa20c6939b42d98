"""A real ser2net on loopback, run from the shipped file."""

import socket
from contextlib import suppress

import psutil

from croupier_sim.network.ports import free_port
from croupier_sim.processes.children import Child, Reaper
from tests.end_to_end.floor import HOST, install, until
from tests.programs import program

DEBIAN_BANNER = r"\r\nser2net port \p device \d [\B] (Debian GNU/Linux)\r\n\r\n"
ACCEPTERS = {"socket": "tcp", "rfc2217": "telnet(rfc2217),tcp", "telnet": "telnet,tcp"}


class Ser2net:
    """A context manager. `url` is the value for `shoe.port`."""

    def __init__(self, folder, device, mode, banner=DEBIAN_BANNER):
        self.port = free_port()
        self.url = f"{'rfc2217' if mode == 'rfc2217' else 'socket'}://{HOST}:{self.port}"
        changes = {
            "telnet(rfc2217),tcp,127.0.0.1,4001": f"{ACCEPTERS[mode]},{HOST},{self.port}",
            "/dev/ttyUSB0": device,
            "  options:\n": f"  options:\n    banner: '{banner}'\n",
        }
        file = install("ser2net.yaml", folder, changes)
        self._command = [program("ser2net"), "-n", "-u", "-c", file]
        self._log = folder / "ser2net.log"

    def __enter__(self):
        self._reaper = Reaper()
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._reaper.close()

    def start(self):
        self._child = Child(self._command, self._log, self._reaper)
        until(self._listens, "ser2net to listen")

    def kill(self):
        self._child.kill()

    def client(self):
        """Another program's connection, which has the port by the time that this returns."""
        client = socket.create_connection((HOST, self.port), timeout=20)
        heard = b""
        while b"Debian" not in heard:
            heard += client.recv(1024) or b"Debian, refused"
        assert b"refused" not in heard
        return client

    def _listens(self):
        # Connecting to find out would take the port.
        assert self._child.running, self._log.read_text()
        with suppress(psutil.Error):
            sockets = psutil.Process(self._child.pid).net_connections("tcp")
            return any(each.laddr.port == self.port for each in sockets)
