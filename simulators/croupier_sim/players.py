"""Simulated players at somebody else's table, which they know only through its broker."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

from croupier_sim.client import Body
from croupier_sim.games import dealer_of
from croupier_sim.terminals import Terminal

_FOR_EVER = 1e9


def play(terminals: Sequence[Terminal], seed: int, coups: int | None = None) -> Iterator[Body]:
    """Bets whenever betting opens. Gives each reply and settlement as it comes."""
    chance, first = random.Random(f"{seed}/players"), terminals[0]
    first.wait(lambda: first.state and first.board, "the table")
    last, played = None, 0
    while coups is None or played < coups:
        state = first.wait(partial(_newly_open, first, last), timeout=_FOR_EVER)
        last, played = _position(state), played + 1
        for terminal in terminals:
            for wager, stake in dealer_of(state["game"]).fancies(chance, state, first.board):
                yield {"client": terminal.name, **terminal.bet(wager, stake, coup=state["coup"])}
        first.wait(partial(_moved_on, first, last), timeout=_FOR_EVER)
        for terminal in terminals:
            terminal.catch_up()
            yield from (each for each in terminal.settlements if each["coup"] == state["coup"])


def _position(state: Body) -> object:
    return (state["journal"], state["coup"]) if state else None


def _moved_on(terminal: Terminal, last: object) -> bool:
    return _position(terminal.state) not in (last, None)


def _newly_open(terminal: Terminal, last: object) -> Body | None:
    betting = terminal.state.get("phase") == "betting"
    return terminal.state if betting and _moved_on(terminal, last) else None
