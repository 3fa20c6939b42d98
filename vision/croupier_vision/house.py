"""A house deck: labelled pictures of its indices, and the file that holds them.

The file keeps pictures and not weights, so that it serves every later model too.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from croupier_core.cards import DECK, RANKS, SUITS, Card
from croupier_vision.crops import Pixels, Pose, View
from croupier_vision.styles import Style

SUFFIX = ".deck"
FORMAT = 1
CUTTINGS_A_CARD = 4
FILE_BYTES_MAX = 5_000_000
_SIDES = {Style.CLASSIC: 64, Style.STUDIO: 80}  # whole JPEG blocks, with room to jitter in
_LEARN_AGAIN = "Learn the deck again with `croupier calibrate`, or take out `camera.deck`."


class BadDeck(Exception):
    """Its text names the cause and the next step."""


@dataclass(frozen=True, eq=False)
class Face:
    """One look at one face-up card, whether or not it can be read."""

    centre: tuple[float, float]
    index_px: float
    style: Style = Style.CLASSIC
    cuttings: tuple[Pixels, ...] = field(default=(), repr=False)  # its indices, clearest first
    # As far as the reader is sure. A deck in an unknown script still has its suits.
    rank: str | None = None
    suit: str | None = None

    @property
    def unit_px(self) -> float:
        return self.style.unit_px(self.index_px)


def cutting_view(style: Style) -> View:
    return replace(style.view, width=_SIDES[style], height=_SIDES[style])


def pose_in_cutting(style: Style) -> Pose:
    view = cutting_view(style)
    middle = Pose(complex(view.width - 1, view.height - 1) / 2, view.index_px * 1j)
    return middle.moved(-view.focus, 0j)


@dataclass(frozen=True, eq=False)
class HouseDeck:
    style: Style
    cuttings: Mapping[Card, Sequence[Pixels]] = field(repr=False)

    def to_bytes(self) -> bytes:
        """A zip file. Its picture has a column for each rank, and four rows for each suit."""
        rows = [
            np.hstack([self.cuttings[Card(rank + suit)][row] for rank in RANKS])
            for suit in SUITS
            for row in range(CUTTINGS_A_CARD)
        ]
        _, sheet = cv2.imencode(".jpg", np.vstack(rows), (cv2.IMWRITE_JPEG_QUALITY, 92))
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("deck.json", json.dumps({"format": FORMAT, "style": self.style.value}))
            archive.writestr("indices.jpg", sheet.tobytes())
        return content.getvalue()

    @staticmethod
    def load(path: Path) -> "HouseDeck":
        try:
            with path.open("rb") as file:
                return HouseDeck.from_bytes(file.read(FILE_BYTES_MAX), str(path))
        except OSError as error:
            raise BadDeck(f"{path} cannot be read: {error.strerror}. {_LEARN_AGAIN}") from None

    @staticmethod
    def from_bytes(content: bytes, name: str = "The file") -> "HouseDeck":
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                about = json.loads(archive.open("deck.json").read(FILE_BYTES_MAX))
                if about["format"] > FORMAT:
                    raise BadDeck(f"{name} was learned by a later Croupier. Upgrade this one.")
                style = Style(about["style"])
                jpeg = np.frombuffer(archive.open("indices.jpg").read(FILE_BYTES_MAX), np.uint8)
            side = _SIDES[style]
            sheet = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
            grid = np.array([np.hsplit(row, len(RANKS)) for row in np.vsplit(sheet, len(SUITS))])
            if grid.shape[2:] != (CUTTINGS_A_CARD * side, side, 3):
                raise ValueError
        except (
            *(zipfile.BadZipFile, zlib.error, cv2.error, EOFError),
            *(KeyError, TypeError, ValueError, RuntimeError),
        ):
            raise BadDeck(f"{name} is damaged, or is not a house deck. {_LEARN_AGAIN}") from None
        cuttings = grid.reshape(len(DECK), CUTTINGS_A_CARD, side, side, 3)
        return HouseDeck(style, dict(zip(DECK, map(list, cuttings), strict=True)))
