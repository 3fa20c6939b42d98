"""Simulated players at somebody else's table, which they know only through its broker."""

import random
import time
from collections.abc import Iterator, Sequence
from functools import partial

from croupier_sim.games import dealer_of
from croupier_sim.games.french_players import bank_move
from croupier_sim.network.client import Body
from croupier_sim.people.funds import NO_FUNDS
from croupier_sim.people.terminals import Terminal

_FOR_EVER = 1e9
_SHORT_SECONDS = 1


def play(terminals: Sequence[Terminal], seed: int, coups: int | None = None) -> Iterator[Body]:
    """Bets whenever betting opens. Gives each reply and settlement as it comes."""
    chance, first = random.Random(f"{seed}/players"), terminals[0]
    first.wait(lambda: first.state and first.board, "the table")
    last, turn, played = None, None, 0
    while coups is None or played < coups:
        state = first.wait(partial(_something_new, first, last, turn), timeout=_FOR_EVER)
        if state["phase"] != "betting":
            replies = [reply for each in terminals for reply in _banks(chance, state, each)]
            yield from replies
            turn = state["bank"]["turn"]
            if any(map(_lacks_funds, replies)):  # it may have the money by the next time round
                time.sleep(_SHORT_SECONDS)
                turn = None
            continue
        last, played = _position(state), played + 1
        for terminal in terminals:
            fancied = dealer_of(state["game"]).fancies(chance, state, first.board, terminal.name)
            for wager, stake in fancied:
                yield {"client": terminal.name, **terminal.bet(wager, stake, coup=state["coup"])}
        first.wait(partial(_settled, first, last), timeout=_FOR_EVER)
        for terminal in terminals:
            terminal.catch_up()
            yield from (each for each in terminal.settlements if each["coup"] >= state["coup"])


def _banks(chance: random.Random, state: Body, terminal: Terminal) -> Iterator[Body]:
    bank = state["bank"]
    if move := bank_move(chance, state, terminal.name):
        reply = terminal.send(move[0], turn=bank["turn"], **move[1])
        yield {"client": terminal.name, **reply}
        if _lacks_funds(reply) and bank["asked"] == terminal.name:
            yield {"client": terminal.name, **terminal.send("decline_bank", turn=bank["turn"])}


def _lacks_funds(reply: Body) -> bool:
    return not reply["ok"] and reply["error"]["code"] in NO_FUNDS


def _position(state: Body) -> object:
    return (state["journal"], state["coup"]) if state else None


def _moved_on(terminal: Terminal, last: object) -> bool:
    return _position(terminal.state) not in (last, None)


def _settled(terminal: Terminal, last: object) -> bool:
    """After a tie in Chemin de Fer, the stakes stay up for another coup."""
    state = terminal.state
    carried = state.get("bank") and state["bank"]["stakes"] and state["phase"] != "betting"
    return _moved_on(terminal, last) and not carried


def _something_new(terminal: Terminal, last: object, turn: str | None) -> Body | None:
    """A state with betting newly open, or with a new question about the bank."""
    state = terminal.state
    if state.get("phase") == "betting":
        return state if _moved_on(terminal, last) else None
    asks = state.get("bank") and not state["coup"] and state["bank"]["turn"] != turn
    return state if asks else None
