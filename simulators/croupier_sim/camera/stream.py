"""Serves a felt the way a network camera does: MJPEG over HTTP."""

import contextlib
import socket
import socketserver
import threading
import time
from typing import Self

from croupier_sim.camera.felt import Felt
from croupier_sim.network.ports import free_port

RESPONSE = (
    b"HTTP/1.0 200 OK\r\n"
    b"Content-Type: multipart/x-mixed-replace; boundary=frame\r\n"
    b"Cache-Control: no-store\r\n\r\n"
    b"--frame\r\n"
)
PART = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n--frame\r\n"
VIEWER_TIMEOUT_SECONDS = 10


class SimCamera:
    """Streams on loopback to any number of viewers. Port 0 takes a free one at `start`."""

    def __init__(self, felt: Felt, port: int = 0, fps: float = 20) -> None:
        if not fps > 0:
            raise ValueError(f"A camera cannot run at {fps} frames a second. Use more than 0.")
        self.felt = felt
        self.port = port or free_port()
        self.fps = fps
        self._server: _Server | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/felt.mjpg"

    def start(self) -> None:
        self.plug()

    def stop(self) -> None:
        self.unplug()

    def plug(self) -> None:
        """Streams again, on the same port, after `unplug` or `stall`."""
        if self._server is None:
            self._server = _Server(self.felt, self.port, self.fps)
            threading.Thread(
                target=self._server.serve_forever, args=(0.1,), name="sim-camera", daemon=True
            ).start()
        self._server.stalled = False

    def unplug(self) -> None:
        """Drops every viewer and refuses new ones."""
        if server := self._server:
            self._server = None
            server.unplugged.set()
            server.shutdown()
            server.server_close()

    def stall(self) -> None:
        """Keeps its connections open, but sends no more frames."""
        if self._server:
            self._server.stalled = True

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class _Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, felt: Felt, port: int, fps: float) -> None:
        super().__init__(("127.0.0.1", port), socketserver.BaseRequestHandler)
        self.felt = felt
        self.fps = fps
        self.stalled = False
        self.unplugged = threading.Event()

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        with contextlib.suppress(OSError):  # A viewer may leave at any moment.
            request.settimeout(VIEWER_TIMEOUT_SECONDS)
            request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request.recv(65536)  # Every path gives the same stream.
            request.sendall(RESPONSE)
            self._stream(request)

    def _stream(self, viewer: socket.socket) -> None:
        while not self.unplugged.is_set():
            frame = int(time.monotonic() * self.fps)
            if not self.stalled:
                jpeg = self.felt.jpeg(frame)
                viewer.sendall(PART % (len(jpeg), jpeg))
            self.unplugged.wait((frame + 1) / self.fps - time.monotonic())
