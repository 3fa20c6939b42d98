"""Keeps a shoe connected and turns its bytes into frames, on a thread of its own."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from croupier_core.phrases import Phrase, phrase
from croupier_drivers.connection import Connection, PortError, check_port, connect, without_login
from croupier_drivers.frames import NOISE_RUN_BYTES, Decoder, Frame, Noise
from croupier_drivers.protocols.lines import LinesDecoder

__all__ = ["LinkHealth", "ShoeLink", "check_port"]

RETRY_SECONDS = 0.25
_STOP_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class LinkHealth:
    state: Literal["ok", "down", "garbled"]
    fault: Phrase | None = None


OK = LinkHealth("ok")


class ShoeLink:
    """Never transmits. The callbacks run on the link's thread, so they should only enqueue."""

    def __init__(
        self,
        port: str,
        baudrate: int,
        decoder: Decoder,
        on_frame: Callable[[Frame], None],
        on_health: Callable[[LinkHealth], None],
        on_noise: Callable[[Noise], None],
    ) -> None:
        self.port = without_login(port)
        self._baudrate = baudrate
        self._decoder = decoder
        self._codes = decoder.codes if isinstance(decoder, LinesDecoder) else None
        self._on_frame = on_frame
        self._on_health = on_health
        self._on_noise = on_noise
        self._health: LinkHealth | None = None
        self._noise_bytes = 0
        self._turned_away = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="shoe-link", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(_STOP_SECONDS)

    def _run(self) -> None:
        try:
            while not self._stopping.is_set():
                try:
                    with closing(connect(self.port, self._baudrate, self._codes)) as connection:
                        self._listen(connection)
                except PortError as error:
                    self._report(LinkHealth("down", error.phrase))
                    self._stopping.wait(RETRY_SECONDS)
        finally:
            # After an unexpected exception, a deaf link must not go on looking healthy.
            self._report(LinkHealth("down", phrase("driver-failed")))

    def _listen(self, connection: Connection) -> None:
        self._noise_bytes = 0
        # A serial server that already has a client accepts and hangs up. After one such
        # connection, the next must last a read to count, or health would flap on every retry.
        if not self._turned_away:
            self._report(OK)
        self._turned_away = True
        data = connection.read()
        self._turned_away = False
        self._report(OK)
        while True:
            for found in self._decoder.feed(data):
                self._deliver(found)
            if self._stopping.is_set():
                return
            data = connection.read()

    def _deliver(self, found: Frame | Noise) -> None:
        if isinstance(found, Frame):
            if found.is_valid:
                self._noise_bytes = 0
                self._report(OK)
            self._on_frame(found)
            return
        self._on_noise(found)
        self._noise_bytes += len(found.raw)
        if self._noise_bytes >= NOISE_RUN_BYTES and self._health == OK:
            self._report(LinkHealth("garbled", self._why_garbled()))

    def _why_garbled(self) -> Phrase:
        # A raw serial server keeps its own line settings.
        raw_server = self.port.lower().startswith("socket://")
        # As text, so that it is shown as the table file has it and not as 9,600.
        return phrase(
            "server-garbled" if raw_server else "port-garbled",
            bytes=self._noise_bytes,
            baudrate=str(self._baudrate),
        )

    def _report(self, health: LinkHealth) -> None:
        if health != self._health and not self._stopping.is_set():
            self._health = health
            self._on_health(health)
