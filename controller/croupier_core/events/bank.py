"""Events of the French games: choices, and money that moves outside a bet."""

from dataclasses import dataclass, replace

from croupier_core.bank import Bank, Due
from croupier_core.events.base import Event
from croupier_core.state import Choices, Table


@dataclass(frozen=True)
class Chose(Event):
    question: str
    choice: str
    by: str

    def apply(self, table: Table) -> Table:
        return table.with_coup(choices={**table.current.choices, self.question: self.choice})


@dataclass(frozen=True)
class ChoicesRuled(Event):
    choices: Choices

    def apply(self, table: Table) -> Table:
        return table.with_coup(choices=self.choices)


@dataclass(frozen=True)
class BankChanged(Event):
    bank: Bank | None

    def apply(self, table: Table) -> Table:
        return table.with_(bank=self.bank)


@dataclass(frozen=True)
class BankPosted(Event):
    seat: str
    amount: int


@dataclass(frozen=True)
class Transferred(Event):
    """Money to a seat, or from it if negative."""

    seat: str
    amount: int
    cause: str
    coup: int | None = None


@dataclass(frozen=True)
class DuesListed(Event):
    """All that the croupier may still have to do with chips."""

    dues: tuple[Due, ...]

    def apply(self, table: Table) -> Table:
        batches = max([table.due_batches, *(due.batch for due in self.dues)])
        return table.with_(dues=self.dues, due_batches=batches)


@dataclass(frozen=True)
class CoupAdjusted(Event):
    coup: int

    def apply(self, table: Table) -> Table:
        history = (
            replace(past, adjusted=True) if past.result.coup == self.coup else past
            for past in table.history
        )
        return table.with_(history=tuple(history))


@dataclass(frozen=True)
class StakesCarried(Event):
    """After a tie, the last coup's bets stand on the one just opened."""

    def apply(self, table: Table) -> Table:
        return table.with_coup(bets=table.history[-1].bets, carried=True)
