"""Every card that has left the shoe, in shoe order. Each has a number for life, and one place."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from croupier_core.cards import Card
from croupier_core.frozen import Frozen

CARDS_MAX = 5000  # a dozen shoes; it bounds a table that never starts a new one
_NEWEST = 8  # a coup, and a card or two behind it

# sighted: the camera saw its hand turned, but nothing has yet given a face to check that against.
Facing = Literal["down", "sighted", "up"]
# The first coup whose bets could have been made knowing something.
Moment = int


@dataclass(frozen=True)
class Place:
    kind: Literal["in-shoe", "waiting", "burned", "hand", "kept", "surplus", "discarded", "left"]
    coup: int = 0
    hand: str = ""


IN_SHOE = Place("in-shoe")  # not drawn yet, but the room has seen it
WAITING = Place("waiting")  # drawn, but the table cannot take it yet
BURNED = Place("burned")
KEPT = Place("kept")  # it opens the next coup
SURPLUS = Place("surplus")  # its fate is undecided
DISCARDED = Place("discarded")
LEFT = Place("left")  # seen in the shoe, which ended before it was drawn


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
    """How a card lay when a correction took it, so that another can give it back.

    One that is taken from `IN_SHOE` was missed: only the correction says that it was drawn.
    """

    place: Place
    facing: Facing
    person: Card | None = None


@dataclass(frozen=True)
class ShoeCard(Frozen):
    id: int
    of_shoe: int
    place: Place
    shoe: Card | None = None
    person: Card | None = None
    keyed: bool = False  # the dealer gives its face, and the shoe's is only a check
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
        return self.person if self.keyed else self.person or self.shoe

    @property
    def exposed(self) -> bool:
        return self.facing != "down"

    @property
    def shown(self) -> Card | None:
        """The face, if it may be published."""
        return self.face if self.facing == "up" else None

    @property
    def overruled(self) -> bool:
        return bool(self.person and self.shoe and self.person != self.shoe)

    def is_left_in(self, shoe: int) -> bool:
        return self.place == LEFT and self.of_shoe == shoe

    def known_to(self, coup: int) -> bool:
        """Whether a bet on that coup could have been made knowing this card."""
        return self.seen is not None and self.seen <= coup


Cards = tuple[ShoeCard, ...]


class _Index:
    """The first `size` cards of a ledger, sorted for the questions that every input asks."""

    def __init__(self) -> None:
        self.size = 0
        self.groups: dict[int | str, Cards] = {}  # by coup, or else by kind of place
        self.amended: Cards = ()
        self.counts: dict[str, int] = {}
        self.copies: dict[Card, int] = {}

    def plus(self, cards: Cards, shoe: int) -> "_Index":
        new = _Index()
        new.size, new.amended = self.size + len(cards), self.amended
        new.groups, new.counts, new.copies = {**self.groups}, {**self.counts}, {**self.copies}
        for card in cards:
            kind, face = card.place.kind, card.shown
            group = card.place.coup or kind
            new.groups[group] = (*new.groups.get(group, ()), card)
            if card.person and (card.overruled or card.loan):
                new.amended += (card,)
            if card.of_shoe == shoe:
                new.counts[kind] = new.counts.get(kind, 0) + 1
                if face:
                    new.copies[face] = new.copies.get(face, 0) + 1
        return new


@dataclass(frozen=True)
class Ledger:
    cards: Cards = ()
    numbered: int = 0
    shoe: int = 0  # cards of earlier shoes stay for as long as their coups can be corrected

    def __getitem__(self, card: int) -> ShoeCard:
        return self.cards[self.turn(card)]

    def find(self, card: int | None) -> ShoeCard | None:
        newest_first = reversed(self.cards) if card else ()
        return next((each for each in newest_first if each.id == card), None)

    def turn(self, card: int) -> int:
        """Its place in shoe order."""
        for turn in reversed(range(len(self.cards))):
            if self.cards[turn].id == card:
                return turn
        raise LookupError(f"the ledger has no card {card}")

    def after(self, card: ShoeCard) -> Cards:
        return self.cards[self.turn(card.id) + 1 :]

    def before(self, card: ShoeCard) -> Cards:
        return self.cards[: self.turn(card.id)]

    def of_coup(self, coup: int) -> Cards:
        return self.index.groups.get(coup, ())

    def at(self, place: Place) -> Cards:
        return self.index.groups.get(place.kind, ())

    @property
    def upcoming(self) -> Cards:
        """The cards that may yet be dealt, in the order that they would be."""
        return self.at(KEPT) + self.at(SURPLUS) + self.at(WAITING) + self.at(IN_SHOE)

    @property
    def amended(self) -> Cards:
        """The few that a person has read differently from the shoe, or moved by a correction."""
        return self.index.amended

    def lent_by(self, coup: int) -> Cards:
        """Its cards that a correction has given to an earlier coup."""
        return tuple([card for card in self.amended if card.loan and card.loan.place.coup == coup])

    def count(self, *kinds: str) -> int:
        """How many of this shoe's cards are in these kinds of place."""
        return sum([self.index.counts.get(kind, 0) for kind in kinds])

    def copies(self, face: Card) -> int:
        """How often this shoe has shown that face."""
        return self.index.copies.get(face, 0)

    def with_new(self, card: ShoeCard, before: int | None) -> "Ledger":
        turn = len(self.cards) if before is None else self.turn(before)
        ledger = self._spliced(turn, turn, (card,), card.id)
        return ledger if len(self.cards) < CARDS_MAX else replace(ledger, cards=ledger.cards[1:])

    def with_changed(self, card: ShoeCard) -> "Ledger":
        turn = self.turn(card.id)
        return self._spliced(turn, turn + 1, (card,), self.numbered)

    def without(self, card: int) -> "Ledger":
        turn = self.turn(card)
        return self._spliced(turn, turn + 1, (), self.numbered)

    def for_shoe(self, shoe: int, oldest_coup: int) -> "Ledger":
        """Cards that wait become the new shoe's, and those before `oldest_coup` are forgotten."""
        cards: list[ShoeCard] = []
        for card in self.cards:
            if card.place in (WAITING, IN_SHOE):
                cards.append(card.with_(of_shoe=shoe))
            elif cards or card.place.coup >= oldest_coup or card.is_left_in(self.shoe):
                cards.append(card)
        return Ledger(tuple(cards), self.numbered, shoe)

    def _spliced(self, start: int, stop: int, cards: Cards, numbered: int) -> "Ledger":
        """Nearly every change is to the newest cards, so the older ones' indexes are handed on."""
        ledger = Ledger(self.cards[:start] + (cards + self.cards[stop:]), numbered, self.shoe)
        known: list[_Index] = vars(self).get("_known", [])
        vars(ledger)["_known"] = [index for index in known if index.size <= start]
        return ledger

    @cached_property
    def index(self) -> _Index:
        """Some that stop short of the newest cards are kept, for a changed ledger to extend."""
        known: list[_Index] = vars(self).get("_known") or [_Index()]
        for stop in (-_NEWEST, -1, None):
            if cards := self.cards[known[-1].size : stop]:
                known = [*known[-_NEWEST:], known[-1].plus(cards, self.shoe)]
        vars(self)["_known"] = known
        return known[-1]
