"""Finds the pictures in an MJPEG stream."""

START = b"\xff\xd8\xff"
END = b"\xff\xd9"
START_OF_SCAN = 0xDA
JPEG_BYTES_MAX = 32 << 20


class JpegSplitter:
    """Gives the same JPEGs however the bytes are split.

    It follows the JPEGs' own markers, because cameras disagree about boundaries and often leave
    out lengths.
    """

    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        self._pending += data
        found: list[bytes] = []
        while (start := self._pending.find(START)) >= 0:
            del self._pending[:start]
            scan = self._find_scan()
            if scan is None or (end := self._pending.find(END, scan)) < 0:
                if len(self._pending) > JPEG_BYTES_MAX:
                    self._pending.clear()
                return found
            # A picture that was cut short runs into the next, and would decode as a blend of both.
            if (restart := self._pending.find(START, scan, end)) >= 0:
                del self._pending[:restart]
            else:
                found.append(bytes(self._pending[: end + len(END)]))
                del self._pending[: end + len(END)]
        del self._pending[: 1 - len(START)]
        return found

    def _find_scan(self) -> int | None:
        """Steps over the headers, which may hold a whole thumbnail with its own end marker."""
        at = 2
        while at + 4 <= len(self._pending):
            if self._pending[at] != 0xFF or self._pending[at + 1] == START_OF_SCAN:
                return at
            padding = self._pending[at + 1] == 0xFF
            at += 1 if padding else 2 + int.from_bytes(self._pending[at + 2 : at + 4])
        return None
