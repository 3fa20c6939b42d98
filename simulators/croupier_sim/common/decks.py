"""The designs of card that the simulated camera can show. `camera/faces.py` draws them.

Lengths are in units of which a card has 420 by 588.
"""

from dataclasses import dataclass, replace
from typing import Literal

WIDTH, HEIGHT = 420, 588


@dataclass(frozen=True)
class Pen:
    """How thick upright and level strokes are, as shares of a letter's height."""

    upright: float
    level: float
    serifs: bool = False


@dataclass(frozen=True, kw_only=True)
class Design:
    pattern: Literal["english", "jumbo", "french", "german", "studio"]
    ace_and_courts: str = "AJQK"
    numbers: tuple[str, ...] = ("2", "3", "4", "5", "6", "7", "8", "9", "10")
    letter_pen: Pen | None = None  # None is OpenCV's own font
    number_pen: Pen | None = None
    corners: Literal[2, 4] = 2
    rank_at: tuple[int, int]  # the middle of its top edge
    rank_size: tuple[int, int]
    ten_width: int
    gap: int  # between the rank and the suit below it
    suit_height: int
    diamond: float = 2.3  # At 2 its sides are straight, and above that hollow.
    stem: float = 1

    @property
    def index_length(self) -> float:
        """From the top of the rank to the foot of the suit. A studio card's is a convention."""
        if self.pattern == "studio":
            return 0.6 * HEIGHT
        return self.rank_size[1] + self.gap + self.suit_height

    def label(self, rank: str) -> str:
        if rank in "AJQK":
            return self.ace_and_courts["AJQK".index(rank)]
        return self.numbers["23456789T".index(rank)]


_ENGLISH = Design(
    pattern="english", rank_at=(54, 30), rank_size=(58, 76), ten_width=72, gap=13, suit_height=58
)
_GERMAN = Design(
    pattern="german", ace_and_courts="ABDK", corners=4,
    letter_pen=Pen(0.15, 0.11, serifs=True), number_pen=Pen(0.12, 0.11, serifs=True),
    rank_at=(46, 26), rank_size=(36, 50), ten_width=50, gap=9, suit_height=37, diamond=2.15,
)  # fmt: skip
_ROMAN, _PLAIN = Pen(0.17, 0.1, serifs=True), Pen(0.15, 0.13)

DECKS = {
    "english": _ENGLISH,
    "jumbo": Design(
        pattern="jumbo", letter_pen=Pen(0.14, 0.1, serifs=True), number_pen=Pen(0.15, 0.11),
        rank_at=(62, 24), rank_size=(84, 122), ten_width=96, gap=14, suit_height=86,
    ),
    "french": Design(
        pattern="french", ace_and_courts="1VDR", corners=4,
        letter_pen=Pen(0.19, 0.11, serifs=True), number_pen=Pen(0.15, 0.12),
        rank_at=(52, 30), rank_size=(40, 50), ten_width=58, gap=10, suit_height=33,
        diamond=2.8, stem=0.55,
    ),
    "german": _GERMAN,
    "studio": Design(
        pattern="studio", letter_pen=Pen(0.19, 0.14, serifs=True), number_pen=Pen(0.2, 0.18),
        rank_at=(91, 18), rank_size=(140, 182), ten_width=218, gap=0, suit_height=152, diamond=2,
    ),
    "dutch": replace(_GERMAN, ace_and_courts="ABVH"),
    "russian": replace(_ENGLISH, ace_and_courts="ТВДК", letter_pen=_ROMAN, number_pen=_PLAIN),
    # No letter stands for the rank that it resembles, so a guess is never right by luck.
    "greek": replace(_ENGLISH, ace_and_courts="ΩΔΣΘ", letter_pen=_PLAIN, number_pen=_PLAIN),
    "chinese": replace(
        _ENGLISH, ace_and_courts="一兵后王", numbers=tuple("二三四五六七八九十"),
        letter_pen=Pen(0.115, 0.1), number_pen=Pen(0.115, 0.1), rank_size=(72, 76),
    ),
}  # fmt: skip
