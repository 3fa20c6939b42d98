"""Every card that has left the shoe, in shoe order. Each has a number for life, and one place."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from croupier_core.cards import Card

CARDS_MAX = 5000  # a dozen shoes; it bounds a table that never starts a new one

# sighted: the camera saw its hand turned, but nothing has yet given a face to check that against.
Facing = Literal["down", "sighted", "up"]
# The first coup whose bets could have been made knowing something.
Moment = int


@dataclass(frozen=True)
class Place:
    kind: Literal["in-shoe", "waiting", "burned", "hand", "kept", "surplus", "discarded"]
    coup: int = 0
    hand: str = ""


IN_SHOE = Place("in-shoe")  # not drawn yet, but the room has seen it
WAITING = Place("waiting")  # drawn, but the table cannot take it yet
BURNED = Place("burned")
KEPT = Place("kept")  # it opens the next coup
SURPLUS = Place("surplus")  # its fate is undecided
DISCARDED = Place("discarded")


def in_hand(coup: int, hand: str) -> Place:
    return Place("hand", coup, hand)


@dataclass(frozen=True)
class Claim:
    """Where an Angel Eye says that a card goes. A `deal` is a coup as that device counts them."""

    deal: int
    to: str  # a hand, "first-burn", "burn" or "overdraw"
    index: int | None = None  # in the hand, or how many are still to be burned


@dataclass(frozen=True)
class Loan:
    """Where a correction took a card from, so that another can give it back."""

    place: Place
    facing: Facing


@dataclass(frozen=True)
class ShoeCard:
    id: int
    of_shoe: int
    place: Place
    shoe: Card | None = None
    person: Card | None = None
    keyed: bool = False  # that person was the dealer, not a supervisor
    heard: bool = False  # the shoe reported its draw
    claim: Claim | None = None
    facing: Facing = "down"
    seen: Moment | None = None
    loan: Loan | None = None

    @property
    def hand(self) -> str:
        return self.place.hand

    @property
    def face(self) -> Card | None:
        return self.person or self.shoe

    @property
    def exposed(self) -> bool:
        return self.facing != "down"

    @property
    def shown(self) -> Card | None:
        """The face, if it may be published."""
        return (self.person or self.shoe) if self.facing == "up" else None

    @property
    def overruled(self) -> bool:
        return bool(self.person and self.shoe and self.person != self.shoe)

    def known_to(self, coup: int) -> bool:
        """Whether a bet on that coup could have been made knowing this card."""
        return self.seen is not None and self.seen <= coup


Cards = tuple[ShoeCard, ...]


@dataclass(frozen=True)
class Ledger:
    cards: Cards = ()
    numbered: int = 0
    shoe: int = 0  # cards of earlier shoes stay for as long as their coups can be corrected

    def find(self, card: int | None) -> ShoeCard | None:
        return next((each for each in reversed(self.cards) if each.id == card), None)

    def __getitem__(self, card: int) -> ShoeCard:
        return self.cards[self.turn(card)]

    def after(self, card: ShoeCard) -> Cards:
        return self.cards[self.turn(card.id) + 1 :]

    def before(self, card: ShoeCard) -> Cards:
        return self.cards[: self.turn(card.id)]

    def of_coup(self, coup: int) -> Cards:
        return tuple(self._groups.get(coup, ()))

    def at(self, place: Place) -> Cards:
        return tuple(self._groups.get(place.kind, ()))

    @cached_property
    def upcoming(self) -> Cards:
        """The cards that may yet be dealt, in the order that they would be."""
        return self.at(KEPT) + self.at(SURPLUS) + self.at(WAITING) + self.at(IN_SHOE)

    @cached_property
    def amended(self) -> Cards:
        """The few that a person has read differently from the shoe, or moved by a correction."""
        return tuple([card for card in self.cards if card.person and (card.overruled or card.loan)])

    @cached_property
    def counts(self) -> Counter[str]:
        """This shoe's cards, by kind of place."""
        return Counter([card.place.kind for card in self.cards if card.of_shoe == self.shoe])

    @cached_property
    def copies(self) -> Counter[Card | None]:
        """How often this shoe has shown each face."""
        up = [card for card in self.cards if card.facing == "up" and card.of_shoe == self.shoe]
        return Counter([card.person or card.shoe for card in up])

    @cached_property
    def _groups(self) -> Mapping[int | str, list[ShoeCard]]:
        groups: dict[int | str, list[ShoeCard]] = {}
        for card in self.cards:
            groups.setdefault(card.place.coup or card.place.kind, []).append(card)
        return groups

    def turn(self, card: int) -> int:
        for turn in reversed(range(len(self.cards))):
            if self.cards[turn].id == card:
                return turn
        raise LookupError(f"the ledger has no card {card}")

    def with_new(self, card: ShoeCard, before: int | None) -> Self:
        turn = len(self.cards) if before is None else self.turn(before)
        cards = (*self.cards[:turn], card, *self.cards[turn:])
        return replace(self, cards=cards[-CARDS_MAX:], numbered=card.id)

    def with_changed(self, card: ShoeCard) -> Self:
        turn = self.turn(card.id)
        return replace(self, cards=(*self.cards[:turn], card, *self.cards[turn + 1 :]))

    def without(self, card: int) -> Self:
        return replace(self, cards=tuple(each for each in self.cards if each.id != card))

    def for_shoe(self, shoe: int, oldest_coup: int) -> Self:
        """Cards that wait become the new shoe's, and those before `oldest_coup` are forgotten."""
        cards: list[ShoeCard] = []
        for card in self.cards:
            if card.place in (WAITING, IN_SHOE):
                cards.append(replace(card, of_shoe=shoe))
            elif cards or card.place.coup >= oldest_coup:
                cards.append(card)
        return replace(self, cards=tuple(cards), shoe=shoe)
