"""Punto Banco as the simulators know it: a printed chart, sharing no code with the controller."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from croupier_core.cards import Card

_POINTS = dict(zip("A23456789TJQK", (1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0), strict=True))

# One row for each Banker total. Columns: Player's third card worth 0 to 9, then Player stood.
_BANKER_CHART = (
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDD-D D",
    "--DDDDDD-- D",
    "----DDDD-- D",
    "------DD-- -",
    "---------- -",
)
_PLAYER_STOOD = -1


def total(cards: Iterable[Card]) -> int:
    return sum(_POINTS[card[0]] for card in cards) % 10


def burn_count(first: Card) -> int:
    """How many cards follow the first one in a burn by value."""
    return _POINTS[first[0]] or 10


@dataclass(frozen=True, slots=True)
class Coup:
    """The cards dealt so far."""

    player: tuple[Card, ...] = ()
    banker: tuple[Card, ...] = ()

    @property
    def next_position(self) -> tuple[str, int] | None:
        """The hand and the index, from 0, of the next card. None when the coup is complete."""
        match len(self.player), len(self.banker):
            case (0, 0) | (1, 1):
                return "player", len(self.player)
            case (1, 0) | (2, 1):
                return "banker", len(self.banker)
            case 2, 2 if not self.natural:
                if total(self.player) < 6:
                    return "player", 2
                return self._banker_third(_PLAYER_STOOD)
            case 3, 2:
                return self._banker_third(_POINTS[self.player[2][0]])
        return None

    def _banker_third(self, column: int) -> tuple[str, int] | None:
        return ("banker", 2) if _BANKER_CHART[total(self.banker)][column] == "D" else None

    def with_card(self, card: Card, hand: str) -> "Coup":
        if hand == "player":
            return Coup((*self.player, card), self.banker)
        return Coup(self.player, (*self.banker, card))

    @property
    def draws(self) -> list[tuple[Card, str, int]]:
        """Each card with its hand and index, in the order of the deal."""
        hands = (("player", self.player), ("banker", self.banker))
        return [
            (cards[index], hand, index)
            for index in range(3)
            for hand, cards in hands
            if index < len(cards)
        ]

    @property
    def player_total(self) -> int:
        return total(self.player)

    @property
    def banker_total(self) -> int:
        return total(self.banker)

    @property
    def natural(self) -> bool:
        return any(len(hand) > 1 and total(hand[:2]) > 7 for hand in (self.player, self.banker))

    @property
    def winner(self) -> str:
        if self.player_total == self.banker_total:
            return "tie"
        return "banker" if self.banker_total > self.player_total else "player"

    @property
    def player_pair(self) -> bool:
        return _starts_with_pair(self.player)

    @property
    def banker_pair(self) -> bool:
        return _starts_with_pair(self.banker)


def _starts_with_pair(hand: Sequence[Card]) -> bool:
    return len(hand) > 1 and hand[0][0] == hand[1][0]


def play_coup(cards: Iterable[Card]) -> Coup:
    """Deals one coup, taking no more cards from an iterator than it needs."""
    source = iter(cards)
    coup = Coup()
    while position := coup.next_position:
        card = next(source, None)
        if card is None:
            raise ValueError(f"The coup needs another card for {position[0].title()}.")
        coup = coup.with_card(card, position[0])
    return coup
