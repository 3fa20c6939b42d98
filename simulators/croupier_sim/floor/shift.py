"""A table's people at work, with the slips and rulings that an office is there to see."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count

from croupier_sim.common.errors import Discrepancy, Refusal, TableHeld
from croupier_sim.demo.dealing import follow_new_shoe, was_ended
from croupier_sim.floor.table import FloorTable
from croupier_sim.network.client import Body

COUPS_A_TURN = 12  # and then the next dealer takes over
RULING_SECONDS = 40  # a hold waits this long for a visitor, at a real pace
_FIRST_INCIDENT, _BETWEEN_INCIDENTS = (2, 3), (4, 9)
_REST_SECONDS = 1
_FOR_EVER = 1e9


class Shift:
    """Anybody may close the table, change its limits or rule at its console meanwhile.

    Whatever else surprises the dealer goes to `complain`, and play starts again on a new shoe.
    """

    def __init__(self, table: FloorTable, place: int, complain: Callable[[str], None]) -> None:
        self._table = table
        self._complain = complain
        self._incidents = self._schedule(place)
        self._played = 0
        self._lost = bool(table.state["shoe"])  # an earlier run's cards are gone

    def results(self, coups: int | None) -> Iterator[Body]:
        """Each revision as it comes, until so many coups have ended."""
        table = self._table
        seq = table.state["seq"]
        while coups is None or self._played < coups:
            self._advance()
            for result in [each for each in table.results if each["seq"] > seq]:
                seq, self._played = result["seq"], self._played + (result["revision"] == 1)
                yield result

    def _advance(self) -> None:
        table = self._table
        began = table.state.get("seq", 0)
        try:
            try:
                self._work()
            except TableHeld:
                self._rule()
        except Discrepancy as surprise:
            table.stopping.wait(_REST_SECONDS)  # a refusal can overtake the state that explains it
            table.check_running()
            states = table.watcher.messages("state")
            closed = any(state["closed"] for state in states if state["seq"] >= began)
            if not (closed or (table.state and was_ended(table))):
                self._complain(str(surprise))
                if self._lost:  # it cannot even start again, as when the supervisor is dismissed
                    table.stopping.wait(RULING_SECONDS)
                self._lost = True

    def _work(self) -> None:
        table, dealer = self._table, self._table.dealer
        if self._lost:
            self._start_again()
        elif was_ended(table):
            dealer.abandons_coup()
        elif table.state["hold"]:
            self._rule()
        elif any(dealer.cards.values()):
            dealer.finishes_coup()
        elif table.state["closed"]:
            table.watcher.wait(lambda: not table.state.get("closed"), timeout=_FOR_EVER)
        else:
            follow_new_shoe(table)
            self._take_turns()
            next(self._incidents)()

    def _start_again(self) -> None:
        table = self._table
        state = table.command("snapshot")["state"]
        if state["coup"]:
            reason = "The simulated dealer lost track"
            table.supervisor.rules("void", reason=reason, discard_waiting=True)
        elif state["hold"]:
            self._end_hold()
        table.dealer.starts_afresh()
        self._lost = False

    def _take_turns(self) -> None:
        dealers = self._table.cast.dealers
        due = dealers[self._played // COUPS_A_TURN % len(dealers)]
        if not self._played % COUPS_A_TURN or self._table.state["dealer"] is None:
            with suppress(Refusal):
                self._table.command("hand_over", dealer=due)

    def _rule(self) -> None:
        table = self._table
        due = time.monotonic() + RULING_SECONDS / (table.options.speed or _FOR_EVER)
        table.watcher.wait(
            lambda: not table.state["hold"] or time.monotonic() > due, timeout=_FOR_EVER
        )
        if table.state["hold"]:
            self._end_hold()

    def _end_hold(self) -> None:
        table = self._table
        if table.state["hold"]["code"] == "dispute" or not table.state["coup"]:
            table.supervisor.resumes("The layout is right")
        else:
            table.supervisor.voids("The cards cannot be trusted")

    # What happens in a coup

    def _schedule(self, place: int) -> Iterator[Callable[[], object]]:
        """Tables start at different places in the list, so that a floor soon has one of each."""
        table = self._table
        chance = random.Random(f"{table.options.seed}/incidents")
        incidents = [self._spoil_a_card, self._disputes, self._is_corrected]
        for turn in count():
            for _ in range(chance.randint(*_BETWEEN_INCIDENTS if turn else _FIRST_INCIDENT)):
                yield table.dealer.deals
            yield incidents[(place + turn) % len(incidents)]
            if not turn:  # until a shoe has ended, an office has no anchor and no open timeline
                yield table.dealer.cuts_shoe_short

    def _spoil_a_card(self) -> None:
        if self._table.options.camera:
            self._table.dealer.swaps_next()
            self._table.dealer.deals()
        else:
            self._calls_supervisor("dropped-card")

    def _disputes(self) -> None:
        self._calls_supervisor("dispute")

    def _calls_supervisor(self, cause: str) -> None:
        table = self._table
        table.dealer.takes_bets()
        table.dealer.steps()
        table.command("call_supervisor", coup=table.state["coup"], cause=cause)
        table.command("snapshot")

    def _is_corrected(self) -> None:
        """Each hand was given the other's cards. After a natural, that changes no draw."""
        table = self._table
        if table.options.game != "punto-banco" or table.dealer.shoe_is_over:
            table.dealer.deals()
            return
        player, banker = (hand["cards"] for hand in table.dealer.deals("natural")["hands"].values())
        cards = " ".join([banker[0], player[0], banker[1], player[1]])
        table.supervisor.corrects(cards, "The hands were laid the wrong way round")
