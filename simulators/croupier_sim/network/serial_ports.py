"""Where a simulated shoe's bytes go: a loopback serial server or a pseudo-terminal.

As on a real line, bytes written while nobody listens are lost.
"""

import os
import select
import socket
import tempfile
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Self

from croupier_sim.network.ports import free_port

_BITS_PER_BYTE = 10  # 8N1, with the start bit.
_POLL_SECONDS = 0.005
_STALL_SECONDS = 5.0  # A host that reads nothing for this long loses the bytes.


class SimPort(ABC):
    """With a `baudrate`, `write` takes as long as the line would. Safe to share among threads."""

    port: str
    """The value for `shoe.port`."""

    def __init__(self, baudrate: int | None) -> None:
        self._byte_seconds = _BITS_PER_BYTE / baudrate if baudrate else 0.0
        self._lock = threading.RLock()
        self._received = False
        self._plugged = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def connected(self) -> bool:
        with self._lock:
            return self._plugged and self._poll()

    @property
    def host_transmitted(self) -> bool:
        """Whether the host has ever sent a byte."""
        with self._lock:
            if self._plugged:
                self._poll()
            return self._received

    def wait_connected(self, timeout: float = 10.0) -> bool:
        """False if no host has the port open within `timeout` seconds."""
        deadline = time.monotonic() + timeout
        while not self.connected:
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def write(self, data: bytes, *, at_once: bool = False) -> None:
        if at_once or not self._byte_seconds:
            self._send_if_connected(data)
            return
        start = time.monotonic()
        for sent, byte in enumerate(data, 1):
            time.sleep(max(0.0, start + sent * self._byte_seconds - time.monotonic()))
            self._send_if_connected(bytes([byte]))

    def plug(self) -> None:
        """Comes back at the same `port`."""
        with self._lock:
            if not self._plugged:
                self._open()
                self._plugged = True

    def unplug(self) -> None:
        with self._lock:
            if self._plugged:
                self._poll()
                self._plugged = False
                self._shut()

    def close(self) -> None:
        self.unplug()

    def _send_if_connected(self, data: bytes) -> None:
        with self._lock, suppress(OSError):
            if self.connected:
                self._send(data)

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _shut(self) -> None: ...

    @abstractmethod
    def _poll(self) -> bool:
        """Takes in what the host has done since last time; True if it is listening now."""

    @abstractmethod
    def _send(self, data: bytes) -> None: ...


class SerialServer(SimPort):
    """A raw TCP serial server on loopback. It serves one host and hangs up on any other."""

    def __init__(self, tcp_port: int = 0, *, baudrate: int | None = None) -> None:
        super().__init__(baudrate)
        self._tcp_port = tcp_port or free_port()
        self._host: socket.socket | None = None
        self.plug()
        self.port = f"socket://127.0.0.1:{self._tcp_port}"

    def _open(self) -> None:
        self._server = socket.create_server(("127.0.0.1", self._tcp_port))
        self._server.setblocking(False)

    def _shut(self) -> None:
        self._server.close()
        self._hang_up()

    def _hang_up(self) -> None:
        if self._host:
            self._host.close()
            self._host = None

    def _poll(self) -> bool:
        self._hear_host()
        while True:
            try:
                caller, _ = self._server.accept()
            except (BlockingIOError, ConnectionAbortedError):
                return self._host is not None
            if self._host:
                caller.close()
            else:
                caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._host = caller
                self._hear_host()

    def _hear_host(self) -> None:
        if self._host is None:
            return
        self._host.setblocking(False)
        try:
            while self._host.recv(4096):
                self._received = True
        except BlockingIOError:
            return
        except OSError:
            pass
        self._hang_up()

    def _send(self, data: bytes) -> None:
        if self._host:
            self._host.settimeout(_STALL_SECONDS)
            self._host.sendall(data)


class PseudoTerminal(SimPort):
    """A raw pseudo-terminal behind a symbolic link, which stays the same as by-id names do."""

    def __init__(self, link: Path | None = None, *, baudrate: int | None = None) -> None:
        super().__init__(baudrate)
        self._folder = None if link else tempfile.TemporaryDirectory(prefix="croupier-shoe-")
        self._link = Path(self._folder.name, "shoe") if self._folder else Path(link or "")
        self.port = str(self._link)
        self.plug()

    def close(self) -> None:
        super().close()
        if self._folder:
            self._folder.cleanup()

    def _open(self) -> None:
        import tty  # Windows has none.

        if self._link.is_symlink():
            self._link.unlink()
        self._master, slave = os.openpty()
        try:
            tty.setraw(slave)
            os.set_blocking(self._master, False)
            self._link.symlink_to(os.ttyname(slave))
        except OSError:
            os.close(self._master)
            raise
        finally:
            os.close(slave)

    def _shut(self) -> None:
        self._link.unlink(missing_ok=True)
        os.close(self._master)

    def _poll(self) -> bool:
        try:
            while os.read(self._master, 4096):
                self._received = True
        except BlockingIOError:
            return True
        except OSError:
            pass  # EIO: nobody has the other end open.
        return False

    def _send(self, data: bytes) -> None:
        writable = select.poll()
        writable.register(self._master, select.POLLOUT)
        while data and writable.poll(_STALL_SECONDS * 1000):
            data = data[os.write(self._master, data) :]
