"""Books the money that an input has moved, in the same commit, and queues it for the wallet."""

from collections.abc import Iterable

from croupier_core.books import BANK, HOUSE, STAKES, Movement, account_of
from croupier_core.deciding import items, wallet
from croupier_core.deciding.draft import Draft, Steps
from croupier_core.deciding.payments import Payment, payments
from croupier_core.events.bank import Transferred
from croupier_core.events.betting import Unreconciled
from croupier_core.events.books import Booked, ItemListed, SeatsLocked
from croupier_core.events.coup import ResultRevised
from croupier_core.events.table import Forked
from croupier_core.events.wallet import CallQueued
from croupier_core.phrases import phrase
from croupier_core.state import Table, debits_of
from croupier_core.wallet import Call

_DEBITED = ("bet", "posted")  # by a call that the wallet has already answered
# A wallet is told of a loss, so that it can close the debit, and a seat of an empty cash-out.
_WORTH_A_ZERO = {("wallet", "settlement"), ("wallet", "ended"), ("cashier", "cash-out")}
# Putting a bank back is not among them: a cash-out by anyone whom that concerns rules it out.
_CORRECTIONS = ("resettlement", "adjustment", "commission")


def with_books(before: Table, steps: Steps) -> Steps:
    if not steps or not _involves_books(before, steps):
        return steps
    draft = Draft(steps[-1][1])
    _book(draft, [*payments(before, steps), *_lost_banks(before, steps)])
    wallet.roll_back_late_debits(draft)
    wallet.list_calls_with_no_wallet(draft)
    _tell_the_dealer(draft, [*steps, *draft.steps])
    return [*steps, *draft.steps]


def set_aside(draft: Draft, left: Unreconciled) -> None:
    """At a fork, what a seat had in play goes on the staff's list."""
    table, seat = draft.table, left.client
    if table.rules.money is None:
        return
    if left.bets:
        staked, debits = sum(bet.stake for bet in left.bets), debits_of(left.bets)
        items.add(draft, STAKES, "unsettled-bets", seat, staked, left.coup, debits=debits)
    if left.banked and table.bank:
        debits = table.bank.debits.get(seat, ())
        items.add(draft, BANK, "unsettled-bank", seat, left.banked, debits=debits)
    if left.commission_owed:
        items.add(draft, HOUSE, "unsettled-commission", seat, -left.commission_owed)


def lock_for_reconciling(draft: Draft, terminals: Iterable[str]) -> None:
    """Every seat, as one with no credit on record may have bought in since."""
    seats = dict.fromkeys((*terminals, *dict(draft.table.books.credits())))
    draft.emit(SeatsLocked(tuple(seats), "unreconciled"))


def _involves_books(before: Table, steps: Steps) -> bool:
    """A table may have had another source of money before."""
    now = before.rules.money or steps[-1][1].rules.money
    return bool(now or before.books.balances or before.books.items) or any(
        isinstance(event, ResultRevised) for event, _ in steps
    )


def _book(draft: Draft, moved: list[Payment | Movement]) -> None:
    books, movements = draft.table.books, []
    for each in _added_up(moved):
        if isinstance(each, Movement):
            movements.append(each)
        elif not (each.amount or (each.source, each.cause) in _WORTH_A_ZERO):
            continue
        elif each.source == "wallet":
            if each.amount:
                movements.append(_movement(each))
            if each.cause not in _DEBITED:
                _queue_credit(draft, each)
        elif each.coup and each.cause in _CORRECTIONS and books.has_left(each.seat, each.coup):
            items.add_correction(draft, each.against, each.seat, each.amount, each.coup)
        else:
            movements.append(_movement(each))
    if movements:
        draft.emit(Booked(tuple(movements)))


def _added_up(moved: list[Payment | Movement]) -> list[Payment | Movement]:
    """A slip is one payment. Only one seat's command can place or cancel bets at a time."""
    slip = [each for each in moved if isinstance(each, Payment) and each.against == STAKES]
    if len(slip) < 2:
        return moved
    debits = tuple(dict.fromkeys(debit for each in slip for debit in each.debits))
    whole = slip[0]._replace(amount=sum(each.amount for each in slip), debits=debits)
    return [whole, *(each for each in moved if each not in slip)]


def _movement(paid: Payment) -> Movement:
    account = account_of(paid.seat, paid.source)
    return Movement.of(
        paid.against, account, paid.amount, paid.cause, paid.seat, paid.coup, paid.revision
    )


def _queue_credit(draft: Draft, paid: Payment) -> None:
    transaction = draft.table.wallet.next_transaction
    about = (paid.coup, paid.cause, paid.debits, paid.revision)
    draft.emit(CallQueued(Call("credit", transaction, paid.seat, paid.amount, *about)))


def _lost_banks(before: Table, steps: Steps) -> list[Payment]:
    """No transfer follows a bank that has lost everything, but its debits are over."""
    then, now = before.bank, steps[-1][1].bank
    if then is None or then is now or before.rules.money != "wallet" or not then.holder:
        return []
    told = any(isinstance(event, Forked) or _pays(event, then.holder) for event, _ in steps)
    if told or (now and now.holder == then.holder):
        return []
    return [Payment("wallet", then.holder, 0, BANK, "ended", debits=then.debits[then.holder])]


def _pays(event: object, seat: str) -> bool:
    return isinstance(event, Transferred) and event.seat == seat and event.cause != "uncovered"


def _tell_the_dealer(draft: Draft, steps: Steps) -> None:
    """Alerts are public, so they name no seat and no amount."""
    books, events = draft.table.books, [event for event, _ in steps]
    forked = any(isinstance(event, Forked) for event in events)  # which clears every alert
    if not books.items:
        draft.clear_alerts("items")
    elif forked or any(isinstance(event, ItemListed) for event in events):
        draft.alert(phrase("money-listed"), "items")
    moved = (each for event in events if isinstance(event, Booked) for each in event.movements)
    charged = (m.seat for m in moved if m.seat and m.source == account_of(m.seat, "cashier"))
    alerted = any(alert.source == "overdraft" for alert in draft.table.alerts)
    if any(books.credit(seat) < 0 for seat in (dict(books.credits()) if forked else charged)):
        draft.alert(phrase("seat-overdrawn"), "overdraft")
    elif alerted and all(credit >= 0 for _, credit in books.credits()):
        draft.clear_alerts("overdraft")
