"""Barcode scanners and tag readers: one code a line, looked up in a code table."""

import math
import re

from croupier_core.cards import Card
from croupier_core.reports import CutCardOut, Drawn, Report, Unreadable
from croupier_drivers.codes import CODE_CHARS_MAX, Meaning
from croupier_drivers.frames import NOISE_RUN_BYTES, DecoderOptions, Frame, Noise, ShoeProtocol

_PADDING = b" \x02"  # Many tag readers open a line with STX.
_UNPRINTABLE = re.compile(rb"[^ -~]")


def code_in(raw: bytes) -> str | None:
    """The code on a line from this decoder, or None if the line is not plain text."""
    code = raw.strip(_PADDING)
    return None if _UNPRINTABLE.search(code) else code.decode()


class LinesDecoder:
    def __init__(self, options: DecoderOptions) -> None:
        self._options = options
        self.codes = options.code_table
        self._starts = {code[:1].encode() for code in self.codes.meanings}
        self._ends = {code[-1:].encode() for code in self.codes.meanings}
        self._pending = bytearray()
        self._last = b""
        self._last_at = -math.inf
        self._fragment = b""

    def feed(self, data: bytes) -> list[Frame | Noise]:
        found: list[Frame | Noise] = []
        pending = self._pending
        for byte in data:
            ended = byte in self._options.terminators
            if not ended:
                pending.append(byte)
            if ended or self._is_run_of_noise():
                found.extend(self._line(bytes(pending).strip(_PADDING)))
                pending.clear()
            elif len(pending) > 2 * CODE_CHARS_MAX:
                # What stays is longer than any code, so the line's end cannot pass for one.
                found.append(Noise(bytes(pending[:CODE_CHARS_MAX]), "line too long"))
                del pending[:CODE_CHARS_MAX]
        return found

    def _is_run_of_noise(self) -> bool:
        pending = self._pending
        too_long = len(pending) >= max(NOISE_RUN_BYTES, self.codes.longest + 2)
        return too_long and not 0x20 <= pending[-1] < 0x7F

    def _line(self, line: bytes) -> list[Frame | Noise]:
        if not line:
            return []
        reports = self._reports(line)
        if reports is None:
            return [Noise(line, "not a code")]
        return [] if self._is_repeat(line) else [Frame(line, reports)]

    def _is_repeat(self, line: bytes) -> bool:
        """A card that rests on the reader renews the wait with every read."""
        now = self._options.clock()
        repeat = line == self._last and now - self._last_at < self._options.repeat_seconds
        self._last, self._last_at = line, now
        return repeat

    def _look_up(self, code: bytes) -> Meaning | None:
        return None if _UNPRINTABLE.search(code) else self.codes.look_up(code.decode())

    def _reports(self, line: bytes) -> tuple[Report, ...] | None:
        """None for noise."""
        fragment, self._fragment = self._fragment, b""
        if meaning := self._look_up(line):
            return (_report(meaning),)
        if self._is_two_codes(line):
            return (Unreadable(), Unreadable())
        pieces = _UNPRINTABLE.split(line)
        if len(pieces) == 1:
            # A byte damaged into a line end cuts one card's code in two.
            if fragment and fragment != line and self._fits_a_code(len(fragment) + 1 + len(line)):
                return None
            self._fragment = line
            return (Unreadable(),)
        if meaning := self._code_after_noise(pieces):
            return (_report(meaning),)
        one_bad_byte = len(pieces) == 2 and (
            self._fits_a_code(len(line)) or self._fits_a_code(len(line) - 1)
        )
        if one_bad_byte or self._holds_a_code(pieces):
            return (Unreadable(),)
        # A burst of noise within a code leaves an end of it, and may hold a line end of its own.
        if line[:1].upper() in self._starts:
            self._fragment = line
            return (Unreadable(),)
        is_the_other_end = _UNPRINTABLE.search(fragment)
        return (Unreadable(),) if line[-1:].upper() in self._ends and not is_the_other_end else None

    def _fits_a_code(self, length: int) -> bool:
        return self.codes.shortest <= length <= self.codes.longest

    def _is_two_codes(self, line: bytes) -> bool:
        """The line end between two cards was lost or damaged."""
        size = self.codes.longest
        adjoining = len(line) in (2 * size, 2 * size + 1)
        return adjoining and all(map(self._look_up, (line[:size], line[-size:])))

    def _code_after_noise(self, pieces: list[bytes]) -> Meaning | None:
        # A shorter code could be the end of a damaged longer one.
        whole = len(pieces[-1]) >= self.codes.longest
        return self._look_up(pieces[-1]) if whole and not self._holds_a_code(pieces[:-1]) else None

    def _holds_a_code(self, pieces: list[bytes]) -> bool:
        size = self.codes.longest
        return any(self._look_up(piece[:size]) or self._look_up(piece[-size:]) for piece in pieces)


def _report(meaning: Meaning) -> Report:
    return Drawn(meaning) if isinstance(meaning, Card) else CutCardOut()


PROTOCOL = ShoeProtocol(
    name="lines",
    device="barcode scanner or RFID reader",
    baudrate=9600,
    decoder=LinesDecoder,
)
