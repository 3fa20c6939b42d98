"""What passes between the controller and the recogniser process. Imports no OpenCV."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from croupier_core.cards import Card
from croupier_core.phrases import Phrase

Zone = tuple[float, float, float, float]  # left, top, right, bottom, as shares of the frame
Layout = dict[str, tuple[Card, ...]]


@dataclass(frozen=True)
class Sight:
    """The face-up cards surely lying in each zone, sorted, and the frame as a JPEG."""

    cards: Mapping[str, tuple[Card, ...]]
    picture: bytes = field(repr=False)


@dataclass(frozen=True)
class CameraHealth:
    state: Literal["ok", "down", "dark", "frozen", "moved"]
    fault: Phrase | None = None


@dataclass(frozen=True)
class Refusal:
    """The camera's latest refusal of the password. It outlives the process that met it."""

    fault: Phrase
    tries: int  # of the password, since the last picture
    retry_at: float  # monotonic


@dataclass(frozen=True)
class Setup:
    source: int | str = field(repr=False)  # it may hold a password
    zones: Mapping[str, Zone]
    rest_seconds: float
    index_px: tuple[float, float] | None
    frame_px: tuple[int, int] | None
    deck: Path | None
    felt_file: Path | None  # where the picture of the bare felt is kept between runs
    refusal: Refusal | None = None


# What the controller tells the recogniser after the setup, a byte at a time.
DRAWN, CARDS_OUT, NO_CARDS_OUT = b"!", b"+", b"-"


@dataclass(frozen=True)
class Pulse:
    """Shows that the recogniser is alive, and carries a recent frame if there is one."""

    picture: bytes | None
    refusal: Refusal | None


Message = Sight | CameraHealth | Pulse
