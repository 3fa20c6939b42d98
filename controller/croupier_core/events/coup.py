"""Events in the life of a coup."""

from dataclasses import dataclass, replace
from typing import Self

from croupier_core.events.base import Event
from croupier_core.ledger import DISCARDED, Cards
from croupier_core.state import Coup, Finished, Hands, Keyed, Result, Table

HISTORY_MAX = 250  # more than any shoe holds; it bounds a table that never starts a new one


@dataclass(frozen=True)
class CoupOpened(Event):
    coup: int
    by_hand: bool = False
    discarded: int = 0

    @classmethod
    def next_at(cls, table: Table, may_have: Cards = ()) -> Self:
        """No discarded card is its own, but for any that it `may_have` from since the last coup."""
        earlier = table.history[-1].numbered if table.history else 0
        discarded = table.ledger.at(DISCARDED)
        gone = [card.id for card in discarded if card.id <= earlier or card not in may_have]
        return cls(table.coup_id, table.by_hand, max(gone, default=0))

    def apply(self, table: Table) -> Table:
        coup = Coup(self.coup, self.discarded, by_hand=self.by_hand)
        return table.with_(coup=coup, coups_opened=self.coup)


@dataclass(frozen=True)
class CoupDropped(Event):
    """It had no cards, and no bets that are not settled elsewhere."""

    def apply(self, table: Table) -> Table:
        return table.with_(coup=None)


@dataclass(frozen=True)
class EntriesChanged(Event):
    """What the dealer may now take back."""

    entries: tuple[Keyed, ...]

    def apply(self, table: Table) -> Table:
        return table.with_coup(entries=self.entries)


@dataclass(frozen=True)
class CameraRead(Event):
    seen: Hands

    def apply(self, table: Table) -> Table:
        return table.with_coup(seen=self.seen)


@dataclass(frozen=True)
class CameraOverruled(Event):
    seen: Hands
    dismissed: Hands

    def apply(self, table: Table) -> Table:
        return table.with_coup(seen=self.seen, dismissed=self.dismissed)


@dataclass(frozen=True)
class CameraMuddled(Event):
    """The hand got its third card before the camera had read the first two."""

    hand: str

    def apply(self, table: Table) -> Table:
        return table.with_coup(muddled=(*table.current.muddled, self.hand))


@dataclass(frozen=True)
class CameraWaited(Event):
    progress: int

    def apply(self, table: Table) -> Table:
        return table.with_coup(camera_waited=self.progress)


@dataclass(frozen=True)
class HandExposed(Event):
    """Who says that it was turned. Each of its cards has an event of its own."""

    hand: str
    by: str


@dataclass(frozen=True)
class CoupTakenOver(Event):
    """People finish this coup or, with `by_hand` false, give it back to the shoe."""

    by_hand: bool = True

    def apply(self, table: Table) -> Table:
        return table.with_coup(by_hand=self.by_hand)


@dataclass(frozen=True)
class Confirmed(Event):
    pass


@dataclass(frozen=True)
class CoupFinished(Event):
    result: Result
    coups_left: int | None = None

    def apply(self, table: Table) -> Table:
        past = Finished(
            self.result,
            table.rules,
            table.current.bets,
            bank=table.bank,
            numbered=table.ledger.numbered,
            discarded=table.current.discarded,
        )
        table = table.with_shoe(coups=self.result.number, coups_left=self.coups_left)
        return table.with_(coup=None, history=(*table.history, past)[-HISTORY_MAX:])


@dataclass(frozen=True)
class ResultRevised(Event):
    result: Result

    def apply(self, table: Table) -> Table:
        history = (
            replace(past, result=self.result) if past.result.coup == self.result.coup else past
            for past in table.history
        )
        return table.with_(history=tuple(history))
