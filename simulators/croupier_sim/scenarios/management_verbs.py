"""The verbs of a scenario that are about limits, closing and the tray's chips."""

from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.scenarios.words import Action, Reader, amount_of
from croupier_sim.table.fault_rig import FaultRig


def _limits(words: list[str]) -> tuple[str, dict[str, int]]:
    if len(words) != 3:
        raise ValueError("Give a wager, its minimum and its maximum, as `banker 500 90000`.")
    return words[0], {"min": amount_of(words[1:2]), "max": amount_of(words[2:])}


def _set_limits(words: list[str], _: Options) -> Action:
    with_notice = words[3:4] == ["after"]
    wager, limits = _limits(words[:3] if with_notice else words)
    seconds = amount_of(words[4:]) if with_notice else None
    return lambda table: table.supervisor.sets_limits({wager: limits}, seconds)


def _expect_limits(words: list[str], _: Options) -> Action:
    wager, limits = _limits(words)

    def in_force(table: FaultRig) -> bool:
        return bool(limits.items() <= table.watcher.board["wagers"].get(wager, {}).items())

    return lambda table: table.wait(lambda: in_force(table), f"limits of {' '.join(words)}")


def _close(words: list[str], _: Options) -> Action:
    if len(words) not in (0, 2):
        raise ValueError("Give the count and the drop, or neither, as `close table 90000 25000`.")
    chips, drop = [amount_of([word]) for word in words] or (None, None)
    return lambda table: table.supervisor.closes(chips, drop)


def _open(words: list[str], _: Options) -> Action:
    chips = amount_of(words) if words else None
    return lambda table: table.supervisor.opens(chips)


def _fill(words: list[str], _: Options) -> Action:
    amount = amount_of(words)
    return lambda table: table.supervisor.fills(amount)


def _credit(words: list[str], _: Options) -> Action:
    amount = amount_of(words)
    return lambda table: table.supervisor.credits(amount)


def _expect_win(words: list[str], _: Options) -> Action:
    amount = amount_of(words, signed=True)

    def expect(table: FaultRig) -> None:
        if (win := table.supervisor.period["win"]) != amount:
            raise Discrepancy(f"The chip win is {'unknown' if win is None else win}, not {amount}.")

    return expect


MANAGEMENT_VERBS: dict[str, Reader] = {
    "limits": _set_limits,
    "close table": _close,
    "open table": _open,
    "fill": _fill,
    "credit": _credit,
    "expect limits": _expect_limits,
    "expect win": _expect_win,
}
