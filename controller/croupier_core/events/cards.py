"""The events that change the ledger. Only `deciding.cards` emits them."""

from dataclasses import dataclass
from typing import Any

from croupier_core.cards import Card
from croupier_core.events.base import Event
from croupier_core.ledger import Claim, Facing, Loan, Moment, Place, ShoeCard
from croupier_core.state import Table


def _change(table: Table, card: int, **changes: Any) -> Table:
    return table.with_(ledger=table.ledger.with_changed(table.ledger[card].with_(**changes)))


@dataclass(frozen=True)
class CardDrawn(Event):
    """A new card: the latest in shoe order, unless it left the shoe `before` another."""

    card: ShoeCard
    before: int | None = None

    def apply(self, table: Table) -> Table:
        return table.with_(ledger=table.ledger.with_new(self.card, self.before))


@dataclass(frozen=True)
class CardHeard(Event):
    """The shoe reports a card that the table knew of already."""

    card: int
    claim: Claim | None

    def apply(self, table: Table) -> Table:
        return _change(table, self.card, heard=True, claim=self.claim)


@dataclass(frozen=True)
class ShoeRead(Event):
    card: int
    face: Card | None

    def apply(self, table: Table) -> Table:
        return _change(table, self.card, shoe=self.face)


@dataclass(frozen=True)
class PersonRead(Event):
    """With no `face`, the reading is taken back."""

    card: int
    face: Card | None
    keyed: bool = False

    def apply(self, table: Table) -> Table:
        return _change(table, self.card, person=self.face, keyed=self.keyed)


@dataclass(frozen=True)
class CardSeen(Event):
    card: int
    facing: Facing
    seen: Moment | None

    def apply(self, table: Table) -> Table:
        return _change(table, self.card, facing=self.facing, seen=self.seen)


@dataclass(frozen=True)
class CardPlaced(Event):
    card: int
    place: Place
    loan: Loan | None = None

    def apply(self, table: Table) -> Table:
        return _change(table, self.card, place=self.place, loan=self.loan)


@dataclass(frozen=True)
class CardDealt(CardPlaced):
    """The placing by which a card joins the coup in progress."""


@dataclass(frozen=True)
class CardStruck(Event):
    """A card that never was, such as a second pass of another."""

    card: int

    def apply(self, table: Table) -> Table:
        return table.with_(ledger=table.ledger.without(self.card))
