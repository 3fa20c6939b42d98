"""Simulated bet terminals, and a ledger of what they should be paid."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from croupier_sim.client import Body, Client
from croupier_sim.errors import Discrepancy


class Bet(NamedTuple):
    coup: int
    wager: str
    stake: int


Payer = Callable[[Bet], int]
"""What a bet returns, its stake included."""


class Ledger:
    """How each coup pays, from the cards that the dealer dealt. It hears nothing from the table."""

    def __init__(self) -> None:
        self.coups: dict[int, Payer] = {}

    def void(self, coup: int) -> None:
        self.coups[coup] = lambda bet: bet.stake

    def returns(self, seat: str, bets: Mapping[str, Bet]) -> dict[str, int]:
        """By bet id, for the coups that are over."""
        return {id: self.coups[b.coup](b) for id, b in bets.items() if b.coup in self.coups}

    def banked(self, seat: str) -> int:
        """Paid to the seat out of banks, less what it posted."""
        return 0


class Terminal(Client):
    """`bets` holds, by id, those that the table accepted and that were not cancelled.

    When the journal forks, they leave it. Those that were never settled go to `unreconciled`.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.bets: dict[str, Bet] = {}
        self.unreconciled: dict[str, Bet] = {}
        self._forked_at = ""
        self._earlier: dict[tuple[str, int], Body] = {}  # what the journal's parents sent
        self._journal = None
        super().__init__(*args, topics=("heartbeat", "state", "board"), **kwargs)

    def bet(self, wager: str, stake: int, *, coup: int | None = None, id: str = "") -> Body:
        """Gives the reply, even a refusal. Without a `coup`, it bets on the present one."""
        if coup is None:
            coup = self.command("snapshot")["state"]["coup"] or 0
        reply = self.send("place_bet", id=id or self.new_id(), coup=coup, wager=wager, stake=stake)
        if reply["ok"]:
            self.bets[reply["id"]] = Bet(coup, wager, stake)
        return reply

    def cancel(self, bet: str) -> Body:
        reply = self.send("cancel_bet", coup=self.bets[bet].coup, bet=bet)
        if reply["ok"]:
            del self.bets[bet]
        return reply

    @property
    def settlements(self) -> list[Body]:
        return [letter for letter in self.letters if letter["type"] == "settlement"]

    @property
    def banked(self) -> int:
        """Its transfers, less the banks and bids that it posted."""
        return _banked(self._history)

    @property
    def net(self) -> int:
        """Won less lost, by the latest revision of each settlement, and with `banked`.

        It counts what was paid before a fork, once, even if the journal has lost that.
        """
        return sum(each["net"] for each in _latest(self._history)) + self.banked

    def follows_fork(self, at: str) -> None:
        self.catch_up()
        settled = {bet["id"] for each in _latest(self._history) for bet in each["bets"]}
        self.unreconciled |= {id: bet for id, bet in self.bets.items() if id not in settled}
        self.bets.clear()
        self._forked_at = at

    def starts_afresh(self) -> None:
        """For a new journal, which has no parent."""
        self.bets.clear()
        self.unreconciled.clear()
        self._earlier.clear()
        self._forked_at = ""

    def audit(self, ledger: Ledger) -> int:
        """Checks that each bet was settled once, as the ledger says. Gives how many were.

        Since a fork, nothing else may have been settled.
        """
        self.catch_up()
        letters = [letter for letter in self.letters if letter["at"] >= self._forked_at]
        settlements = [letter for letter in letters if letter["type"] == "settlement"]
        latest = {settlement["coup"]: settlement for settlement in settlements}
        if len({(each["coup"], each["revision"]) for each in settlements}) < len(settlements):
            raise Discrepancy(f"{self.name} had one revision of a coup settled twice.")
        paid = sorted((b["id"], b["returned"]) for each in latest.values() for b in each["bets"])
        due = sorted(ledger.returns(self.name, self.bets).items())
        if paid != due:
            odd = sorted(set(paid) ^ set(due))[:4]
            raise Discrepancy(f"{self.name}'s settlements and the ledger differ in {odd or paid}.")
        if (moved := _banked(letters)) != (banked := ledger.banked(self.name)):
            raise Discrepancy(f"{self.name}'s banks should net {banked}, not {moved}.")
        net = sum(each["net"] for each in latest.values())
        if net != sum(returned - self.bets[id].stake for id, returned in due):
            raise Discrepancy(f"{self.name}'s settlements have a wrong net.")
        return len(due)

    @property
    def _history(self) -> list[Body]:
        """Its letters from this journal and its parents, each once. A repeat keeps its time."""
        with self._changed:
            own = {(letter["at"], letter["client_seq"]): letter for letter in self.letters}
            return list((self._earlier | own).values())

    def _start_journal(self, journal: str | None) -> None:
        if self._journal is not None:
            self._earlier = {(each["at"], each["client_seq"]): each for each in self._history}
        super()._start_journal(journal)


def _latest(letters: Sequence[Body]) -> list[Body]:
    """The highest revision of each settlement. A fork may use a coup's id again, for other bets."""
    settlements = [letter for letter in letters if letter["type"] == "settlement"]
    settlements.sort(key=lambda each: each["revision"])
    by_bets = {(s["coup"], *sorted(bet["id"] for bet in s["bets"])): s for s in settlements}
    return list(by_bets.values())


def _banked(letters: Sequence[Body]) -> int:
    moves = (letter for letter in letters if letter["type"] in ("transfer", "reply"))
    return sum(m.get("amount", 0) * (1 if m["type"] == "transfer" else -1) for m in moves)
