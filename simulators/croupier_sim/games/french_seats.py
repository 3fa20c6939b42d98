"""The seats of a French game, which speak from their terminals or through the croupier."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from croupier_sim.common.options import Options
from croupier_sim.games import french_players
from croupier_sim.games.french_chips import Chips
from croupier_sim.network.client import Body, accepted
from croupier_sim.people.funds import Funds
from croupier_sim.people.screen import Screen
from croupier_sim.people.terminals import Terminal


class Seats:
    """`terminals` gives those that can be spoken through, and `players` those who play unasked.

    Any other seat has `patience` seconds to answer before the croupier does.
    """

    def __init__(
        self, options: Options, screen: Screen, funds: Funds, chance: random.Random
    ) -> None:
        self.terminals: Callable[[], Sequence[Terminal]] = tuple
        self.players: Callable[[], Sequence[str]] = tuple
        self.patience: Callable[[], float] = lambda: 0
        self.chips = Chips()
        self._in_chips = options.betting == "chips"
        self._screen = screen
        self._funds = funds
        self._chance = chance
        self._short: set[str] = set()  # who could not pay for the bank that is going

    @property
    def bank(self) -> Body:
        if not self._screen.lit:
            raise ValueError("A bank needs a running controller. Start one first.")
        bank: Body = self._screen.state["bank"]
        return bank

    def posts(self, seat: str, amount: int) -> None:
        """Takes the bank that is offered or, at an auction, bids."""
        self._pays(seat, "post_bank", turn=self.bank["turn"], amount=amount)

    def awards(self, seat: str = "") -> None:
        """Ends the auction, drawing lots between the highest bids unless a seat is named."""
        if not (bids := self.bank["bids"]):
            raise ValueError("Nobody has bid for the bank.")
        highest = sorted(name for name in bids if bids[name] == max(bids.values()))
        seat = seat or self._chance.choice(highest)
        self._screen.command("award_bank", turn=self.bank["turn"], seat=seat)

    def takes_back(self, seat: str) -> None:
        """The croupier undoes a bid or a bank. One that was awarded goes on as a bid."""
        before = _funds(self.bank, seat)
        self._screen.command("take_back_bank", turn=self.bank["turn"], seat=seat)
        self.chips.post(seat, _funds(self.bank, seat) - before)

    def declines(self) -> None:
        self.says(self.bank["asked"], "decline_bank", turn=self.bank["turn"])

    def passes(self) -> None:
        self.says(self.bank["holder"], "pass_bank", turn=self.bank["turn"])

    def keeps(self) -> None:
        self.says(self.bank["holder"], "keep_bank", turn=self.bank["turn"])

    def stakes(self, seat: str, wager: str, stake: int) -> None:
        self._pays(
            seat, "place_bet", coup=self._screen.state["coup"] or 0, wager=wager, stake=stake
        )

    def calls(self, seat: str, wager: str = "banco") -> None:
        self.stakes(seat, wager, self.bank["amount"])

    def says(self, seat: str | None, type: str, /, **fields: Any) -> None:
        terminal = None if self._in_chips else self._terminal(seat)
        if terminal is None:
            self._screen.command(type, **fields)
            return
        reply = terminal.bet(**fields) if type == "place_bet" else terminal.send(type, **fields)
        accepted(type, reply)
        self._screen.command("snapshot")  # the croupier's screen may be behind the terminal's

    def waits_for(self, seat: str | None, answered: Callable[[Body], object]) -> None:
        if seat not in self.players():
            self._screen.wait_briefly(answered, self.patience())

    def find_a_banker(self, pause: Callable[[], None]) -> None:
        """The players pass, offer and auction the bank until one will deal, or none can pay."""
        players = [seat for seat in self.players() if seat in self.bank["seats"]]
        if not players or self._screen.state["coup"]:
            return
        if self.bank["holder"]:
            self._turn_of(self.bank["holder"], "keep_bank")
        self._short.clear()
        while not self.bank["holder"] and not self._short.issuperset(players):
            pause()
            if self.bank["asked"]:
                self._turn_of(self.bank["asked"], "decline_bank")
                continue
            for seat in players:
                self._moves(seat)
            self.waits_for(None, lambda state: state["bank"]["holder"])
            pause()
            if self.bank["bids"] and not self.bank["holder"]:
                self.awards()

    def _turn_of(self, seat: str, if_silent: str) -> None:
        if seat in self.players():
            self._moves(seat)
            return
        turn = self.bank["turn"]
        self.waits_for(seat, lambda state: state["bank"]["turn"] != turn)
        if {"type": if_silent, "turn": turn} in self._screen.state["offers"]:
            self._screen.command(if_silent, turn=turn, tolerate=("stale", "out-of-turn"))

    def _moves(self, seat: str) -> None:
        if not (move := french_players.bank_move(self._chance, self._screen.state, seat)):
            return
        type, fields = move
        if type != "post_bank":
            self.says(seat, type, turn=self.bank["turn"])
        elif not self._funds.affords(seat, fields["amount"], partial(self.posts, seat, **fields)):
            self._short.add(seat)
            if self.bank["asked"] == seat:
                self.declines()

    def _pays(self, seat: str, type: str, /, **fields: Any) -> None:
        if self._in_chips:
            self._screen.command(type, seat=seat, **fields)
            self.chips.stake(seat, fields.get("stake", 0))
            self.chips.post(seat, fields.get("amount", 0))
        elif self._terminal(seat):
            self.says(seat, type, **fields)
        else:
            raise ValueError(f"{seat[:30]!r} has no simulated terminal. Use seat-1, seat-2...")

    def _terminal(self, seat: str | None) -> Terminal | None:
        return next((each for each in self.terminals() if each.name == seat), None)


def _funds(bank: Body, seat: str) -> int:
    amount: int = bank["amount"] if seat == bank["holder"] else bank["bids"].get(seat, 0)
    return amount
