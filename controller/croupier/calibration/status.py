"""What the page shows of learning."""

from dataclasses import dataclass
from typing import Literal

from croupier.calibration.lesson import Progress
from croupier_core.cards import DECK, Card
from croupier_vision.learning import Marks

Stage = Literal["unfit", "ready", "dealing", "studying", "learned", "unsaved", "failed"]

READY = (
    "If the camera leaves cards unread, teach it the house's deck. Stop the table, put a spare "
    "deck in the shoe, and clear the felt."
)
STUDYING = "Every card has been seen. Wait while the deck is learned and tested."
FEW_MISSING = 13
UNMATCHED_MAX = 3


@dataclass(frozen=True)
class Status:
    stage: Stage
    advice: str
    missing: tuple[Card, ...] | None = None  # None until learning starts
    drawn: int = 0
    matched: int = 0
    shoe: tuple[bool, str] | None = None  # whether it can be heard, and in words
    keyboard: bool = False
    scores: tuple[Marks, Marks] | None = None  # before and after
    refusal: str | None = None

    @property
    def busy(self) -> bool:
        return self.stage in ("dealing", "studying")


def next_step(progress: Progress) -> str:
    """What the dealer should do now."""
    if not progress.missing:
        return "That is every card. Stop dealing, and keep your hands out of the picture."
    if progress.withheld and progress.paused:
        return (
            "This shoe names its cards when the coup ends. Finish it, and press the result button."
        )
    if not progress.drawn and progress.landed:
        return "The camera sees cards, but the shoe has read none. Draw each one through the shoe."
    if not progress.drawn:
        return "Draw a card, lay it face up in the picture, and take your hand away."
    if progress.drawn > UNMATCHED_MAX and not progress.landed:
        return "The shoe reads cards, but the camera sees none. Lay them face up, in the picture."
    if progress.drawn > 2 * progress.matched + UNMATCHED_MAX and not progress.withheld:
        return "Many cards are in doubt. Deal on steadily, and lay each before you draw the next."
    if len(progress.missing) <= FEW_MISSING or progress.drawn >= len(DECK):
        return "Deal on, or put the missing cards through the shoe again."
    return "Deal on, one card at a time, face up. Sweep whenever you like."
