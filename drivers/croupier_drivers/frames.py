"""What a protocol declares, and what its decoder takes and gives."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from croupier_core.reports import Report, Unreadable
from croupier_drivers.codes import DEFAULT_PRESET, PRESETS, CodeTable

# Stray bytes are reported in runs of this length: at a wrong baud rate no frame ever ends them.
NOISE_RUN_BYTES = 32


@dataclass(frozen=True, slots=True)
class Frame:
    """One message from the shoe. `raw` can hold a concealed face."""

    raw: bytes
    reports: tuple[Report, ...]

    @property
    def is_valid(self) -> bool:
        """Garbage can pass for an unreadable card, so only other frames show a working line."""
        return Unreadable() not in self.reports


@dataclass(frozen=True, slots=True)
class Noise:
    """Bytes that are no message. `raw` can hold a concealed face; `reason` never does."""

    raw: bytes
    reason: str


class Decoder(Protocol):
    def feed(self, data: bytes) -> list[Frame | Noise]:
        """Takes any bytes in bounded memory, and gives the same however they are split."""


@dataclass(frozen=True, slots=True)
class DecoderOptions:
    """Each decoder takes what applies to it."""

    last_frame: bytes = b""
    """The last frame accepted before a restart, for shoes that repeat and number their frames."""

    codes: CodeTable | None = None
    """What a scanner's codes mean. None is the default preset."""

    repeat_seconds: float = 0.0
    """A scanner's code that comes again within this time is the same card. 0 keeps every read."""

    terminators: bytes = b"\r\n\t\x03"
    """Any one of these bytes ends a scanner's code."""

    clock: Callable[[], float] = time.monotonic

    @property
    def code_table(self) -> CodeTable:
        return self.codes or PRESETS[DEFAULT_PRESET]


@dataclass(frozen=True, slots=True, kw_only=True)
class ShoeProtocol:
    name: str
    """The value for `shoe.protocol`."""

    device: str
    """What speaks it, in a few words for the command line's help."""

    baudrate: int
    decoder: Callable[[DecoderOptions], Decoder]

    leads: bool = False
    """The shoe sends positions, the burn and the result itself."""

    card_mark: bytes | None = None
    """Only for speed, where messages look like sentences: a line that holds this is a frame."""
