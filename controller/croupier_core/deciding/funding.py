"""Whether a seat has the money for a bet or a bank and, with a wallet, how it is asked for."""

from itertools import accumulate

from croupier_core.deciding.draft import Draft, Refused, require
from croupier_core.events.wallet import Reserved
from croupier_core.state import Bet, Reservation, Table
from croupier_core.wallet import Call

# What a dead wallet leaves unanswered must stay bounded, and each new debit may add to it.
UNANSWERED_PER_SEAT_MAX = 100
UNANSWERED_MAX = 10_000


def require_unlocked(table: Table, seat: str) -> None:
    if lock := table.books.locks.get(seat):
        raise Refused(f"seat-locked/{lock}")


def require_funds(table: Table, seat: str, amount: int, bets: tuple[Bet, ...] = ()) -> None:
    """A wallet has the last word on its own balances, so it is only checked for being there."""
    require_unlocked(table, seat)
    if table.rules.money == "cashier" and amount > (credit := table.books.credit(seat)):
        raise shortfall(credit, amount, bets)
    if table.rules.money == "wallet":
        require(has_wallet(table) and not _is_backed_up(table, seat), "wallet-down")


def shortfall(available: int | None, amount: int, bets: tuple[Bet, ...]) -> Refused:
    """Names the first bet that the money does not stretch to. A wallet's balance may be stale."""
    if available is None or available >= amount:
        named = {"wager": bets[0].wager} if bets else {}
        return Refused("insufficient-funds", **named)
    limit, totals = max(available, 0), accumulate(bet.stake for bet in bets)
    if short := [bet for bet, total in zip(bets, totals, strict=True) if total > limit]:
        return Refused("insufficient-funds/wager", wager=short[0].wager, limit=limit)
    return Refused("insufficient-funds/bank", limit=limit)


def has_wallet(table: Table) -> bool:
    """Whether the table file names one, which is not so if the rules are about to drop it."""
    return (table.next_rules or table.rules).money == "wallet"


def reserve_bets(draft: Draft, command: str, bets: tuple[Bet, ...], *, slip: bool) -> None:
    table, amount = draft.table, sum(bet.stake for bet in bets)
    debit = Call(
        "debit", table.wallet.next_transaction, bets[0].client, amount, table.current.id, "bet"
    )
    draft.emit(Reserved(Reservation(debit, command, bets, slip)))


def reserve_bank(draft: Draft, command: str, seat: str, amount: int, turn: str) -> None:
    debit = Call("debit", draft.table.wallet.next_transaction, seat, amount, None, "posted")
    draft.emit(Reserved(Reservation(debit, command, turn=turn)))


def _is_backed_up(table: Table, seat: str) -> bool:
    seats = [
        *(call.seat for call in table.wallet.outbox.values()),
        *(reservation.debit.seat for reservation in table.reserved.values()),
        *(item.seat for item in table.books.items),
    ]
    return len(seats) >= UNANSWERED_MAX or seats.count(seat) >= UNANSWERED_PER_SEAT_MAX
