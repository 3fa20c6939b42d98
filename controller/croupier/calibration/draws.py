"""The cards that a shoe says have left it, whatever its protocol."""

from collections import deque
from dataclasses import dataclass

from croupier_core.cards import Card
from croupier_core.reports import (
    Burned,
    Drawn,
    FaceGiven,
    OverdrawKept,
    Overdrawn,
    PoweredUp,
    Report,
    SequenceGap,
    ShoeFault,
    ShoeResult,
    Unheard,
    Unreadable,
)


@dataclass
class Draw:
    """From this moment, one more card may land on the felt."""

    at: float
    card: Card | None  # None labels nothing


class Draws:
    def __init__(self, limit: int) -> None:
        self.all: deque[Draw] = deque(maxlen=limit)
        self._coup: dict[tuple[str, int], Draw] = {}

    @property
    def withheld(self) -> bool:
        """Whether the shoe is keeping faces back until its coup ends."""
        return any(draw.card is None for draw in self._coup.values())

    @property
    def repeated(self) -> bool:
        """Whether the last two draws were read as the same card."""
        drawn = self.all
        return len(drawn) > 1 and drawn[-1].card is not None and drawn[-1].card == drawn[-2].card

    def hear(self, report: Report, now: float) -> None:
        match report:
            case Drawn(card, hand, index):
                self.all.append(draw := Draw(now, card))
                if hand is not None and index is not None:
                    if (hand, index) in self._coup:
                        self._coup.clear()
                    self._coup[hand, index] = draw
            case FaceGiven(card, hand, index) if drawn := self._coup.pop((hand, index), None):
                drawn.card = card if drawn.card in (None, card) else None
            case ShoeResult() | PoweredUp():
                self._coup.clear()
            case SequenceGap() | Unheard():
                # The faces that follow may be those of another coup.
                self._coup.clear()
                self.all.append(Draw(now, None))
            case Unreadable() | Burned() | Overdrawn() | OverdrawKept() | ShoeFault(pulled=True):
                # These seldom land face up, so a face that follows one is too likely another's.
                self.all.append(Draw(now, None))
