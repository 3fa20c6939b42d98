"""Events in a period of play."""

from dataclasses import dataclass, replace
from typing import Literal

from croupier_core.events.base import Event
from croupier_core.period import Period
from croupier_core.state import Table


@dataclass(frozen=True)
class TableOpened(Event):
    chips: int | None

    def apply(self, table: Table) -> Table:
        last = table.period
        opening = last.closing if self.chips is None else self.chips
        return table.with_(period=Period(last.number + 1, expected=last.closing, opening=opening))


@dataclass(frozen=True)
class TableClosed(Event):
    chips: int | None
    drop: int | None

    def apply(self, table: Table) -> Table:
        period = replace(table.period, closed=True, closing=self.chips, drop=self.drop)
        return table.with_(period=period, closed_after=table.last_finished)


@dataclass(frozen=True)
class ChipsMoved(Event):
    """A fill comes from the cage to the tray, and a credit goes back."""

    kind: Literal["fill", "credit"]
    amount: int

    def apply(self, table: Table) -> Table:
        period = table.period
        if self.kind == "fill":
            return table.with_(period=replace(period, fills=period.fills + self.amount))
        return table.with_(period=replace(period, credits=period.credits + self.amount))
