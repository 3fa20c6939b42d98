"""The cards inside a simulated shoe."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator

from croupier_core.cards import Card

_DECK = [Card(rank + suit) for rank in "A23456789TJQK" for suit in "CDHS"]


class Stack:
    """Shuffled decks with a cut card `cut_depth` cards from the back. Iterating draws."""

    def __init__(self, seed: int | str, decks: int = 8, cut_depth: int = 14) -> None:
        self._cards = _DECK * decks
        random.Random(seed).shuffle(self._cards)
        self._cut_depth = cut_depth
        self._stacked = 0

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[Card]:
        while self._cards:
            yield self.draw()

    @property
    def cards(self) -> list[Card]:
        return list(self._cards)

    @property
    def at_cut_card(self) -> bool:
        """The cut card comes out before the next card."""
        return len(self._cards) == self._cut_depth

    @property
    def past_cut_card(self) -> bool:
        """A card from behind the cut card has been drawn."""
        return len(self._cards) < self._cut_depth

    def draw(self) -> Card:
        if not self._cards:
            raise ValueError("The shoe is empty.")
        self._stacked = max(0, self._stacked - 1)
        return self._cards.pop(0)

    def cut_short(self) -> None:
        """Moves the cut card to the front, unless it is out."""
        self._cut_depth = max(self._cut_depth, len(self._cards))

    def bury(self, cards: Iterable[Card]) -> None:
        """Moves these cards to the back, out of the way of a burn."""
        for card in cards:
            if card in self._cards:
                self._cards.remove(card)
                self._cards.append(card)

    def stack(self, cards: Iterable[Card]) -> None:
        """Moves these cards to the front, behind any stacked before. The decks stay whole."""
        wanted = list(cards)
        front, rest = self._cards[: self._stacked], self._cards[self._stacked :]
        if lacking := Counter(wanted) - Counter(rest):
            raise ValueError(f"The shoe has too few of {', '.join(lacking)} left.")
        for card in wanted:
            rest.remove(card)
        self._cards = front + wanted + rest
        self._stacked += len(wanted)
