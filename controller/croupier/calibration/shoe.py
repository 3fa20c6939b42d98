"""The table's shoe, while a deck is being learned. What it says goes nowhere else."""

import threading
import time

from croupier.errors import UserError
from croupier.settings.sections import KEYBOARD, ShoeSection
from croupier_core.reports import Report, Unheard
from croupier_drivers.frames import DecoderOptions, Frame
from croupier_drivers.link import LinkHealth, ShoeLink
from croupier_drivers.protocols import PROTOCOLS

Heard = tuple[tuple[Report, ...], float]  # and when


def why_unfit(settings: ShoeSection) -> str | None:
    if settings.protocol in PROTOCOLS:
        return None
    return (
        "Learning needs a shoe or a scanner that reads cards, and this table has none. "
        "Learn the deck at a table that has one, copy its file here, and name it in camera.deck."
    )


class Shoe:
    def __init__(self, settings: ShoeSection) -> None:
        if refusal := why_unfit(settings):
            raise UserError(refusal)
        protocol = PROTOCOLS[settings.protocol]
        options = DecoderOptions(codes=settings.code_table, repeat_seconds=settings.repeat_seconds)
        self._decoder = protocol.decoder(options)
        self._heard: list[Heard] = []
        self._turn = threading.RLock()
        self._link = None
        self.is_keyboard = settings.port == KEYBOARD
        self.state = (True, "Scans come through this page.")  # whether it can be heard, in words
        if settings.port and not self.is_keyboard:
            baudrate = settings.baudrate or protocol.baudrate
            self._link = ShoeLink(
                settings.port, baudrate, self._decoder, self._frame, self._health, lambda _: None
            )
            self._port = self._link.port
            self.state = (False, f"Opening {self._port}.")

    def start(self) -> None:
        if self._link:
            self._link.start()

    def close(self) -> None:
        if self._link:
            self._link.stop()

    def take(self) -> list[Heard]:
        with self._turn:
            heard, self._heard = self._heard, []
        return heard

    def scanned(self, code: bytes) -> None:
        with self._turn:
            for found in self._decoder.feed(code + b"\r"):
                if isinstance(found, Frame):
                    self._frame(found)

    def _frame(self, frame: Frame) -> None:
        self._hear(frame.reports)

    def _health(self, health: LinkHealth) -> None:
        was_open = self.state[0]
        if health.fault is None:
            self.state = (True, f"{self._port} is open.")
            return
        self.state = (False, health.fault.english("fault"))
        if was_open:
            self._hear((Unheard(),))

    def _hear(self, reports: tuple[Report, ...]) -> None:
        with self._turn:
            self._heard.append((reports, time.monotonic()))
