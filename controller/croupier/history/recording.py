"""The records that one entry gives. They depend on nothing else, so any reading agrees."""

from collections import Counter
from collections.abc import Iterator, Sequence

from croupier.audit.journal_view import Played
from croupier.history.records import (
    AdjustmentRecord,
    ChipsRecord,
    CoupRecord,
    CreditRecord,
    ForkRecord,
    HoldRecord,
    LimitsRecord,
    PayTable,
    PeriodRecord,
    ReceiptRecord,
    Record,
    RulingRecord,
    SettledBet,
    ShoeRecord,
    WrongPinRecord,
)
from croupier.journal.records import Step
from croupier_core.events import Event
from croupier_core.events.bank import CoupAdjusted, StakesCarried
from croupier_core.events.betting import Settled
from croupier_core.events.books import Booked, CreditAdjusted, ReceiptIssued
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.events.limits import LimitsApplied
from croupier_core.events.period import ChipsMoved, TableClosed, TableOpened
from croupier_core.events.shoe import ShoeEnded, ShoeStarted
from croupier_core.events.staff import StaffChanged
from croupier_core.events.table import ControllerStarted, Forked, Held, PinRefused, Ruled
from croupier_core.games.french import takings_of
from croupier_core.limits import BANK
from croupier_core.public.period import period_view
from croupier_core.public.views import result_view
from croupier_core.state import Finished, Result, Table
from croupier_core.wagers import Offer

Where = tuple[int, int, str, int]  # a record's entry, position, time and shoe


def records_of(played: Played) -> Iterator[Record]:
    number, at, steps = played.number, played.entry.at, played.steps
    for position, (event, before, after) in enumerate(steps):
        where, dealer = (number, position, at, after.shoe.number), before.dealer
        match event:
            case CoupFinished(result) | ResultRevised(result):
                if past := after.finished(result.coup):
                    yield _coup(where, dealer, past, after, steps[position + 1 :])
            case Held(finding):
                yield HoldRecord(*where, finding.coup, dealer, finding.code)
            case Ruled(ruling, staff, reason, coup, office):
                hold = before.hold.code if before.hold else None
                yield RulingRecord(*where, coup, dealer, ruling, staff, reason, hold, office)
            case StaffChanged():
                ruled = (event.action, event.staff, event.particulars)
                yield RulingRecord(*where, None, dealer, *ruled, None, event.office)
            case PinRefused(name):
                yield WrongPinRecord(*where, None, dealer, name)
            case ReceiptIssued(receipt):
                about = (receipt.number, receipt.kind, receipt.seat, receipt.amount)
                yield ReceiptRecord(*where, None, dealer, *about)
            case CreditAdjusted(seat, amount, against):
                yield AdjustmentRecord(*where, None, dealer, seat, amount, against)
            case LimitsApplied(wagers):
                limits = {name: override.limits for name, override in wagers.items()}
                yield LimitsRecord(*where, None, dealer, limits)
            case TableOpened() | TableClosed():
                yield PeriodRecord(*where, None, dealer, period_view(after))
            case ChipsMoved(kind, amount):
                yield ChipsRecord(*where, None, dealer, kind, amount)
            case ShoeStarted() | ShoeEnded():
                yield ShoeRecord(*where, None, dealer, isinstance(event, ShoeEnded))
            case Forked(parent, _, _, cause):
                yield ForkRecord(*where, None, dealer, parent, cause)
    table = played.after
    if any(_changes_credit(step.event, table) for step in steps):
        where = (number, len(steps), at, table.shoe.number)
        yield CreditRecord(*where, None, table.dealer, _held_for_seats(table))


def _coup(
    where: Where, dealer: str | None, past: Finished, table: Table, later: Sequence[Step]
) -> CoupRecord:
    result, rules = past.result, past.rules
    rest = [step.event for step in later]
    pay_tables = {}
    if past.bank is None:
        bets = tuple(_against_the_house(result, rest))
        pay_tables = {bet.wager: _pay_table(rules.offers[bet.wager]) for bet in bets}
    elif _is_carried(past, table, rest):
        bets = ()  # they count in the coup that settles them
    else:
        bets = tuple(_against_a_bank(past))
    return CoupRecord(
        *where[:3], result.shoe, result.coup, dealer,
        result_view(result), rules.game, rules.decks, rules.betting, bets, pay_tables,
    )  # fmt: skip


def _is_carried(past: Finished, table: Table, events: Sequence[Event]) -> bool:
    """Whether its stakes went on to the next coup. A late correction to another tie leaves that."""
    result = past.result
    if not any(isinstance(event, CoupAdjusted) for event in events):
        return any(isinstance(event, StakesCarried) for event in events)
    following = table.finished(result.coup + 1) or table.coup
    if not (following and result.mark and result.mark.winner == "tie"):
        return False
    return any(
        bet in past.bets.get(seat, ()) for seat, own in following.bets.items() for bet in own
    )


def _against_the_house(result: Result, events: Sequence[Event]) -> Iterator[SettledBet]:
    about = (result.coup, result.revision)
    for event in events:
        if isinstance(event, Settled) and (event.coup, event.revision) == about:
            for bet in event.bets:
                returned = bet.returned - (bet.commission if event.commission_owed else 0)
                yield SettledBet(
                    event.client, bet.id, bet.wager, bet.stake, returned, bet.commission
                )


def _against_a_bank(past: Finished) -> Iterator[SettledBet]:
    """From the takings, as a late correction is paid by transfers and has no settlements."""
    taken, bank = takings_of(past), past.bank
    for seat, own in past.bets.items():
        for bet in own:
            returned = bet.stake + taken.won.get((seat, bet.id), 0)
            yield SettledBet(seat, bet.id, bet.wager, bet.stake, returned, 0)
    if bank and bank.holder and (covered := sum(part.amount for part in bank.cover)):
        returned = covered + taken.banker_gain
        yield SettledBet(bank.holder, BANK, BANK, covered, returned, taken.cagnotte)


def _pay_table(offer: Offer) -> PayTable:
    pays = {line: str(odds) for line, odds in offer.pays.items()}
    return PayTable(offer.rule, pays, str(offer.commission))


def _changes_credit(event: Event, table: Table) -> bool:
    """A start counts too, so that a new journal says that it holds nothing."""
    if isinstance(event, Booked):
        return any(
            each.cause not in ("bet", "cancel")
            and (table.rules.money == "cashier" or "seat/" in each.source + each.target)
            for each in event.movements
        )
    return isinstance(event, ControllerStarted)


def _held_for_seats(table: Table) -> dict[str, int]:
    held = Counter(dict(table.books.credits()))
    if table.rules.money == "cashier":
        held.update(table.bank.funds if table.bank else {})
        for bet in table.coup.all_bets() if table.coup else ():
            held[bet.client] += bet.stake
    return {seat: amount for seat, amount in held.items() if amount}
