"""What the staff do about the seats' money, at good moments and at awkward ones."""

from tests.oracle.house import SEATS
from tests.oracle.money import banked
from tests.oracle.world import Move, departure

NAMES = (
    "buy-in", "cash-out", "cash-out refused", "adjustment", "lock", "unlock", "reconcile",
    "clear an item",
)  # fmt: skip
BUY_IN = 700


def moves(world):
    for seat in SEATS:
        yield from (
            departure(m.name, m.act, *m.args, detail=m.detail) for m in unlocks(world, seat)
        )
        if not world.accounts.lock(seat):
            yield departure("lock", lock, seat, True, detail=seat)
        if world.controller.source == "cashier" or world.accounts.credit[seat]:
            yield from _at_the_cage(world, seat)
    for item in () if world.rival else world.controller.accounts.items:
        for outcome in item.outcomes:
            detail = f"{item.id} as {outcome}"
            yield departure("clear an item", clear, item, outcome, detail=detail)


def unlocks(world, seat):
    held = world.accounts.lock(seat)
    if held == "staff":
        return [Move("unlock", lock, (seat, False), seat)]
    if not held or world.rival:
        return []
    found = [Move("reconcile", reconcile, (s,), s or "every seat") for s in (seat, None)]
    if world.controller.source == "cashier":
        figure = max(world.true_credit[seat], 0)
        found.append(Move("reconcile", reconcile, (seat, figure), f"{seat} at {figure}"))
    return found


def _at_the_cage(world, seat):
    cashier, credit = world.controller.source == "cashier", world.accounts.credit[seat]
    shut = world.rival or world.accounts.lock(seat) == "unreconciled"
    in_play = world.book.staked(seat) or banked(world.screen)[seat]
    in_play = in_play or any(awaited.debit.seat == seat for awaited in world.calls.awaited)
    if shut or in_play or (world.book.debts[seat] and not cashier):
        yield departure(
            "cash-out refused", _attempt, {"type": "cash_out", "seat": seat}, detail=seat
        )
    else:
        yield departure("cash-out", cash_out, seat, detail=seat)
    if cashier:
        act = _attempt if shut or world.screen.closed else _send
        yield departure("buy-in", act, _buy_in(seat, BUY_IN), detail=seat)
    for amount, against in ((150, "house"), (-credit, "cage"), (-abs(credit) - 1, "house")):
        fields = {"type": "adjust_credit", "seat": seat, "amount": amount, "against": against}
        allowed = not shut and amount and (amount > 0 or credit + amount >= 0)
        act = _send if allowed else _attempt
        yield departure("adjustment", act, fields, detail=f"of {amount} to {seat}")


def takes_stakes(world):
    """Not while the wallet's bets are played out, after the table file has dropped it."""
    dropped = world.controller.source == "wallet" and world.house.money != "wallet"
    return not (dropped or world.screen.closed)


def provide(world, seat, amount):
    """A player who is short finds just enough for that."""
    if (short := amount - available(world, seat)) <= 0 or world.screen.closed:
        return
    if world.controller.source == "cashier":
        _send(world, _buy_in(seat, short))
    elif world.controller.source == "wallet":
        pay_into_wallet(world, seat, short)


def pay_into_wallet(world, player, amount):
    world.wallet.balances = world.wallet.balances.plus(player, amount)
    world.accounts.add_to_wallet(player, amount)


def available(world, seat):
    on_wallet = world.controller.source == "wallet"
    return (world.wallet.balances if on_wallet else world.accounts.credit)[seat]


def cash_out(world, seat):
    amount = max(world.accounts.worth["cashier", seat], 0)
    _send(world, {"type": "cash_out", "seat": seat, "amount": amount})


def lock(world, seat, locked):
    _send(world, {"type": "lock_seat", "seat": seat, "locked": locked})


def reconcile(world, seat, credit=None):
    _send(world, {"type": "reconcile", "seat": seat, "credit": credit})


def clear(world, item, outcome):
    _send(world, {"type": "clear_item", "item": item.id, "outcome": outcome, "amount": item.amount})


def _buy_in(seat, amount):
    return {"type": "buy_in", "seat": seat, "amount": amount}


def _send(world, fields):
    world.command(fields)


def _attempt(world, fields):
    world.attempt("console", **fields)
