"""The events of the books and the wallet in words. None of them holds a card."""

from collections.abc import Mapping, Sequence

from croupier.audit.books.movements import Moved, with_credit
from croupier.audit.books.wallet import REFUSED
from croupier.journal.records import Step
from croupier_core.books import SUSPENSE, ItemCause, OpenItem, Receipt
from croupier_core.events import books, wallet
from croupier_core.state import Reservation
from croupier_core.wallet import Call

SEATS_NAMED = 12
_ITEM_CAUSES: Mapping[ItemCause, str] = {
    "closed-account": "a correction after the player had cashed out",
    "overdrawn": "the seat was overdrawn at its cash-out",
    "credit-refused": "the wallet refused the credit",
    "rollback-refused": "the wallet refused the rollback",
    "no-wallet": "the table no longer has a wallet to call",
    "undecided-debit": "a debit was awaited when the journal forked",
    "unsettled-bets": "bets stood when the journal forked",
    "unsettled-bank": "a bank or a bid stood when the journal forked",
    "unsettled-commission": "commission was owed when the journal forked",
}
_CLEARED = {
    "paid": "Settled by hand",
    "dropped": "Dropped",
    "retry": "Sent to the wallet again",
    "offset": "Cancelled out by another correction",
}


def of_books(step: Step) -> tuple[str, str] | None:
    """Its kind and its text."""
    match step.event:
        case books.Booked() as booked:
            return "money", "; ".join(map(moved, with_credit(booked, step.before)))
        case books.ReceiptIssued(issued):
            return "receipt", receipt(issued)
        case books.AccountClosed(seat):
            return "seat", f"The account of {seat} is closed"
        case books.CreditAdjusted(seat, amount, against, "adjusted"):
            return "seat", f"The credit of {seat} is adjusted by {amount:+}, against the {against}"
        case books.CreditAdjusted(seat, amount):
            credit = step.before.books.credit(seat)
            return "seat", f"The credit of {seat} is reconciled from {credit} to {credit + amount}"
        case books.SeatsLocked(names, None):
            return "seat", f"Unlocked: {seats(names)}"
        case books.SeatsLocked(names, lock):
            why = "by the staff" if lock == "staff" else "until a supervisor has reconciled them"
            return "seat", f"Locked {why}: {seats(names)}"
        case books.ItemListed() | books.ItemCleared() as change:
            return "item", change_to_list(change)
    return None


def of_wallet(step: Step) -> tuple[str, str] | None:
    match step.event:
        case wallet.Seeded():  # whoever had the seed could foretell every id
            text = "Transaction ids start from a new seed"
        case wallet.Reserved(reservation):
            text = f"Asked for {reserved(reservation)}"
        case wallet.Debited(reservation):
            text = f"Confirmed in time: {call(reservation.debit)}"
        case wallet.Declined(reservation, code) if code == REFUSED:
            text = f"Refused by the wallet: {call(reservation.debit)}"
        case wallet.Declined(reservation, code):
            text = f"Declined by the table ({code}): {call(reservation.debit)}"
        case wallet.CallQueued(queued):
            text = f"To be sent: {call(queued)}"
        case wallet.CallEnded(ended, taken):
            text = f"{'Taken' if taken else 'Not taken'} by the wallet: {call(ended)}"
        case wallet.SeatVacated(seat):
            text = f"The wallet has nobody at {seat}"
        case wallet.BalanceHeard(seat, available):
            text = f"The wallet gives {seat} a balance of {available}"
        case _:
            return None
    return "wallet", text


def moved(each: Moved) -> str:
    movement = each.movement
    way = f"from {_account(movement.source)} to {_account(movement.target)}"
    is_named = movement.seat is None or "/" in movement.source + movement.target
    why = movement.cause if is_named else f"{movement.cause}, {movement.seat}"
    now = "" if each.credit is None else f". The credit is now {each.credit}"
    return f"{movement.amount} {way} ({why}){now}"


def receipt(issued: Receipt) -> str:
    verb = "buys in for" if issued.kind == "buy-in" else "cashes out"
    parts = [f"Receipt {issued.number}: {issued.seat} {verb} {issued.amount}"]
    parts += [f"after {issued.commission} in commission"] * bool(issued.commission)
    parts += [f"and still owes {issued.owes}"] * bool(issued.owes)
    parts += [f"with {issued.dealer} dealing"] * bool(issued.dealer)
    return ", ".join(parts)


def change_to_list(event: books.ItemListed | books.ItemCleared) -> str:
    what = "On the staff's list" if isinstance(event, books.ItemListed) else _CLEARED[event.outcome]
    return f"{what}: {item(event.item)}"


def item(listed: OpenItem) -> str:
    way = "from" if listed.amount < 0 else "to"
    about = [f"coup {listed.coup}"] * bool(listed.coup)
    about += [f"transaction {listed.transaction}"] * bool(listed.transaction)
    about += [f"debit {debit}" for debit in listed.debits]
    text = f"item {listed.id}, {abs(listed.amount)} due {way} {listed.seat}"
    return f"{text}, as {_ITEM_CAUSES[listed.cause]}" + f" ({', '.join(about)})" * bool(about)


def call(made: Call) -> str:
    about = [made.cause] * (made.cause != made.kind) + [f"coup {made.coup}"] * bool(made.coup)
    about.append(f"transaction {made.transaction}")
    if made.debits:
        about.append(
            f"{'settles' if made.kind == 'credit' else 'reverses'} {' '.join(made.debits)}"
        )
    return f"a {made.kind} of {made.amount} for {made.seat} ({', '.join(about)})"


def reserved(reservation: Reservation) -> str:
    bets = "; ".join(f"{bet.stake} on {bet.wager} (bet {bet.id})" for bet in reservation.bets)
    return f"{call(reservation.debit)}: {bets or 'a bank or a bid'}"


def seats(names: Sequence[str]) -> str:
    more = len(names) - SEATS_NAMED
    return (", ".join(names[:SEATS_NAMED]) or "no seat") + f" and {more} more" * (more > 0)


def _account(account: str) -> str:
    kind, _, seat = account.partition("/")
    if seat:
        return f"the {'credit' if kind == 'seat' else kind} of {seat}"
    return "the staff's list" if account == SUSPENSE else f"the {account}"
