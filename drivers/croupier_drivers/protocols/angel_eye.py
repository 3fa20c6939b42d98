"""The Angel Eye shoe: `ENQ digit type payload ETX checksum`, each frame sent three times.

The digit advances with every event, so a frame equal to the last is a repeat, and a digit out of
turn means that events were lost.
"""

import re
from functools import reduce
from operator import xor

from croupier_core.cards import RANKS, Card
from croupier_core.reports import (
    Burned,
    CutCardOut,
    Drawn,
    FaceGiven,
    FaultsCleared,
    OverdrawDiscarded,
    OverdrawKept,
    Overdrawn,
    PoweredUp,
    Report,
    SequenceGap,
    ShoeFault,
    ShoeNotice,
    ShoeResult,
)
from croupier_drivers.frames import NOISE_RUN_BYTES, DecoderOptions, Frame, Noise, ShoeProtocol

_ENQ, _ETX = 0x05, 0x03
_FRAME = re.compile(rb"\x05(\d[^\x03]+\x03)([0-9A-F]{2})")

_SUITS = {1: "D", 2: "C", 3: "S", 4: "H"}
_FACES = {
    (number, place): Card(rank + suit)
    for number, suit in _SUITS.items()
    for place, rank in enumerate(RANKS, 1)
}
_HANDS = {0: "player", 1: "banker"}
_BURN, _FIRST_BURN, _COUNTED_BURN = 2, 4, 5
_WINNERS = {1: "player", 2: "tie", 4: "banker", 5: "banker", 7: None}
_FAULTS = {
    1: ShoeFault("unreadable", pulled=True),
    2: ShoeFault("overdraw"),
    3: ShoeFault("result-button"),
    4: ShoeFault("pushed-back", pulled=True),
    5: ShoeFault("reversed", pulled=True),
    6: ShoeFault("wrong-deck", pulled=True),
    7: ShoeFault("slow-draw", pulled=True),
}
_UNKNOWN = ShoeNotice("unknown-message")


class AngelEyeDecoder:
    def __init__(self, options: DecoderOptions) -> None:
        self._pending = bytearray()
        self._last = options.last_frame if _is_intact(options.last_frame) else b""

    def feed(self, data: bytes) -> list[Frame | Noise]:
        found: list[Frame | Noise] = []
        pending = self._pending
        for byte in data:
            # No byte inside a frame can be ENQ, so it always starts one.
            if byte == _ENQ and pending:
                found.append(self._abandon())
            pending.append(byte)
            if pending[0] == _ENQ and len(pending) > 3 and pending[-3] == _ETX:
                found.extend(self._finish())
            elif len(pending) == NOISE_RUN_BYTES:
                found.append(self._abandon())
        return found

    def _take(self) -> bytes:
        raw = bytes(self._pending)
        self._pending.clear()
        return raw

    def _abandon(self) -> Noise:
        raw = self._take()
        return Noise(raw, "unfinished frame" if raw[0] == _ENQ else "bytes outside a frame")

    def _finish(self) -> list[Frame | Noise]:
        raw = self._take()
        if raw == self._last:
            return []
        if not _is_intact(raw):
            return [Noise(raw, "bad checksum")]
        reports = _reports(chr(raw[2]), raw[3:-3])
        if self._last and not _follows(self._last, raw):
            reports = (SequenceGap(), *reports)
        self._last = raw
        return [Frame(raw, reports)]


def _is_intact(raw: bytes) -> bool:
    frame = _FRAME.fullmatch(raw)
    return frame is not None and reduce(xor, frame[1]) == int(frame[2], 16)


def _follows(last: bytes, raw: bytes) -> bool:
    if chr(raw[2]) == "S":
        return True
    before, digit = int(chr(last[1])), int(chr(raw[1]))
    # Recorded shoes go from 9 to 1; another implementation expects 0.
    return digit in (0, 1) if before == 9 else digit == before + 1


def _fields(byte: int) -> tuple[int, int]:
    """The two fields of `1 hhh llll`."""
    return byte >> 4 & 0x07, byte & 0x0F


def _reports(kind: str, payload: bytes) -> tuple[Report, ...]:
    match kind, *payload:
        case "D" | "I" | "R" | "d" | "i", int(position), int(face):
            return (_card_report(kind, position, _FACES.get(_fields(face))),)
        case ("P",):
            return ()
        case ("S",):
            return (PoweredUp(),)
        case "C", *_:
            return (CutCardOut(),)
        case "G", int(result) if (winner := _fields(result)[0]) in _WINNERS:
            return (ShoeResult(_WINNERS[winner], bool(result & 1), bool(result & 2)),)
        case "E", int(error):
            code = error & 0x3F
            unknown = ShoeFault("error", str(code), pulled=True)
            return (_FAULTS.get(code, unknown),)
        case "e", _:
            return (FaultsCleared(),)
        case "L", int(lock):
            return (ShoeNotice("locked" if lock & 1 else "unlocked"),)
        case "M", *_:
            return (ShoeNotice("setting-changed"),)
    return (_UNKNOWN,)


def _card_report(kind: str, position: int, card: Card | None) -> Report:
    place, number = _fields(position)
    in_hand = place in _HANDS and 1 <= number <= 3
    match kind:
        case "D" if in_hand:
            return Drawn(card, _HANDS[place], number - 1)
        case "D" if place in (_BURN, _FIRST_BURN, _COUNTED_BURN):
            left = number if place == _COUNTED_BURN else None
            return Burned(card, first=place == _FIRST_BURN, left=left)
        case "I" if in_hand and card:
            return FaceGiven(card, _HANDS[place], number - 1)
        case "R":
            return OverdrawKept(card)
        case "d":
            return Overdrawn(card)
        case "i":
            return OverdrawDiscarded(card)
    return _UNKNOWN


PROTOCOL = ShoeProtocol(
    name="angel-eye",
    device="Angel Eye shoe",
    baudrate=4800,
    decoder=AngelEyeDecoder,
    leads=True,
)
