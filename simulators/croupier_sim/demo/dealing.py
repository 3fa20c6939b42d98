"""Who deals in the demo. A visitor at the console may hold or void a coup under their hands."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from croupier_sim.common.errors import Discrepancy, TableHeld
from croupier_sim.network.client import Body
from croupier_sim.scenarios.sim_table import SimTable

_FOR_EVER = 1e9
_PATIENCE_SECONDS = 6
_VERBS = {"draw": "Draw to", "reveal": "Show", "choose": "Ask"}
_FINISH = "Finish the coup"


class _Step(NamedTuple):
    """What the main button says and does."""

    text: str
    take: Callable[[], object] | None = None
    draws: bool = False


def _told(state: Body) -> str | None:
    """The table's prompt in the button's words, if it is about the coup's cards."""
    prompt = state["prompt"]
    if prompt["to"] and prompt["action"] in _VERBS:
        hand = "ponte" if state["bank"] and prompt["to"] == "player" else prompt["to"]
        return f"{_VERBS[prompt['action']]} {hand.title()}"
    return _FINISH if prompt["action"] == "confirm" or prompt["code"] == "press-result" else None


def was_ended(table: SimTable) -> bool:
    last = table.state["last_result"]
    return bool(last) and last["coup"] == table.dealer.coup


def follow_new_shoe(table: SimTable) -> None:
    """A visitor may end the shoe at the console, or start the next one."""
    if table.state["phase"] in ("shoe-ended", "burning") and not table.dealer.shoe_is_over:
        table.dealer.starts_afresh()


def _be_patient(table: SimTable, seconds: Callable[[], float]) -> None:
    """The visitor's seat is the visitor's to speak for, and the croupier's if it stays silent."""
    table.dealer.terminals = table.dealer.bettors
    if table.state["bank"]:
        table.seats.patience = lambda: seconds() / max(1, table.options.speed or 1)


class Automatic:
    """Until somebody has the console, any surprise is the controller's fault, and is raised."""

    def __init__(self, table: SimTable, visited: Callable[[], bool]) -> None:
        self._table = table
        self._visited = visited
        _be_patient(table, lambda: _PATIENCE_SECONDS if visited() else 0)

    def controls(self) -> Body:
        return {}

    def request(self, action: str) -> bool:
        return False

    def advance(self) -> None:
        table, dealer = self._table, self._table.dealer
        try:
            if was_ended(table):
                dealer.abandons_coup()
            elif any(dealer.cards.values()):
                dealer.finishes_coup()
            else:
                follow_new_shoe(table)
                dealer.deals()
        except TableHeld:
            if self._visited():
                table.watcher.wait(lambda: not table.state["hold"], timeout=_FOR_EVER)
            else:
                table.supervisor.voids("Nobody was there to rule on the hold")
        except Discrepancy:
            if not self._visited():
                raise
            if not was_ended(table):
                self._start_again()

    def _start_again(self) -> None:
        state = self._table.command("snapshot")["state"]
        if state["coup"]:
            self._table.supervisor.rules("void", reason="The simulated dealer lost track")
        self._table.dealer.starts_afresh()


class Manual:
    """Any thread may `request` an action; `advance` carries it out."""

    def __init__(self, table: SimTable) -> None:
        self._table = table
        self._requests: queue.Queue[str] = queue.Queue(maxsize=1)
        self._busy = True
        self._turn = threading.RLock()  # so that the buttons are never those of a step under way
        self._plugged = True
        self._overdrawn = False
        self._note = ""
        table.dealer.checks_prompts = False
        _be_patient(table, lambda: 2 * _PATIENCE_SECONDS)

    def controls(self) -> Body:
        with self._turn:
            hold, step, busy = self._table.state.get("hold"), self._next_step(), self._busy
            complete = step.text == _FINISH and not self._table.dealer.next_step
        free = not (busy or hold)
        buttons = {
            "draw": (step.text, free and step.take is not None),
            "swap": ("Swap a card", free and step.draws),
            "overdraw": ("Overdraw", free and complete and not self._overdrawn),
            "cable": ("Unplug the shoe" if self._plugged else "Plug it back in", not busy),
        }
        return {
            "buttons": {name: {"text": text, "on": on} for name, (text, on) in buttons.items()},
            "note": "The table is held. Rule on it at the console." if hold else self._note,
        }

    def request(self, action: str) -> bool:
        with self._turn:
            if not self.controls()["buttons"].get(action, {}).get("on"):
                return False
            self._busy = True
            with suppress(queue.Full):
                self._requests.put_nowait(action)
        return True

    def advance(self) -> None:
        try:
            self._tidy()
            with self._turn:
                self._busy = not self._requests.empty()
            with suppress(queue.Empty):
                self._carry_out(self._requests.get(timeout=0.1))
        except TableHeld:
            pass
        except (Discrepancy, ValueError) as error:
            self._table.command("snapshot")  # raises if the controller has gone
            self._note = str(error)

    def _next_step(self) -> _Step:
        """After a swap the felt may call for other cards than the shoe does. The table decides."""
        state, dealer = self._table.state, self._table.dealer
        own, hand = dealer.next_step, state["prompt"]["to"]
        if state["hold"]:
            return _Step("Wait for a ruling")
        if self._plugged and any(dealer.cards.values()):
            if state["prompt"]["code"] == "camera":
                return _Step("Checking the cards")
            if (told := _told(state)) and told != (own or _FINISH):
                if own and not dealer.next_hand:
                    return _Step(told)  # until `_tidy` has caught up
                if state["prompt"]["action"] == "draw":
                    return _Step(told, partial(dealer.draws, to=hand), draws=True)
                if told == _FINISH:
                    return _Step(told, dealer.presses_result)
        return (
            _Step(own, dealer.steps, bool(dealer.next_hand))
            if own
            else _Step(_FINISH, self._finish)
        )

    def _finish(self) -> None:
        table, dealer = self._table, self._table.dealer
        try:
            dealer.finishes_coup()
        except Discrepancy:
            # A cut card keyed in at the console, or a void, moves the end of the shoe.
            ends_differ = (table.state["phase"] == "shoe-ended") != dealer.shoe_is_over
            if any(dealer.cards.values()) or not ends_differ:
                raise

    def _tidy(self) -> None:
        table, dealer = self._table, self._table.dealer
        if was_ended(table):
            self._busy, self._note = True, ""
            dealer.abandons_coup()
        if table.state["hold"] or not self._plugged:
            return
        if any(dealer.cards.values()):
            self._catch_up()
            return
        self._overdrawn = False
        if table.state["phase"] == "shoe-ended":
            self._note = "That was the shoe's last hand. Once the new shoe is burned, draw again."
        follow_new_shoe(table)
        if table.state["coup"] is None:
            self._busy = True
            dealer.opens_betting()
            dealer.collects_bets()

    def _catch_up(self) -> None:
        """A question may have been answered, or a hand shown, at the console or a terminal."""
        dealer = self._table.dealer
        own, told = dealer.next_step, _told(self._table.state)
        if own and told and told != own and not dealer.next_hand:
            self._busy = True
            dealer.steps()

    def _carry_out(self, action: str) -> None:
        dealer, step, self._note = self._table.dealer, self._next_step(), ""
        if action == "cable":
            (self._table.unplug if self._plugged else self._table.plug)("shoe")
            self._plugged = not self._plugged
            if not self._plugged:
                self._note = "No bets are taken, and cards go unheard. Draw one, and plug back in."
        elif action == "overdraw":
            self._overdrawn = True
            dealer.overdraws()
            self._note = "The shoe has noticed. Finishing the coup discards the extra card."
        elif action == "swap" and step.take and step.draws:
            dealer.swaps_next()
            step.take()
            self._note = "That is not the card that the shoe read. Play the coup out."
        elif action == "draw" and step.take:
            step.take()
