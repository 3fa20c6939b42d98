"""Playing cards and how baccarat counts them."""

from collections.abc import Iterable
from typing import Any, Self

RANKS = "A23456789TJQK"
SUITS = "SHDC"


class Card(str):
    """Rank then suit, such as `TH`. Also accepts `10h` and any letter case."""

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        code = text.strip().upper().replace("10", "T")
        if not (text.isascii() and len(code) == 2 and code[0] in RANKS and code[1] in SUITS):
            raise ValueError(
                f"{text[:20]!r} is not a card. Write a rank ({RANKS}) then a suit ({SUITS}), as TH."
            )
        return super().__new__(cls, code)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> dict[str, Any]:
        """Lets the service validate cards in commands without the core importing pydantic."""
        check = {"type": "no-info", "function": cls}
        return {"type": "function-after", "function": check, "schema": {"type": "str"}}

    @property
    def rank(self) -> str:
        return self[0]

    @property
    def suit(self) -> str:
        return self[1]

    @property
    def value(self) -> int:
        return _VALUES[self]


DECK = tuple(Card(rank + suit) for suit in SUITS for rank in RANKS)
# Ace 1, two to nine their pips, tens and courts 0.
_VALUES = {card: "A23456789".find(card.rank) + 1 for card in DECK}


def parse_cards(text: str) -> tuple[Card, ...]:
    """Cards separated by spaces or commas."""
    return tuple(Card(code) for code in text.replace(",", " ").split())


def total(cards: Iterable[Card]) -> int:
    return sum(map(_VALUES.__getitem__, cards)) % 10
