"""Reads one input's events for the money that they move. It decides no amount."""

from collections.abc import Iterator
from typing import NamedTuple

from croupier_core.books import BANK, CAGE, CAGNOTTE, HOUSE, STAKES, Movement
from croupier_core.deciding.draft import Steps
from croupier_core.deciding.results import returned_to
from croupier_core.events.bank import BankPosted, Transferred
from croupier_core.events.betting import BetCancelled, BetPlaced, CommissionCalled, Settled
from croupier_core.events.books import CreditAdjusted, ReceiptIssued
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.games.french import takings_of
from croupier_core.rules import MoneySource
from croupier_core.state import Finished, Table, debits_of


class Payment(NamedTuple):
    """To a seat from the account `against`, or the other way if negative."""

    source: MoneySource
    seat: str
    amount: int
    against: str
    cause: str
    coup: int | None = None
    revision: int | None = None
    debits: tuple[str, ...] = ()  # the wallet's, which it settles


def payments(start: Table, steps: Steps) -> Iterator[Payment | Movement]:
    """A `Movement` is between the table's own accounts. Money for a coup moves as its bets did."""
    before = start
    for event, after in steps:
        coup = getattr(event, "coup", None)
        past = after.finished(coup) if coup and coup != after.coup_id else None
        source = (past or after).rules.money
        match event:
            case ReceiptIssued(receipt):
                amount = receipt.amount if receipt.kind == "buy-in" else -receipt.amount
                yield Payment("cashier", receipt.seat, amount, CAGE, receipt.kind)
            case CreditAdjusted(seat, amount, against, cause):
                yield Payment("cashier", seat, amount, against, cause)
            case CoupFinished(result) | ResultRevised(result):
                yield from _cagnotte(before.finished(result.coup), after.finished(result.coup))
            case BetPlaced(_, bet) if source:
                yield Payment(source, bet.client, -bet.stake, STAKES, "bet", coup)
            case BetCancelled(_, bet) if source:
                debits = debits_of((bet,))
                yield Payment(source, bet.client, bet.stake, STAKES, "cancel", coup, None, debits)
            case Settled() if source:
                yield from _settlement(source, event, start, after)
            case CommissionCalled(seat, _, None) if source == "wallet":
                for owed in before.owing.get(seat, ()):
                    about = ("commission", owed.coup, None, owed.debits)
                    yield Payment(source, seat, -owed.amount, HOUSE, *about)
            case CommissionCalled(seat, amount) if source:
                debits = debits_of(past.bets[seat]) if past else ()
                yield Payment(source, seat, -amount, HOUSE, "commission", coup, None, debits)
            case BankPosted(seat, amount) if source:
                yield Payment(source, seat, -amount, BANK, "posted")
            case Transferred(seat, amount, cause) if source:
                debits = _behind_transfer(seat, before, past if cause == "adjustment" else None)
                yield Payment(source, seat, amount, BANK, cause, coup, None, debits)
        before = after


def _settlement(
    source: MoneySource, event: Settled, start: Table, table: Table
) -> Iterator[Payment | Movement]:
    seat, about = event.client, (event.coup, event.revision)
    then = table.finished(event.coup)
    bets = then.bets[seat] if then else table.current.bets[seat]
    banker = BANK if (then or table).bank else HOUSE
    returned = sum(bet.returned for bet in event.bets)
    earlier = start.finished(event.coup)
    stayed_up = start.coup and start.coup.carried and earlier is start.history[-1]
    if earlier and not stayed_up:
        change = returned - returned_to(seat, earlier)
        yield Payment(source, seat, change, banker, "resettlement", *about, debits_of(bets))
    else:
        yield Movement(STAKES, banker, sum(bet.stake for bet in bets), "settlement", seat, *about)
        yield Payment(source, seat, returned, banker, "settlement", *about, debits_of(bets))


def _cagnotte(old: Finished | None, new: Finished | None) -> Iterator[Movement]:
    change = takings_of(new).cagnotte - takings_of(old).cagnotte
    if new and new.rules.money and change:
        about = (new.result.coup, new.result.revision)
        yield Movement.of(BANK, CAGNOTTE, change, "cagnotte", None, *about)


def _behind_transfer(seat: str, table: Table, adjusted: Finished | None) -> tuple[str, ...]:
    if adjusted and seat in adjusted.bets:
        return debits_of(adjusted.bets[seat])
    bank = (adjusted or table).bank
    return bank.debits.get(seat, ()) if bank else ()
