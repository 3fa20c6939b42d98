"""Captures of a serial line: the bytes themselves, or a terminal's log of them, as text or hex."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from charset_normalizer import from_bytes

from croupier_drivers.capture.logs import entries_in
from croupier_drivers.capture.readings import (
    Chunk,
    Reading,
    as_chunks,
    as_columns,
    as_hex,
    as_lines,
    tells_of_a_break,
)
from croupier_drivers.codes import CodeTable
from croupier_drivers.frames import DecoderOptions
from croupier_drivers.guess import count_valid_frames, guess_protocol
from croupier_drivers.prose import is_words

CAPTURE_BYTES_MAX = 16_000_000
# With no sample to guess from, the first encoding that fits is taken. Latin-1 fits anything.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "latin_1"]
# PuTTY starts its heading wherever the last session left off.
_PUTTY_HEADING = re.compile(rb"(?<=[^\r\n=~])(?=(?:=~)+= PuTTY)")


class BadCapture(ValueError):
    """One line that names the file and the cause."""


@dataclass(frozen=True, slots=True)
class Capture:
    """What the shoe sent, a line at a time, in stretches between which nobody was listening."""

    stretches: list[list[Chunk]]

    @property
    def data(self) -> bytes:
        return b"".join(line.data for stretch in self.stretches for line in stretch)


def read_capture(path: Path, protocol: str, options: DecoderOptions) -> Capture:
    try:
        with path.open("rb") as file:
            data = file.read(CAPTURE_BYTES_MAX + 1)
    except OSError as error:
        raise BadCapture(f"Cannot read {path}: {error.strerror}. Check the file name.") from None
    if len(data) > CAPTURE_BYTES_MAX:
        raise BadCapture(f"{path} is over 16 MB, too large for a capture. Split it.")
    if not data.strip():
        raise BadCapture(f"{path} is empty. Record a capture with `croupier listen --save`.")
    reading = _best_reading(data, protocol, options)
    if reading.mistake:
        raise BadCapture(f"{path}: {reading.mistake}. Write each byte as two digits, as 05 3A.")
    if options.codes is None and (guess := guess_protocol(reading.data)):
        options = guess.options
    return _without_words(reading, options.code_table)


def _best_reading(data: bytes, protocol: str, options: DecoderOptions) -> Reading:
    """A scanner's own text can look like hex, so the reading in which a shoe says most wins."""
    found = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    text = re.sub("[\0\ufeff]", "", str(found[0]))
    options = replace(options, repeat_seconds=0)
    entries = list(entries_in(text, options.code_table))
    arrows = [way for way in ("right", "left") if any(entry.way == way for entry in entries)]
    sides = [[e for e in entries if e.way in (way, "received")] for way in arrows or ["right"]]
    hexes = [as_hex(side) for side in sides]
    texts = [read(side) for side in sides for read in (as_lines, as_chunks)]
    as_is = Reading([Chunk(data)], encoding=found[0].encoding)
    is_log = sum(bool(entry.labels) for entry in entries) > 1

    def frames(reading: Reading) -> float:
        sample = reading.data
        count = count_valid_frames(sample, protocol, options)
        if not count and (guess := guess_protocol(sample)):
            count = count_valid_frames(sample, guess.protocol, guess.options)
        # A log's own bytes show some codes too, among them any that were sent to the shoe.
        return count / 3 if is_log and reading is as_is else count

    # Tabs end codes too, so as it is a sheet may show twice as many, with its row numbers.
    enough = max(frames(as_is) / 2, 2)
    columns = [column for side in sides for column in as_columns(side) if frames(column) >= enough]
    readings = [*hexes, *columns] if len(columns) == 1 else [*hexes, as_is, *texts]
    if frames(best := max(readings, key=frames)):
        return best
    unknown_codes = [each for each in (*hexes, *texts) if guess_protocol(each.data)]
    return next(iter(unknown_codes), hexes[0] if len(hexes[0].data) > len(data) / 16 else as_is)


def _without_words(reading: Reading, codes: CodeTable) -> Capture:
    """Leaves out the title or banner that opens each stretch."""
    stretches: list[list[Chunk]] = [[]]
    for line in _lines(reading):
        if not stretches[-1]:
            if not is_words(line.data, codes) and not _is_chinese_title(line, reading, codes):
                stretches[-1].append(line)
        elif tells_of_a_break(line.data.decode("latin-1")) and is_words(line.data, codes):
            stretches.append([])
        else:
            stretches[-1].append(line)
    return Capture([stretch for stretch in stretches if stretch])


def _is_chinese_title(line: Chunk, reading: Reading, codes: CodeTable) -> bool:
    text = line.data.decode(reading.encoding, "replace")
    return reading.encoding == "gb18030" and " " in text and is_words(text.encode(), codes)


def _lines(reading: Reading) -> Iterator[Chunk]:
    """Each has the time at which its last byte came."""
    line, at = bytearray(), None
    for chunk in reading.chunks:
        data = _PUTTY_HEADING.sub(b"\n", chunk.data)
        for piece in re.findall(rb"[^\r\n\x03]+[\r\n\x03]?|[\r\n\x03]", data):
            line += piece
            at = chunk.at
            if piece[-1] in b"\r\n\x03":
                yield Chunk(bytes(line), at)
                line.clear()
    if line:
        yield Chunk(bytes(line), at)
