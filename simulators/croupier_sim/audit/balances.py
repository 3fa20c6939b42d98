"""Checks where the money is now. `accounts` is the table's reply to that command."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from croupier_sim.common.errors import Discrepancy
from croupier_sim.network.client import Body
from croupier_sim.people.seat_record import SeatRecord
from croupier_sim.rules.ledger import Ledger

if TYPE_CHECKING:
    from croupier_sim.wallet.server import SimWallet


def check_stakes(records: Sequence[SeatRecord], accounts: Body, ledger: Ledger) -> None:
    """And the commission that is still owed, with any source of money or none."""
    seats = {each["seat"]: each for each in accounts["seats"]}
    for record in records:
        shown = seats.get(record.seat, {})
        owed = sum(payout.owed for payout in ledger.payouts(record.seat, record.bets).values())
        _expect(f"{record.seat}'s stakes", record.staked, shown.get("staked", 0))
        _expect(f"{record.seat}'s debt", owed - record.commission, shown.get("commission_owed", 0))


def check_credit(records: Sequence[SeatRecord], accounts: Body, ledger: Ledger) -> None:
    credits = {each["seat"]: each["available"] for each in accounts["seats"]}
    for record in records:
        _expect(f"{record.seat}'s credit", record.credit, credits.get(record.seat, 0))
        _expect(f"The credit that {record.seat} was told", record.credit, record.last_told or 0)
    given, lost = Counter[str](), 0
    for record in records:
        for each in record.by_staff:
            given[each["cause"]] += each["change"]
        payouts = ledger.payouts(record.seat, record.bets)
        lost += sum(record.bets[id].stake - payout.returned for id, payout in payouts.items())
    cashed_out = -given.pop("cash-out", 0)
    money_in = given.total() + sum(record.opening for record in records)
    where = {
        "cashed out": cashed_out,
        "credit": accounts["credit"],
        "stakes": accounts["staked"],
        "banks": sum(each["banked"] for each in accounts["seats"]),
        "the house": ledger.house_win(lost) + sum(record.commission for record in records),
        "the staff's list": sum(record.listed for record in records),
    }
    if money_in != sum(where.values()):
        raise Discrepancy(f"{money_in} came in, but {sum(where.values())} is found, as {where}.")


def check_receipts(messages: Iterable[Body], accounts: Body) -> None:
    """Each of the latest must have moved its seat's credit by its amount."""
    moves = (each for each in messages if each["type"] == "balance")
    moved = Counter((each["client"], each["cause"], abs(each["change"] or 0)) for each in moves)
    issued = Counter((each["seat"], each["kind"], each["amount"]) for each in accounts["receipts"])
    for seat, kind, amount in issued - moved:
        raise Discrepancy(f"{seat} has a receipt for a {kind} of {amount} that moved no such sum.")


def check_wallet(
    records: Sequence[SeatRecord], accounts: Body, wallet: "SimWallet", earlier: Collection[str]
) -> None:
    """`earlier` are the transactions from before a fork, which are for a person to reconcile."""
    wallet.check()
    moved, unsettled = wallet.movements(leaving_out=earlier)
    played = {record.seat: record.played for record in records}
    for seat in sorted({*played, *moved}):
        _expect(f"The change in {seat}'s wallet", played.get(seat, 0), moved[seat])
    in_play = {each["seat"] for each in accounts["seats"] if each["staked"] or each["banked"]}
    for debit in unsettled:
        if debit.seat not in in_play:
            raise Discrepancy(f"{debit!r} was neither settled nor rolled back.")


def _expect(what: str, right: int, found: int) -> None:
    if right != found:
        raise Discrepancy(f"{what} should be {right}, not {found}.")
