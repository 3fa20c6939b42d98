"""Passes MQTT connections on to a broker, and on request loses or repeats what the table sends."""

import socket
import threading
from collections import defaultdict, deque
from contextlib import suppress
from typing import BinaryIO, Literal

from croupier_sim.network.brokers import Address
from croupier_sim.network.ports import HOST

Fault = Literal["drop", "duplicate"]
_PUBLISH, _QOS, _PUBACK = 0x30, 0x06, b"\x40\x02"


class Relay:
    def __init__(self, upstream: Address | None = None) -> None:
        """With no `upstream` yet, it is for an embedded broker, and the table is on that side."""
        self.upstream = upstream
        self._table_calls = upstream is not None
        self._server = socket.create_server((HOST, 0))
        self._server.settimeout(0.2)
        self.port: int = self._server.getsockname()[1]
        self._links: list[_Link] = []
        self._lock = threading.Lock()
        self._cut = self._closed = False
        threading.Thread(target=self._accept, name="sim-relay", daemon=True).start()

    def arm(self, fault: Fault, topic: str, count: int) -> None:
        """Applies to the next messages of this topic on each connection that is open now."""
        with self._lock:
            for link in self._links:
                link.faults[topic.encode()].extend([fault] * count)

    def cut(self) -> None:
        with self._lock:
            self._cut = True
            while self._links:
                self._links.pop().hang_up()

    def mend(self) -> None:
        self._cut = False

    def close(self) -> None:
        self._closed = True
        self.cut()

    def _accept(self) -> None:
        with self._server:
            while not self._closed:
                with suppress(OSError):
                    self._connect(self._server.accept()[0])

    def _connect(self, caller: socket.socket) -> None:
        with self._lock:
            if self.upstream and not self._cut:
                with suppress(OSError):
                    broker = socket.create_connection((self.upstream.host, self.upstream.port), 2)
                    self._links = [link for link in self._links if link.open]
                    ends = (caller, broker) if self._table_calls else (broker, caller)
                    self._links.append(_Link(*ends))
                    return
        caller.close()


class _Link:
    def __init__(self, table: socket.socket, other: socket.socket) -> None:
        self._table = table
        self.faults: dict[bytes, deque[Fault]] = defaultdict(deque)
        self.open = True
        self._sending = {table: threading.Lock(), other: threading.Lock()}
        for end in self._sending:
            end.settimeout(None)
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for ends in ((table, other), (other, table)):
            threading.Thread(target=self._pump, args=ends, name="sim-relay", daemon=True).start()

    def hang_up(self) -> None:
        self.open = False
        for end in self._sending:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _pump(self, source: socket.socket, sink: socket.socket) -> None:
        with source, source.makefile("rb") as stream:
            with suppress(OSError, EOFError):
                while True:
                    self._pass_on(*_read_packet(stream), source, sink)
            self.hang_up()

    def _pass_on(
        self, header: int, body: bytes, source: socket.socket, sink: socket.socket
    ) -> None:
        topic_end = 2 + int.from_bytes(body[:2])
        tables = source is self._table and header & 0xF0 == _PUBLISH
        faults = self.faults.get(body[2:topic_end]) if tables else None
        fault = faults.popleft() if faults else None
        packet_id = body[topic_end : topic_end + 2] if header & _QOS else b""
        if fault != "drop":
            self._send(sink, _packet(header, body))
        elif packet_id:  # the sender must believe that it was delivered
            self._send(source, _PUBACK + packet_id)
        if fault == "duplicate":  # at QoS 0, so that the sender gets one acknowledgement
            copy = body[:topic_end] + body[topic_end + len(packet_id) :]
            self._send(sink, _packet(header & ~_QOS, copy))

    def _send(self, end: socket.socket, data: bytes) -> None:
        with self._sending[end]:
            end.sendall(data)


def _read_packet(stream: BinaryIO) -> tuple[int, bytes]:
    header, length = _read(stream, 1)[0], 0
    for shift in range(0, 28, 7):
        digit = _read(stream, 1)[0]
        length |= (digit & 0x7F) << shift
        if digit < 0x80:
            break
    return header, _read(stream, length)


def _read(stream: BinaryIO, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data


def _packet(header: int, body: bytes) -> bytes:
    start, length = bytearray([header]), len(body)
    while length > 0x7F:
        start.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*start, length]) + body
