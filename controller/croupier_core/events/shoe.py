"""Events in the life of a shoe, and of cards that belong to no hand."""

from dataclasses import dataclass, replace

from croupier_core.cards import Card
from croupier_core.events.base import Event
from croupier_core.reports import Report
from croupier_core.state import Shoe, Stage, Table

RECALLED_COUPS = 10


def count_exposed(table: Table, *cards: Card | None) -> Table:
    exposed = dict(table.shoe.exposed)
    for card in filter(None, cards):
        exposed[card] = exposed.get(card, 0) + 1
    return table.with_shoe(exposed=exposed)


@dataclass(frozen=True)
class ShoeStarted(Event):
    stage: Stage
    burn_left: int = 0
    partial: bool = False

    def apply(self, table: Table) -> Table:
        shoe = Shoe(table.shoe.number + 1, self.stage, self.partial, burn_left=self.burn_left)
        history = table.history[-RECALLED_COUPS:]
        return replace(table, shoe=shoe, history=history, surplus=(), kept=())


@dataclass(frozen=True)
class ShoeEnded(Event):
    def apply(self, table: Table) -> Table:
        loose = len(table.surplus) + len(table.kept)
        table = table.with_shoe(stage="ended", discarded=table.shoe.discarded + loose)
        return replace(table, surplus=(), kept=(), free_hand=False, by_hand=False)


@dataclass(frozen=True)
class ShoeRemoved(Event):
    def apply(self, table: Table) -> Table:
        return table.with_shoe(removed=True)


@dataclass(frozen=True)
class PlayResumed(Event):
    """The shoe dealt a coup where we expected a burn or a new shoe."""

    def apply(self, table: Table) -> Table:
        last = 1 if table.shoe.cut else None
        return table.with_shoe(stage="playing", burn_left=0, coups_left=last)


@dataclass(frozen=True)
class CardsMissed(Event):
    def apply(self, table: Table) -> Table:
        return table.with_shoe(partial=True)


@dataclass(frozen=True)
class ShoeStrayed(Event):
    """The device is dealing a coup that the table is not, or has just ended that coup."""

    astray: bool

    def apply(self, table: Table) -> Table:
        return table.with_shoe(voided=self.astray)


@dataclass(frozen=True)
class CardBurned(Event):
    card: Card | None

    def apply(self, table: Table) -> Table:
        return table.with_shoe(drawn=table.shoe.drawn + 1, burned=table.shoe.burned + 1)


@dataclass(frozen=True)
class BurnSet(Event):
    """`left` more cards are to be burned (None: unknown), as told by the exposed `card`."""

    left: int | None
    card: Card | None = None

    def apply(self, table: Table) -> Table:
        stage = "unread" if self.left is None else "burning" if self.left else "playing"
        return count_exposed(table, self.card).with_shoe(
            stage=stage, burn_left=self.left or 0, burn_card=self.card or table.shoe.burn_card
        )


@dataclass(frozen=True)
class CutCardDrawn(Event):
    coups_left: int

    def apply(self, table: Table) -> Table:
        return table.with_shoe(cut=True, coups_left=self.coups_left)


@dataclass(frozen=True)
class ShoeExtended(Event):
    """A tie has earned one more coup or, with `earned` false, that tie is to be entered again."""

    earned: bool = True

    def apply(self, table: Table) -> Table:
        return table.with_shoe(coups_left=1, extended=self.earned)


@dataclass(frozen=True)
class SurplusDrawn(Event):
    card: Card | None

    def apply(self, table: Table) -> Table:
        if table.coup:
            table = table.with_coup(overdraws=table.coup.overdraws + 1)
        table = table.with_shoe(drawn=table.shoe.drawn + 1)
        return replace(table, surplus=(*table.surplus, self.card))


@dataclass(frozen=True)
class SurplusDiscarded(Event):
    card: Card | None = None

    def apply(self, table: Table) -> Table:
        table = table.with_shoe(discarded=table.shoe.discarded + 1)
        return replace(table, surplus=table.surplus[1:])


@dataclass(frozen=True)
class SurplusKept(Event):
    card: Card | None = None
    exposed: bool = False

    def apply(self, table: Table) -> Table:
        return replace(
            table,
            surplus=table.surplus[1:],
            kept=(*table.kept, self.card or table.surplus[0]),
            free_hand=table.free_hand or self.exposed,
        )


@dataclass(frozen=True)
class KeptCardsDiscarded(Event):
    def apply(self, table: Table) -> Table:
        return replace(table.with_shoe(discarded=table.shoe.discarded + len(table.kept)), kept=())


@dataclass(frozen=True)
class SetAsideCardPlayed(Event):
    """A correction gives the first kept or surplus card to the coup that it followed."""

    def apply(self, table: Table) -> Table:
        table = table.with_shoe(played=table.shoe.played + 1, overdraw_played=True)
        if table.kept:
            return replace(table, kept=table.kept[1:])
        return replace(table, surplus=table.surplus[1:])


@dataclass(frozen=True)
class ReportQueued(Event):
    report: Report
    first: bool = False

    def apply(self, table: Table) -> Table:
        backlog = (self.report, *table.backlog) if self.first else (*table.backlog, self.report)
        return replace(table, backlog=backlog)


@dataclass(frozen=True)
class ReportTaken(Event):
    position: int = 0

    def apply(self, table: Table) -> Table:
        backlog = table.backlog[: self.position] + table.backlog[self.position + 1 :]
        return replace(table, backlog=backlog)
