"""One receive-only connection to a serial port or serial server, and why it failed."""

import errno
import os
import queue
import re
import select
import socket
import sys
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import urlsplit

import serial
import serial.rfc2217

from croupier_core.fault import Fault
from croupier_core.phrases import Phrase, phrase

READ_SECONDS = 0.25
CONNECT_SECONDS = 2.0

# A dead serial server is noticed after about five seconds, though the shoe may be silent for hours.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3}


class PortError(Fault):
    pass


class Connection(Protocol):
    def read(self) -> bytes:
        """Whatever has arrived, at once; nothing after `READ_SECONDS`. Raises `PortError`."""

    def close(self) -> None: ...


def without_login(port: str) -> str:
    """A serial server takes no password, and one written in its address must not be shown."""
    return re.sub(r"(?<=://).*@", "", port)


def check_port(port: str) -> None:
    """Raises ValueError unless `port` could name a device or a serial server."""
    if fault := _misnamed(without_login(port)):
        raise ValueError(fault.english("fault"))


def _misnamed(port: str) -> Phrase | None:
    if not port.strip() or not port.isprintable():
        return phrase("port-misnamed", port=repr(port))
    if not re.search(r"://|^(socket|rfc2217):|^[\w.-]+:\d+$", port, re.IGNORECASE):
        return None
    try:
        url = urlsplit(port)
        # The resolver encodes the name so, and fails on an empty or overlong label.
        host = (url.hostname or "").encode("idna")
        known = url.scheme in ("socket", "rfc2217")
        valid = all((known, host, url.port, url.path in ("", "/"), " " not in port))
    except ValueError:
        valid = False
    return None if valid else phrase("server-misnamed", port=repr(port))


def connect(port: str, baudrate: int) -> Connection:
    """Opens `port` as 8N1, keeping any bytes that are already waiting. Raises `PortError`."""
    port = without_login(port)
    if fault := _misnamed(port):
        raise PortError(fault)
    try:
        match urlsplit(port).scheme if "://" in port else None:
            case "socket":
                return _Socket(port)
            case "rfc2217":
                return _Rfc2217(port, baudrate)
            case _:
                return _Device(port, baudrate)
    except Exception as error:  # pyserial also raises termios.error, ValueError and OverflowError.
        raise PortError(_why_not_open(port, error)) from None


def _why_not_open(port: str, error: BaseException) -> Phrase:
    # pyserial wraps the error that says what happened, and on Windows only quotes it.
    cause = error.__context__ or error
    number = cause.args[0] if cause.args else None
    if isinstance(cause, socket.gaierror):
        return phrase("server-unknown", port=port)
    if isinstance(cause, ConnectionRefusedError):
        return phrase("server-refused", port=port)
    if isinstance(cause, TimeoutError) or number in (errno.EHOSTUNREACH, errno.ENETUNREACH):
        return phrase("server-silent", port=port)
    if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return phrase("port-missing", port=port)
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return phrase("port-busy", port=port)
    if isinstance(cause, PermissionError):
        return phrase("port-forbidden", port=port)
    if number in (errno.ENOTTY, errno.EISDIR):
        return phrase("port-not-serial", port=port)
    return phrase("port-failed", port=port, cause=str(error))


def _keep_alive(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEP_ALIVE.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _server_lost(port: str) -> PortError:
    return PortError(phrase("server-lost", port=port))


class _Socket:
    """pyserial's own `socket://` drops bytes on opening and closing, and has no keep-alive."""

    def __init__(self, port: str) -> None:
        self._port = port
        url = urlsplit(port)
        self._socket = socket.create_connection((url.hostname, url.port or 0), CONNECT_SECONDS)
        if self._socket.getsockname() == self._socket.getpeername():
            # Retrying a closed local port can, by chance, connect the socket to itself.
            self._socket.close()
            raise ConnectionRefusedError
        _keep_alive(self._socket)
        self._socket.settimeout(READ_SECONDS)

    def read(self) -> bytes:
        try:
            if data := self._socket.recv(4096):
                return data
        except OSError as error:
            # A failed keep-alive is a TimeoutError too, but has a number.
            if isinstance(error, TimeoutError) and error.errno is None:
                return b""
        raise _server_lost(self._port)

    def close(self) -> None:
        self._socket.close()


class _UnflushedSerial(serial.Serial):
    def _reset_input_buffer(self) -> None:
        """Opening calls this, and would throw away a card."""


class _Device:
    def __init__(self, port: str, baudrate: int) -> None:
        self._port = port
        self._serial = _UnflushedSerial(port, baudrate, timeout=READ_SECONDS, exclusive=True)
        if sys.platform == "linux":
            # USB adapters otherwise hold bytes for up to 16 ms. Not every port has the setting.
            with suppress(ValueError):
                self._serial.set_low_latency_mode(True)

    def read(self) -> bytes:
        try:
            # Waiting here lets a frame that arrives whole be taken in one read, not two.
            if os.name == "posix" and not select.select([self._serial], [], [], READ_SECONDS)[0]:
                return b""
            return self._serial.read(self._serial.in_waiting or 1)
        except OSError:
            raise PortError(phrase("port-unplugged", port=self._port)) from None

    def close(self) -> None:
        with suppress(OSError):
            self._serial.close()


class _UnflushedRfc2217(serial.rfc2217.Serial):
    def reset_input_buffer(self) -> None:
        """Opening calls this, and would throw away a card."""


class _Rfc2217:
    def __init__(self, port: str, baudrate: int) -> None:
        self._port = port
        client: Any = _UnflushedRfc2217(port, baudrate)
        _keep_alive(client._socket)
        self._serial = client

    def read(self) -> bytes:
        # pyserial's own read drops the bytes still queued when the server closes.
        alive = self._serial._thread.is_alive()
        try:
            byte: bytes | None = self._serial._read_buffer.get(timeout=READ_SECONDS)
        except queue.Empty:
            byte = b"" if alive else None
        if byte is None:
            raise _server_lost(self._port)
        return byte

    def close(self) -> None:
        self._serial.close()
