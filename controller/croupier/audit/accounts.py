"""Coups with their bets as they stand after every correction, streamed in bounded memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from croupier.audit.journal_view import BEGINNING, JournalView, Played
from croupier.audit.times import shoes_between
from croupier.journal.records import Step
from croupier_core.events import Event
from croupier_core.events.bank import BankPosted, StakesCarried, Transferred
from croupier_core.events.betting import (
    BetCancelled,
    BetPlaced,
    CommissionCalled,
    Settled,
    Unreconciled,
)
from croupier_core.events.coup import CoupDropped, CoupFinished, CoupOpened, ResultRevised
from croupier_core.ledger import Cards
from croupier_core.state import Result, Table


@dataclass(frozen=True)
class Span:
    """A shoe, a period, both or neither. Times are spelled as the journal spells them."""

    shoe: int | None = None
    since: str | None = None
    until: str | None = None

    def holds(self, shoe: int, at: str) -> bool:
        """What was done before the first shoe counts as part of it."""
        in_period = at >= (self.since or "") and (self.until is None or at < self.until)
        return in_period and self.shoe in (None, max(shoe, 1))

    def play(
        self,
        journal: JournalView,
        and_while: Callable[[], bool] = lambda: False,
        *,
        whole: bool = False,
    ) -> Iterator[Played]:
        """From a checkpoint before the span until none of its coups can be corrected.

        It skims the journal, unless asked for the `whole` of it.
        """
        if (shoes := self._shoes(journal)) is None:
            return
        first, last = shoes
        start = journal.before_shoe(first) if first > 1 else BEGINNING
        beyond = (each.number for each in journal.checkpoints if each.shoe > last + 1)
        total = next(beyond, journal.length) - start.number
        for played in journal.play(start) if whole else journal.skim(start):
            journal.progress(played.number - start.number, total)
            yield played
            table = played.after
            oldest = table.history[0].result.shoe if table.history else table.shoe.number
            if oldest > last and not and_while():
                return

    def _shoes(self, journal: JournalView) -> tuple[int, int] | None:
        if self.shoe is not None:
            return self.shoe, self.shoe
        if self.since or self.until:
            return shoes_between(journal, self.since, self.until)
        return 0, journal.checkpoints[-1].shoe


class Revision(NamedTuple):
    at: str
    result: Result


@dataclass
class BetRecord:
    at: str
    client: str
    id: str
    wager: str
    stake: int
    status: str = "open"
    revision: int | None = None
    returned: int | None = None
    commission: int = 0
    deferred: int = 0  # the part of the commission that was not taken from `returned`

    @property
    def net(self) -> int | None:
        """The bettor's gain, after all commission."""
        return None if self.returned is None else self.returned - self.stake - self.deferred


@dataclass
class CoupRecord:
    id: int
    at: str  # of its first result, or of its opening until then
    shoe: int
    number: int | None = None
    dealer: str | None = None
    entry: int = 0  # the one that finished it
    cards: Cards = ()  # with concealed faces, unless the journal was skimmed
    revisions: list[Revision] = field(default_factory=list)
    bets: dict[tuple[str, str], BetRecord] = field(default_factory=dict)


class Accounts:
    """Keeps each coup for as long as the table could still correct it."""

    def __init__(self) -> None:
        self._coups: dict[int, CoupRecord] = {}

    def read(self, played: Played) -> list[CoupRecord]:
        """Gives the coups that this entry puts beyond correction."""
        for step in played.steps:
            self._note(played, step)
        if played.after.history is played.before.history:
            return []
        return self._release(played.after)

    def rest(self) -> list[CoupRecord]:
        return list(self._coups.values())

    def _release(self, table: Table) -> list[CoupRecord]:
        oldest = table.history[0].result.coup if table.history else 0
        return [self._coups.pop(coup) for coup in list(self._coups) if coup < oldest]

    def _note(self, played: Played, step: Step) -> None:
        event, at = step.event, played.entry.at
        match event:
            case CoupOpened(coup):
                self._coups[coup] = CoupRecord(coup, at, step.after.shoe.number)
            case CoupFinished(result) if record := self._coups.get(result.coup):
                record.at, record.shoe, record.number = at, result.shoe, result.number
                record.dealer, record.cards = step.before.dealer, step.before.cards
                record.entry = played.number
                record.revisions.append(Revision(at, result))
            case ResultRevised(result) if record := self._coups.get(result.coup):
                record.revisions.append(Revision(at, result))
            case BetPlaced(coup, bet) if record := self._coups.get(coup):
                placed = BetRecord(at, bet.client, bet.id, bet.wager, bet.stake)
                record.bets[bet.client, bet.id] = placed
            case BetCancelled(coup, bet) if record := self._coups.get(coup):
                if cancelled := record.bets.get((bet.client, bet.id)):
                    cancelled.status, cancelled.returned = "cancelled", cancelled.stake
            case Settled(coup=coup) if record := self._coups.get(coup):
                _settle(record, event, at)
            case Unreconciled(client, int(coup), bets) if record := self._coups.get(coup):
                for bet in bets:
                    if left := record.bets.get((client, bet.id)):
                        left.status = "unreconciled"
            case StakesCarried():
                self._move_bets(step.before.history[-1].result.coup, step.before.current.id)
            case CoupDropped() if step.before.current.carried:
                self._move_bets(step.before.current.id, step.before.history[-1].result.coup)

    def _move_bets(self, source: int, target: int) -> None:
        if source in self._coups and target in self._coups:
            self._coups[target].bets, self._coups[source].bets = self._coups[source].bets, {}


def coups(journal: JournalView, span: Span) -> Iterator[CoupRecord]:
    def every() -> Iterator[CoupRecord]:
        accounts = Accounts()
        for played in span.play(journal):
            yield from accounts.read(played)
        yield from accounts.rest()

    return (record for record in every() if span.holds(record.shoe, record.at))


def transfer(event: Event) -> tuple[str, str, int] | None:
    """The client, cause and amount of money that goes to a client outside any bet."""
    match event:
        case BankPosted(seat, amount):
            return seat, "posted", -amount
        case Transferred(seat, amount, cause):
            return seat, cause, amount
        case CommissionCalled(client, amount):
            return client, "commission", -amount
    return None


def _settle(record: CoupRecord, event: Settled, at: str) -> None:
    for paid in event.bets:
        key = (event.client, paid.id)
        record.bets[key] = BetRecord(
            record.bets[key].at if key in record.bets else at,
            event.client, paid.id, paid.wager, paid.stake, event.status, event.revision,
            paid.returned, paid.commission, paid.commission if event.commission_owed else 0,
        )  # fmt: skip
