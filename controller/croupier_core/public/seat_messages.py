"""What goes to one terminal alone, and to the wallets. Each is named by its `type`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from croupier_core.books import Lock, account_of
from croupier_core.events import Event, bank, betting, books, wallet
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.games.french import takings_of
from croupier_core.rules import MoneySource
from croupier_core.situation import pays_in_chips, source_of
from croupier_core.state import Finished, Status, Table


@dataclass(frozen=True)
class SeatMessage:
    type: ClassVar[str]
    client: str


@dataclass(frozen=True)
class BetView:
    id: str
    wager: str
    stake: int


@dataclass(frozen=True)
class PaidView(BetView):
    returned: int


@dataclass(frozen=True)
class BetAccepted(SeatMessage):
    """For wallets: a terminal's bet was taken. The terminal itself gets its reply."""

    type = "bet_accepted"
    coup: int
    bet: BetView


@dataclass(frozen=True)
class BetCancelled(SeatMessage):
    """For wallets: a terminal took a bet back. The terminal itself gets its reply."""

    type = "bet_cancelled"
    coup: int
    bet: BetView


@dataclass(frozen=True)
class Settlement(SeatMessage):
    """What a terminal's bets on a coup return. Each revision is absolute, not a difference.

    Here and in the other payments, `paid_by` is null if the terminal's own wallet must move it.
    """

    type = "settlement"
    coup: int
    revision: int
    status: Status
    net: int
    commission_owed: int
    bets: tuple[PaidView, ...]
    paid_by: MoneySource | None


@dataclass(frozen=True)
class CommissionDue(SeatMessage):
    """Deferred commission to debit now. Negative after a correction: credit it."""

    type = "commission_due"
    amount: int
    paid_by: MoneySource | None


@dataclass(frozen=True)
class BankPosted(SeatMessage):
    """For wallets: a terminal's bank or bid was taken. The terminal itself gets its reply."""

    type = "bank_posted"
    amount: int


@dataclass(frozen=True)
class Transfer(SeatMessage):
    """Bank money to credit, or to debit if negative.

    Causes: uncovered, passed, outbid, ended, correction, adjustment.
    """

    type = "transfer"
    amount: int
    cause: str
    coup: int | None
    paid_by: MoneySource | None


@dataclass(frozen=True)
class Unreconciled(SeatMessage):
    """What stood when the journal forked. The table will never settle it, and it moves no money.

    `banked` is the client's bank or bid.
    """

    type = "unreconciled"
    coup: int | None
    bets: tuple[BetView, ...]
    commission_owed: int
    banked: int


@dataclass(frozen=True)
class Balance(SeatMessage):
    """The seat's credit is now `available`. It only tells: the money has already moved.

    `change` is what moved for that `cause`, or null if the wallet has only reported a new balance.
    `coup` and `revision` are those of the bets or the settlement behind it.
    """

    type = "balance"
    available: int
    change: int | None
    cause: str
    coup: int | None
    revision: int | None


@dataclass(frozen=True)
class SeatLocked(SeatMessage):
    """The seat may not bet or bank or, if `lock` is null, it may again."""

    type = "seat_locked"
    lock: Lock | None


@dataclass(frozen=True)
class BankResult(SeatMessage):
    """What a coup did to this seat's bank, with a source of money. It moves none.

    `staked` is what the bank covered, and `net` is its gain after the `cagnotte`, or its loss.
    Each revision is absolute, not a difference.
    """

    type = "bank_result"
    coup: int
    revision: int
    status: Status
    staked: int
    net: int
    cagnotte: int


# The service gives each of these an `id`, as nothing else tells one from its repeat.
Payment = CommissionDue | Transfer | BankPosted
# These move no money, so the wallets get no copy.
Notice = Balance | SeatLocked | BankResult
# A terminal gets these as the numbered reply to its own command.
Confirmation = BetAccepted | BetCancelled | BankPosted


def messages_of(event: Event, after: Table) -> Iterator[SeatMessage]:
    match event:
        case books.Booked():
            yield from _balances(event, after)
        case books.SeatsLocked(seats, lock):
            yield from (SeatLocked(seat, lock) for seat in seats)
        case CoupFinished(result) | ResultRevised(result):
            yield from _bank_result(after.finished(result.coup))
        case wallet.SeatVacated(seat):
            yield Balance(seat, 0, None, "vacated", None, None)
        case wallet.BalanceHeard(seat, available, None):
            yield Balance(seat, available, None, "wallet", None, None)
        case wallet.BalanceHeard(seat, available, call) if call:
            change = -call.amount if call.kind == "debit" else call.amount
            yield Balance(seat, available, change, call.cause, call.coup, call.revision)
        case _ if (written := _write(event, after)) and not _in_chips(written, after):
            yield written


def _balances(booked: books.Booked, after: Table) -> list[Balance]:
    """Worked back from the credit that the seats end with."""
    found, credits = [], dict[str, int]()
    for moved in reversed(booked.movements):
        seat = moved.seat
        if seat and (account := account_of(seat, "cashier")) in (moved.source, moved.target):
            credit, change = credits.get(seat, after.books.credit(seat)), moved.change_to(account)
            credits[seat] = credit - change
            found.append(Balance(seat, credit, change, moved.cause, moved.coup, moved.revision))
    return found[::-1]


def _bank_result(past: Finished | None) -> Iterator[BankResult]:
    if past and past.rules.money and (held := past.bank) and held.holder and held.cover:
        result, staked = past.result, sum(part.amount for part in held.cover)
        taken = takings_of(past)
        about = (result.coup, result.revision, result.status)
        yield BankResult(held.holder, *about, staked, taken.banker_gain, taken.cagnotte)


def _in_chips(written: SeatMessage, table: Table) -> bool:
    about = written.coup if isinstance(written, Settlement | Transfer) else None
    return pays_in_chips(table, about) and not isinstance(written, CommissionDue)


def _write(event: Event, table: Table) -> SeatMessage | None:
    match event:
        case bank.BankPosted(seat, amount):
            return BankPosted(seat, amount)
        case bank.Transferred(seat, amount, cause, about):
            return Transfer(seat, amount, cause, about, source_of(table, about))
        case betting.BetPlaced(coup, bet):
            return BetAccepted(bet.client, coup, BetView(bet.id, bet.wager, bet.stake))
        case betting.BetCancelled(coup, bet):
            return BetCancelled(bet.client, coup, BetView(bet.id, bet.wager, bet.stake))
        case betting.Settled(client, coup, revision, status, paid, owed):
            bets = tuple(PaidView(bet.id, bet.wager, bet.stake, bet.returned) for bet in paid)
            net = sum(bet.returned - bet.stake for bet in bets)
            return Settlement(
                client, coup, revision, status, net, owed, bets, source_of(table, coup)
            )
        case betting.CommissionCalled(client, amount, about):
            return CommissionDue(client, amount, source_of(table, about))
        case betting.Unreconciled(client, coup, unsettled, owed, banked):
            views = tuple(BetView(bet.id, bet.wager, bet.stake) for bet in unsettled)
            return Unreconciled(client, coup, views, owed, banked)
    return None
