"""The Bee-Tek shoe's star lines: `*0D`, suit, rank, checksum, CR LF."""

import re

from croupier_core.cards import RANKS, Card
from croupier_core.reports import Drawn, Report, ShoeNotice, Unreadable
from croupier_drivers.frames import NOISE_RUN_BYTES, DecoderOptions, Frame, Noise, ShoeProtocol

_HEAD = b"*0D"
_MESSAGE = re.compile(rb"\*([ -~]{4})([0-9A-F]{2})")


def _checksum(body: bytes) -> bytes:
    return b"%02X" % (sum(body) & 0xFF)


def _tail(suit: int, rank: int) -> bytes:
    face = b"%d%X" % (suit, rank)
    return face + _checksum(_HEAD[1:] + face)


_CARDS_BY_TAIL = {
    _tail(suit_number, rank_number): Card(rank + suit)
    for suit_number, suit in enumerate("HDCS")
    for rank_number, rank in enumerate(RANKS, 1)
}
# A card message with one end damaged is still known by the other.
_PART_OF_A_CARD = re.compile(b"|".join([re.escape(_HEAD), *_CARDS_BY_TAIL]))


class BeeTekStarDecoder:
    def __init__(self, options: DecoderOptions) -> None:
        self._pending = b""

    def feed(self, data: bytes) -> list[Frame | Noise]:
        found: list[Frame | Noise] = []
        for byte in data:
            if byte in b"\r\n" and not self._pending:
                continue
            if byte in b"*" and self._pending:
                found.append(self._abandon())
            self._pending += bytes([byte])
            # The checksum ends a message, so that a damaged line end costs no card.
            message = _MESSAGE.fullmatch(self._pending)
            if message and _checksum(message[1]) == message[2]:
                found.append(Frame(self._pending, (_report(self._pending),)))
                self._pending = b""
            elif byte in b"\r\n" or len(self._pending) == NOISE_RUN_BYTES:
                found.append(self._abandon())
        return found

    def _abandon(self) -> Frame | Noise:
        raw, self._pending = self._pending, b""
        if _PART_OF_A_CARD.search(raw):
            return Frame(raw, (Unreadable(),))
        return Noise(raw, "bytes outside a message")


def _report(raw: bytes) -> Report:
    if raw.startswith(_HEAD) and (card := _CARDS_BY_TAIL.get(raw.removeprefix(_HEAD))):
        return Drawn(card)
    if raw[2:3] == b"D":
        return Unreadable()
    return ShoeNotice("unknown-message")


PROTOCOL = ShoeProtocol(
    name="bee-tek-star",
    device="Bee-Tek shoe, star lines",
    baudrate=9600,
    decoder=BeeTekStarDecoder,
)
