"""The verbs of a scenario that are about a seat's money."""

import time

from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.network.client import Body, accepted
from croupier_sim.scenarios import wallet_verbs
from croupier_sim.scenarios.words import Action, Reader, amount_of, at_most, one_of
from croupier_sim.table.fault_rig import FaultRig

_LOOK_SECONDS = 0.05


def _seat(words: list[str], options: Options) -> str:
    return one_of("seat", words[:1], options.seats)


def _only_seat(words: list[str], options: Options) -> str:
    at_most(1, words)
    return _seat(words, options)


def _needs(options: Options, *sources: str) -> None:
    if options.money not in sources:
        raise ValueError(f"That verb needs a source of money. Add `set money {sources[0]}`.")


def _buy_in(words: list[str], options: Options) -> Action:
    _needs(options, "cashier")
    seat, amount = _seat(words, options), amount_of(words[1:])
    return lambda table: table.buy_in(seat, amount)


def _cash_out(words: list[str], options: Options) -> Action:
    _needs(options, "cashier")
    seat = _only_seat(words, options)
    return lambda table: table.cash_out(seat)


def _lock(locked: bool) -> Reader:
    def read(words: list[str], options: Options) -> Action:
        seat = _only_seat(words, options)
        return lambda table: table.command("lock_seat", seat=seat, locked=locked)

    return read


def _reconcile(words: list[str], options: Options) -> Action:
    _needs(options, "cashier", "wallet")
    seat = _seat(words, options) if words else None
    credit = amount_of(words[1:]) if words[1:] else None
    return lambda table: table.supervisor.reconciles(seat, credit)


def _clear_items(words: list[str], _: Options) -> Action:
    outcome = one_of("outcome", words, ("paid", "dropped", "retry"))
    return lambda table: table.supervisor.clears_items(outcome)


def _slip(words: list[str], options: Options) -> Action:
    wagers, stakes = words[1::2], words[2::2]
    if not wagers or not len(set(wagers)) == len(wagers) == len(stakes):
        raise ValueError(
            "Give each wager once with its stake, as `slip seat-1 banker 500 tie 100`."
        )
    seat = options.seats.index(_seat(words, options))
    slip = {wager: amount_of([stake]) for wager, stake in zip(wagers, stakes, strict=True)}
    return lambda table: accepted("place_bets", table.terminals[seat].slip(slip))


def _cancel(words: list[str], options: Options) -> Action:
    at_most(2, words)
    seat, wagers = options.seats.index(_seat(words, options)), words[1:]

    def cancel(table: FaultRig) -> Body:
        terminal, coup = table.terminals[seat], table.state["coup"]
        placed = {id: bet for id, bet in terminal.bets.items() if bet.coup == coup}
        ids = [id for id, bet in placed.items() if bet.wager in wagers or not wagers]
        if not ids:
            raise ValueError(f"{terminal.name} has no such bet on this coup.")
        return accepted("cancel_bets", terminal.cancel(*ids))

    return cancel


def _expect_credit(words: list[str], options: Options) -> Action:
    _needs(options, "cashier", "wallet")
    seat, amount = _seat(words, options), amount_of(words[1:], signed=True)

    def expect(table: FaultRig) -> None:
        terminal = table.terminals[options.seats.index(seat)]
        deadline = time.monotonic() + _patience(options)
        while (found := terminal.available) != amount:
            if time.monotonic() >= deadline:
                raise Discrepancy(f"{seat}'s credit is {found}, not {amount}.")
            time.sleep(_LOOK_SECONDS)

    return expect


def _expect_item(words: list[str], options: Options) -> Action:
    _needs(options, "cashier", "wallet")
    if not (cause := "-".join(words)):
        raise ValueError("Name the item's cause, as `expect item credit-refused`.")

    def expect(table: FaultRig) -> Body:
        deadline = time.monotonic() + _patience(options)
        while True:
            items: list[Body] = table.command("accounts")["items"]
            if found := [item for item in items if item["cause"] == cause]:
                return found[0]
            if time.monotonic() >= deadline:
                raise Discrepancy(f"The staff's list has no {cause}, only {items}.")
            time.sleep(_LOOK_SECONDS)

    return expect


def _patience(options: Options) -> float:
    """A wallet answers in its own time."""
    return options.timeout if options.money == "wallet" else 0


def _wallet(words: list[str], options: Options) -> Action:
    if not options.simulates_wallet:
        raise ValueError("That verb needs the simulated wallet. Add `set money wallet`.")
    action = wallet_verbs.read_verb(words, lambda seat: _seat([seat], options))
    return lambda table: action(table.casino_wallet)


MONEY_VERBS: dict[str, Reader] = {
    "buy in": _buy_in,
    "cash out": _cash_out,
    "lock": _lock(True),
    "unlock": _lock(False),
    "reconcile": _reconcile,
    "clear items": _clear_items,
    "slip": _slip,
    "cancel": _cancel,
    "expect credit": _expect_credit,
    "expect item": _expect_item,
    "wallet": _wallet,
}
