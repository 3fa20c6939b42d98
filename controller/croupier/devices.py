"""Joins the shoe and the camera to the table's inbox. Their callbacks only enqueue."""

import logging
import time
from collections.abc import Sequence

from croupier.messages import Device, Message
from croupier.settings import Settings
from croupier.settings.sections import KEYBOARD, CameraSection
from croupier.table.inbox import DeviceReport, Inbox, Signal
from croupier.table.pace import Pace
from croupier_core.games import GAMES
from croupier_core.inputs import CameraSees, ShoeSays
from croupier_core.state import Table
from croupier_drivers.frames import DecoderOptions, Frame, Noise
from croupier_drivers.link import LinkHealth, ShoeLink
from croupier_drivers.protocols import PROTOCOLS
from croupier_vision.camera import Camera, CameraHealth, Sight

log = logging.getLogger(__name__)
# At a wrong baud rate noise never stops, and must not fill the disk.
NOISE_EVERY_SECONDS = 10
SQUEEZE_REST_SECONDS = 0.5
WATCHING = Device("ok", "The camera is watching the table.")


class Shoe:
    def __init__(self, table: Settings, inbox: Inbox, last_frame: bytes) -> None:
        settings = table.shoe
        self._inbox = inbox
        self._pace = Pace() if table.checks_timing else None
        self._noise_at = float("-inf")
        protocol = PROTOCOLS[settings.protocol]
        self._decoder = protocol.decoder(
            DecoderOptions(last_frame, settings.code_table, settings.repeat_seconds)
        )
        self._link = None
        self._ok = Device("ok", "Scans come through the console.")
        if settings.port and settings.port != KEYBOARD:
            baudrate = settings.baudrate or protocol.baudrate
            self._link = ShoeLink(
                settings.port, baudrate, self._decoder, self._frame, self._health, self._noise
            )
            self._ok = Device("ok", f"{self._link.port} is open.")

    def start(self) -> None:
        if self._link:
            self._link.start()
        else:
            self._health(LinkHealth("ok"))

    def stop(self) -> None:
        if self._link:
            self._link.stop()

    def scanned(self, code: str) -> None:
        """A keyboard-mode scanner's code, from the signed-in console."""
        for found in self._decoder.feed(code.encode(errors="replace") + b"\r"):
            if isinstance(found, Frame):
                self._frame(found)
            else:
                self._noise(found)

    def _frame(self, frame: Frame) -> None:
        bunched = self._pace is not None and self._pace.is_bunched(frame.reports)
        self._inbox.signal(Signal("shoe", ShoeSays(frame.reports, bunched), frame.raw))

    def _health(self, health: LinkHealth) -> None:
        device = Device.faulty(health.state, health.fault) if health.fault else self._ok
        self._inbox.signal(DeviceReport("shoe", device))

    def _noise(self, noise: Noise) -> None:
        if time.monotonic() - self._noise_at >= NOISE_EVERY_SECONDS:
            self._noise_at = time.monotonic()
            log.warning("Shoe: line noise (%s). Check the cable if it goes on.", noise.reason)
            self._inbox.signal(Signal("shoe-noise", None, noise.raw))


class Eye:
    """The camera. As a transport it hears of each draw, after which the picture must change."""

    def __init__(self, settings: Settings, section: CameraSection, inbox: Inbox) -> None:
        self._inbox = inbox
        self._awaiting_sight: Device | None = None
        self._sighted = False
        rules = settings.rules()
        face_up = GAMES[rules.game].face_up(rules, 0)
        rest = {} if face_up else {"rest_seconds": SQUEEZE_REST_SECONDS}
        self.camera = Camera(
            section.device, settings.zones, self._sight, self._health,
            index_px=section.index_px, frame_px=section.frame_px, deck=section.deck,
            felt_file=settings.felt_path, **rest,
        )  # fmt: skip

    def send(self, live: Sequence[Message], stored: Sequence[Message]) -> None:
        if any('"type":"card_drawn"' in message.payload for message in stored):
            self.camera.expect_change()

    def follow(self, table: Table) -> None:
        self.camera.cards_out(bool(table.cards or table.waiting))

    def _health(self, health: CameraHealth) -> None:
        device = Device.faulty(health.state, health.fault) if health.fault else WATCHING
        if health.state == "down":
            self._sighted = False
        # It can verify nothing until it has seen what already lies on the felt.
        if health.state == "ok" and not self._sighted:
            self._awaiting_sight = device
        else:
            self._awaiting_sight = None
            self._inbox.signal(DeviceReport("camera", device))

    def _sight(self, sight: Sight) -> None:
        self._sighted = True
        self._inbox.signal(Signal("camera", CameraSees(sight.cards), picture=sight.picture))
        if self._awaiting_sight:
            self._inbox.signal(DeviceReport("camera", self._awaiting_sight))
            self._awaiting_sight = None
