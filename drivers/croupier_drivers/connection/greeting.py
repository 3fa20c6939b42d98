"""Keeps a banner, a refusal or a farewell from being taken for cards."""

import re
import time

from croupier_core.phrases import phrase
from croupier_drivers.codes import CodeTable
from croupier_drivers.connection.base import Connection, PortError
from croupier_drivers.connection.server import HungUp
from croupier_drivers.prose import is_text, is_words

# Long enough for a slow network, and for a reader that restarts when its port is opened.
GREETING_SECONDS = 3.0
_SENTENCE_WORDS = 3
_LINE_BYTES_MAX = 1024
_TELNET_OFFERS = re.compile(rb"\A\xff[\xfb\xfd][\x00\x01\x03\x18\x2c](\xff[\xfb-\xfe][\x00-\x31])*")
_SIGN_IN = re.compile(rb"(login|user ?name|password) ?: *$", re.IGNORECASE)


class WithoutGreeting:
    """Drops one burst of words ahead of the shoe's bytes, and words just before a hang-up.

    Words at any other time may be a scanner's way to say that it could not read a card.
    """

    def __init__(self, connection: Connection, port: str, codes: CodeTable | None) -> None:
        self._connection = connection
        self._port = port
        self._codes = codes
        self._greeting_ends = time.monotonic() + GREETING_SECONDS
        self._undecided = b""
        self._last_words = b""
        self._is_late = False

    def read(self) -> bytes:
        if time.monotonic() < self._greeting_ends:
            return self._read_greeting()
        held, self._undecided = self._undecided, b""
        data = held or self._connection.read()
        if not self._may_be_farewell(data):
            return data
        try:
            return data + self._connection.read()
        except HungUp:
            raise HungUp(self._port, data) from None

    def close(self) -> None:
        self._connection.close()

    def _may_be_farewell(self, data: bytes) -> bool:
        is_sentence = data.endswith(b"\n") and b" " in data
        return is_sentence and all(is_words(line, self._codes) for line in data.splitlines())

    def _read_greeting(self) -> bytes:
        """Returns at the shoe's bytes or at a pause, so that a refusal never counts as a read."""
        while time.monotonic() < self._greeting_ends:
            try:
                received = self._connection.read()
            except HungUp:
                if data := self._sift(b""):
                    return data
                raise HungUp(self._port, self._last_words) from None
            if data := self._sift(received):
                return data
            if not received:
                if _SIGN_IN.search(self._last_words):
                    raise PortError(phrase("server-sign-in", port=self._port))
                if self._last_words:
                    self._greeting_ends, self._last_words = 0, b""
                self._is_late = True
                break
        return b""

    def _sift(self, received: bytes) -> bytes:
        """Everything from the first line that is not words. Nothing received ends a line too."""
        stream = _TELNET_OFFERS.sub(b"", self._undecided + received)
        lines, self._undecided = stream.splitlines(keepends=True), b""
        for number, line in enumerate(lines):
            unfinished = received and not line.endswith((b"\r", b"\n"))
            if unfinished and len(line) < _LINE_BYTES_MAX and is_text(line):
                self._undecided = line
            elif line.isspace():
                continue
            elif not unfinished and self._is_greeting(line, received):
                self._last_words, self._is_late = line, False
            else:
                self._greeting_ends = 0
                return b"".join(lines[number:])
        return b""

    def _is_greeting(self, line: bytes, received: bytes) -> bool:
        if self._codes is None:
            return is_words(line, None)
        # A server speaks at once. Anything later has to be a sentence.
        if self._is_late and len(line.split()) < _SENTENCE_WORDS:
            return False
        # A card's code may follow a banner that has no line end.
        ending = next(iter(received.splitlines(keepends=True)), b"")
        if line.endswith(ending) and self._codes.look_up(ending.decode("latin-1")):
            return False
        return is_words(line, self._codes)
