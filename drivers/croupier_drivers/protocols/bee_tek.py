"""The Bee-Tek shoe's bracket text: `[Game]<Card:4S>`, with no checksum and no known terminator."""

import math
import re

from croupier_core.cards import Card
from croupier_core.reports import Drawn, Report, ShoeNotice, Unreadable
from croupier_drivers.frames import NOISE_RUN_BYTES, DecoderOptions, Frame, Noise, ShoeProtocol

_FACE = rb"(?i:(?:10|[A2-9TJQK])[SHDC])"
_MESSAGE = re.compile(rb"(?P<mode>\[[\w ]{1,30}\] ?)?<(?P<body>[ -;=?-~]{1,60})>\Z")
_CARD = re.compile(rb"Card:(%b)" % _FACE)
_FAILED_READ = re.compile(rb"Game|Alarm: ?E3\b.*|Alarm:.*Not Read.*", re.IGNORECASE)
_ALARM = re.compile(rb"Alarm: ?(E\d{1,3}\b)?.*")
_WARNING = re.compile(rb"W(0x[0-9A-Fa-f]{1,4})")

# A card message with one end damaged is still known by the other.
_HEAD = re.compile(rb"<Card:(.*)\Z", re.DOTALL)
_FACE_SO_FAR = re.compile(rb"(?i:1|10|[A2-9TJQK])?|%b>?" % _FACE)
_TAIL = re.compile(rb"(?::.?|Card.{0,2})%b>\Z" % _FACE, re.DOTALL)
_CUT_SHORT = re.compile(rb"<Ca(?!rds)")  # "Cards" is the end of a mode's name.

_MESSAGE_BYTES_MAX = 96
_SAME_CARD_SECONDS = 0.5


class BeeTekDecoder:
    def __init__(self, options: DecoderOptions) -> None:
        self._clock = options.clock
        self._pending = b""
        self._failures: set[bytes] = set()
        self._failed_at = -math.inf

    def feed(self, data: bytes) -> list[Frame | Noise]:
        found: list[Frame | Noise] = []
        for byte in data:
            if self._pending or byte not in b" \t\r\n":
                self._pending += bytes([byte])
                found.extend(self._scan())
        return found

    def _scan(self) -> list[Frame | Noise]:
        pending = self._pending
        head = _HEAD.search(pending)
        if head and not _FACE_SO_FAR.fullmatch(head[1]):
            # The byte that spoiled this message may be the first of the next.
            self._pending = pending[-1:] if pending[-1] in b"[<" else b""
            return [Frame(pending.removesuffix(self._pending), (Unreadable(),))]
        if pending.endswith(b">"):
            message = _MESSAGE.search(pending)
            if message and (reports := self._reports(message)) is not None:
                self._pending = b""
                return [*_skipped(pending[: message.start()]), Frame(message[0], reports)]
            if _TAIL.search(pending):
                self._pending = b""
                return [Frame(pending, (Unreadable(),))]
        if len(pending) >= NOISE_RUN_BYTES and not 0x20 <= pending[-1] < 0x7F:
            self._pending = b""
            return _skipped(pending)
        if len(pending) == 2 * _MESSAGE_BYTES_MAX:
            self._pending = pending[_MESSAGE_BYTES_MAX:]
            return _skipped(pending[:_MESSAGE_BYTES_MAX])
        return []

    def _reports(self, message: re.Match[bytes]) -> tuple[Report, ...] | None:
        """None if this only looks like a message."""
        body = message["body"]
        if card := _CARD.fullmatch(body):
            self._failures.clear()
            return (Drawn(Card(card[1].decode())),)
        if _FAILED_READ.fullmatch(body):
            return self._failed_read(message[0])
        if alarm := _ALARM.fullmatch(body):
            return (ShoeNotice("alarm", (alarm[1] or b"").decode()),)
        if warning := _WARNING.fullmatch(body):
            return (ShoeNotice("warning", warning[1].decode()),)
        if body.startswith(b"Card"):
            return (Unreadable(),)
        if message["mode"] and not _TAIL.search(message[0]):
            return (ShoeNotice("unknown-message"),)
        return None

    def _failed_read(self, raw: bytes) -> tuple[Report, ...]:
        """The shoe has several ways to say this. Different ones at once are about one card."""
        now = self._clock()
        recent = now - self._failed_at < _SAME_CARD_SECONDS
        if recent and self._failures and raw not in self._failures:
            self._failures.add(raw)
            return ()
        self._failures, self._failed_at = {raw}, now
        return (Unreadable(),)


def _skipped(raw: bytes) -> list[Frame | Noise]:
    if _CUT_SHORT.search(raw):
        return [Frame(raw, (Unreadable(),))]
    return [Noise(raw, "bytes outside a message")] if raw.strip() else []


PROTOCOL = ShoeProtocol(
    name="bee-tek",
    device="Bee-Tek shoe, bracket text",
    baudrate=9600,
    decoder=BeeTekDecoder,
    card_mark=b"<Card:",
)
