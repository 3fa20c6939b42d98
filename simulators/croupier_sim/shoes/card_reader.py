"""What card readers share: they send each face as it passes, and know nothing of the game."""

from abc import abstractmethod

from croupier_core.cards import Card
from croupier_sim.shoes.base import Shoe, Write


def rank_number(card: Card) -> int:
    return "A23456789TJQK".index(card[0]) + 1


class CardReader(Shoe):
    def __init__(self, write: Write, **_: object) -> None:
        super().__init__(write)
        self._kept = False

    @abstractmethod
    def _message(self, card: Card, hand: str, index: int) -> bytes: ...

    @abstractmethod
    def _failed_read(self) -> bytes: ...

    def power_up(self) -> None:
        """Readers start silently."""

    def burn(self, card: Card, *, first: bool = False, left: int = 0) -> None:
        self._kept = False
        self._write(self._message(card, "player", 0))

    def draw(self, card: Card, hand: str, index: int) -> None:
        # A kept card passed the reader when it was overdrawn.
        if not self._kept:
            self._write(self._message(card, hand, index))
        self._kept = False

    def draw_unreadable(self, card: Card, hand: str, index: int) -> None:
        if not self._kept:
            self._write(self._failed_read())
        self._kept = False

    def end_coup(self) -> None:
        """Readers have no result button."""

    def abandon_coup(self) -> None:
        """Readers do not follow the coup."""

    def cut_card(self) -> None:
        """Most cut cards carry no code."""

    def overdraw(self, card: Card) -> None:
        self._write(self._message(card, "banker", 2))

    def keep_overdraw(self) -> None:
        self._kept = True

    def discard_overdraw(self) -> None:
        """The card is put aside without passing the reader again."""
