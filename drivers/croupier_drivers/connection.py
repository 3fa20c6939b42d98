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

READ_SECONDS = 0.25
CONNECT_SECONDS = 2.0

# A dead serial server is noticed after about five seconds, though the shoe may be silent for hours.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3}


class PortError(Exception):
    """One line that names the cause and the next step."""


class Connection(Protocol):
    def read(self) -> bytes:
        """Whatever has arrived, at once; nothing after `READ_SECONDS`. Raises `PortError`."""

    def close(self) -> None: ...


def check_port(port: str) -> None:
    """Raises ValueError unless `port` could name a device or a serial server."""
    if not port.strip() or not port.isprintable():
        raise ValueError(f"{port!r} is not a port. Run `croupier ports` to list them.")
    if not re.search(r"://|^(socket|rfc2217):|^[\w.-]+:\d+$", port, re.IGNORECASE):
        return
    try:
        url = urlsplit(port)
        # The resolver encodes the name so, and fails on an empty or overlong label.
        host = (url.hostname or "").encode("idna")
        known = url.scheme in ("socket", "rfc2217")
        valid = all((known, host, url.port, url.path in ("", "/"), " " not in port))
    except ValueError:
        valid = False
    if not valid:
        raise ValueError(
            f"{port!r} is not a serial server's address. "
            "Write socket://HOST:PORT or rfc2217://HOST:PORT."
        )


def connect(port: str, baudrate: int) -> Connection:
    """Opens `port` as 8N1, keeping any bytes that are already waiting. Raises `PortError`."""
    try:
        check_port(port)
    except ValueError as error:
        raise PortError(str(error)) from None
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


def _why_not_open(port: str, error: BaseException) -> str:
    # pyserial wraps the error that says what happened, and on Windows only quotes it.
    cause = error.__context__ or error
    number = cause.args[0] if cause.args else None
    if isinstance(cause, socket.gaierror):
        return f"The host of {port} was not found. Check its name."
    if isinstance(cause, ConnectionRefusedError):
        return f"{port} refused the connection. Check the serial server's power and port number."
    if isinstance(cause, TimeoutError) or number in (errno.EHOSTUNREACH, errno.ENETUNREACH):
        return f"{port} does not answer. Check the serial server's power, address and network."
    if number in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return f"{port} is missing. Plug the shoe in, or run `croupier ports` to find it."
    if number in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return f"{port} is busy. Close the other program that is using it."
    if isinstance(cause, PermissionError):
        return f"No permission to open {port}. Add this user to its group (usually dialout)."
    if number in (errno.ENOTTY, errno.EISDIR):
        return f"{port} is not a serial port. Run `croupier ports` to list them."
    return f"Cannot open {port}: {error}. Check the port and the baud rate."


def _keep_alive(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEP_ALIVE.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _server_lost(port: str) -> PortError:
    return PortError(
        f"The connection to {port} was lost. "
        "Check the serial server, and that no other program is connected to it."
    )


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
            raise PortError(
                f"{self._port} was unplugged. Check the cable and the adapter."
            ) from None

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
