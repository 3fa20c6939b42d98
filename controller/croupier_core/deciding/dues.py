"""Says the money events of a game with chips again, as what the croupier does with them.

It decides no amount. A bank, a bid or a stake that the croupier enters or strikes out is no due:
the entry follows the chips.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import cast

from croupier_core.bank import Bank, Cause, Due
from croupier_core.deciding.draft import Draft, Steps
from croupier_core.events.bank import BankChanged, DuesListed, Transferred
from croupier_core.events.betting import BettingOpened, Settled
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.events.table import AlertRaised
from croupier_core.games.french import takings_of
from croupier_core.phrases import phrase
from croupier_core.situation import pays_in_chips
from croupier_core.state import Result, Table

# Far more than can fall due between two coups, unless a bank is passed round and round.
LISTED_MAX = 500
# A ruling may come in mid-coup, when the croupier's hands are full.
_OUTLAST_A_RESULT: tuple[Cause, ...] = ("correction", "refund")


@dataclass
class _Sums:
    """What one input moves for one coup, or between coups."""

    cause: Cause = "refund"
    number: int | None = None
    won: Counter[str] = field(default_factory=Counter)  # from the bank; negative if lost to it
    back: Counter[str] = field(default_factory=Counter)  # a seat's own chips, off the table
    cagnotte: int = 0

    def lines(self, coup: int | None, batch: int) -> Iterator[Due]:
        """In the order that the croupier works: losers first."""
        about = (self.cause, coup, self.number, batch)
        yield from (Due("take", seat, amount, *about) for seat, amount in (-self.won).items())
        yield from (Due("pay", seat, amount, *about) for seat, amount in (+self.won).items())
        if self.cagnotte:
            yield Due("cagnotte", None, self.cagnotte, *about)
        yield from (Due("hand-back", seat, amount, *about) for seat, amount in (+self.back).items())


def with_dues(before: Table, steps: Steps) -> Steps:
    """One input's steps, with its dues on each of its results and on the table's list.

    They come last because a result is published ahead of the money that it moves.
    """
    revised = [event.result.coup for event, _ in steps if isinstance(event, ResultRevised)]
    if not (steps and (pays_in_chips(before) or before.dues or revised)):
        return steps
    sums = _add_up(before, steps).items()
    fresh = [due for coup, each in sums for due in each.lines(coup, before.due_batches + 1)]
    draft = _onto_results(before, steps, fresh)
    for coup in revised:
        fresh = _alert_if_earlier(draft, coup, fresh)
    listed = (*(due for due in before.dues if _still_due(due, steps, draft.table)), *fresh)
    listed = listed[-LISTED_MAX:]
    if listed != draft.table.dues:
        draft.emit(DuesListed(listed))
    return draft.steps


def _still_due(due: Due, steps: Steps, table: Table) -> bool:
    """Only play going on says that it is done. A ruling does not: it may come first."""
    if not table.dues:  # the journal has forked, so it may have been paid since
        return False
    if due.alert:
        return any(alert.id == due.alert for alert in table.alerts)
    # Under other settings, betting may never open again.
    waits_for_betting = due.cause in _OUTLAST_A_RESULT and pays_in_chips(table)
    for event, _ in steps:
        played = isinstance(event, CoupFinished) and event.result.status == "final"
        if isinstance(event, BettingOpened) or (played and not waits_for_betting):
            return False
    return True


def _onto_results(before: Table, steps: Steps, dues: list[Due]) -> Draft:
    draft = Draft(before)
    if not dues:
        draft.steps, draft.table = list(steps), steps[-1][1]
        return draft
    for event, _ in steps:
        if isinstance(event, CoupFinished | ResultRevised):
            own = tuple(due for due in dues if due.coup == event.result.coup)
            draft.emit(replace(event, result=replace(event.result, dues=own)))
        else:
            draft.emit(event)
    return draft


def _alert_if_earlier(draft: Draft, coup: int, dues: list[Due]) -> list[Due]:
    """Play has moved on from that coup, so its dues stand until somebody acknowledges them."""
    own = [due for due in dues if due.coup == coup]
    if not own or (draft.table.history[-1].result.coup == coup and pays_in_chips(draft.table)):
        return dues
    amounts = {d.seat: -d.amount if d.action == "take" else d.amount for d in own if d.seat}
    cagnotte = sum(due.amount for due in own if due.action == "cagnotte")
    number = own[0].number or 0
    said = phrase("chips-due", number=number)
    if cagnotte:
        said = phrase("chips-due/cagnotte", number=number, cagnotte=cagnotte)
    draft.emit(AlertRaised.of(said, amounts=amounts))
    return [replace(due, alert=draft.table.alerts_raised) if due in own else due for due in dues]


def _add_up(start: Table, steps: Steps) -> dict[int | None, _Sums]:
    sums: dict[int | None, _Sums] = defaultdict(_Sums)
    before, ended = start, None
    for event, after in steps:
        match event:
            case CoupFinished(result) | ResultRevised(result):
                ended = result.coup
                if pays_in_chips(after, ended):
                    _note_result(sums[ended], result, before, after)
            case BankChanged(bank) if bank and _is_first_cover(bank, before):
                sums[after.current.id].cause = "uncovered"
                for seat, own in after.current.bets.items():
                    trimmed = sum(bet.stake for bet in own) - _covered(bank, seat)
                    sums[after.current.id].back[seat] += trimmed
            case Settled() if pays_in_chips(after, event.coup):
                _note_settlement(sums[event.coup], event, start, after)
            case Transferred() if pays_in_chips(after, event.coup):
                coup = after.coup_id if event.cause == "uncovered" else event.coup or ended
                _note_transfer(sums[coup], event, coup)
        before = after
    return sums


def _note_result(sums: _Sums, result: Result, before: Table, after: Table) -> None:
    old, new = (takings_of(table.finished(result.coup)) for table in (before, after))
    sums.cause = "correction" if result.revision > 1 else "result" if result.outcomes else "refund"
    sums.number = result.number
    sums.cagnotte = new.cagnotte - old.cagnotte


def _note_settlement(sums: _Sums, event: Settled, start: Table, table: Table) -> None:
    """What is left of a stake that has won or lost stays with its seat, and needs no line."""
    seat, past = event.client, start.finished(event.coup)
    net = sum(bet.returned - bet.stake for bet in event.bets)
    sums.won[seat] += net - takings_of(past).net(seat)
    still_up = past is None or (start.coup and start.coup.carried)
    if still_up and not net:
        bank, staked = (past or table).bank, sum(bet.stake for bet in event.bets)
        sums.back[seat] += _covered(bank, seat) if bank and bank.cover else staked


def _note_transfer(sums: _Sums, event: Transferred, coup: int | None) -> None:
    if coup is None:
        sums.cause = cast(Cause, event.cause)
    if sums.cause == "correction" or event.amount < 0:
        sums.won[event.seat] += event.amount
    elif event.cause != "taken-back":
        sums.back[event.seat] += event.amount


def _is_first_cover(bank: Bank, before: Table) -> bool:
    return bool(bank.cover and before.bank and not before.bank.cover and pays_in_chips(before))


def _covered(bank: Bank, seat: str) -> int:
    return sum(part.amount for part in bank.cover if part.seat == seat)
