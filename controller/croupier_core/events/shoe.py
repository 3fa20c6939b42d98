"""Events in the life of a shoe, and of the device that deals it."""

from dataclasses import dataclass, replace

from croupier_core.angel_eye import AngelEye
from croupier_core.cards import Card
from croupier_core.events.base import Event
from croupier_core.reports import ShoeResult
from croupier_core.state import Followed, Lapse, Queued, Shoe, Stage, Table


@dataclass(frozen=True)
class ShoeStarted(Event):
    """The table forgets every coup before `oldest_coup`."""

    stage: Stage
    oldest_coup: int
    burn_left: int = 0
    partial: bool = False

    def apply(self, table: Table) -> Table:
        shoe = Shoe(table.shoe.number + 1, self.stage, self.partial, burn_left=self.burn_left)
        return replace(
            table,
            shoe=shoe,
            ledger=table.ledger.for_shoe(shoe.number, self.oldest_coup),
            history=tuple(past for past in table.history if past.result.coup >= self.oldest_coup),
            ruled=tuple(finding for finding in table.ruled if finding.coup >= self.oldest_coup),
        )


@dataclass(frozen=True)
class ShoeEnded(Event):
    def apply(self, table: Table) -> Table:
        return table.with_shoe(stage="ended")


@dataclass(frozen=True)
class ShoeRemoved(Event):
    def apply(self, table: Table) -> Table:
        return table.with_shoe(removed=True)


@dataclass(frozen=True)
class PlayResumed(Event):
    """A coup was dealt where we expected a burn or a new shoe."""

    coups_left: int | None

    def apply(self, table: Table) -> Table:
        return table.with_shoe(stage="playing", burn_left=0, coups_left=self.coups_left)


@dataclass(frozen=True)
class CardsMissed(Event):
    def apply(self, table: Table) -> Table:
        return table.with_shoe(partial=True)


@dataclass(frozen=True)
class ShoeAdrift(Event):
    adrift: bool

    def apply(self, table: Table) -> Table:
        return table.with_shoe(adrift=self.adrift)


@dataclass(frozen=True)
class BurnSet(Event):
    """`left` more cards are to be burned, and the room is shown `card`."""

    stage: Stage
    left: int
    card: Card | None

    def apply(self, table: Table) -> Table:
        return table.with_shoe(stage=self.stage, burn_left=self.left, burn_card=self.card)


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
class CoupsRecounted(Event):
    """An outcome was taken back, so the next has its number."""

    coups: int

    def apply(self, table: Table) -> Table:
        return table.with_shoe(coups=self.coups)


@dataclass(frozen=True)
class ReportQueued(Event):
    queued: Queued

    def apply(self, table: Table) -> Table:
        return table.with_(queue=(*table.queue, self.queued))


@dataclass(frozen=True)
class ReportTaken(Event):
    def apply(self, table: Table) -> Table:
        return table.with_(queue=table.queue[1:])


@dataclass(frozen=True)
class LinkGarbled(Event):
    garbled: bool

    def apply(self, table: Table) -> Table:
        return table.with_(garbled=self.garbled)


@dataclass(frozen=True)
class LapseChanged(Event):
    lapse: Lapse | None

    def apply(self, table: Table) -> Table:
        return table.with_(lapse=self.lapse)


@dataclass(frozen=True)
class EyeChanged(Event):
    eye: AngelEye

    def apply(self, table: Table) -> Table:
        return table.with_(eye=self.eye)


@dataclass(frozen=True)
class DealFollowed(Event):
    """The Angel Eye's `deal` is our `coup`, or none of ours."""

    deal: int
    coup: int | None

    def apply(self, table: Table) -> Table:
        return table.with_(followed=Followed(self.deal, self.coup))


@dataclass(frozen=True)
class ShoeRuled(Event):
    result: ShoeResult

    def apply(self, table: Table) -> Table:
        return table.with_(followed=replace(table.followed, result=self.result))
