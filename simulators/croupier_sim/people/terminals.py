"""Simulated bet terminals."""

from collections.abc import Mapping, Sequence
from typing import Any

from croupier_sim.network.client import Body, Client
from croupier_sim.people.seat_record import SeatRecord
from croupier_sim.rules.ledger import Bet, Ledger


class Terminal(Client):
    """`bets` holds, by id, those of its own that the table accepted, less any cancelled.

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
        coup = self._present_coup() if coup is None else coup
        reply = self.send("place_bet", id=id or self.new_id(), coup=coup, wager=wager, stake=stake)
        if reply["ok"]:
            self.bets[reply["id"]] = Bet(coup, wager, stake)
        return reply

    def slip(self, stakes: Mapping[str, int], *, coup: int | None = None) -> Body:
        """Places these stakes, by wager: all of them or none. Gives the reply, even a refusal."""
        coup = self._present_coup() if coup is None else coup
        bets = {self.new_id(): Bet(coup, wager, stake) for wager, stake in stakes.items()}
        slip = [{"id": id, "wager": bet.wager, "stake": bet.stake} for id, bet in bets.items()]
        reply = self.send("place_bets", coup=coup, bets=slip)
        if reply["ok"]:
            self.bets |= bets
        return reply

    def cancel(self, bet: str, *more: str) -> Body:
        """Takes back the bets of these ids: all of them or none."""
        coup = self.bets[bet].coup
        if more:
            reply = self.send("cancel_bets", coup=coup, bets=[bet, *more])
        else:
            reply = self.send("cancel_bet", coup=coup, bet=bet)
        for id in {bet, *more} if reply["ok"] else ():
            self.bets.pop(id, None)
        return reply

    @property
    def available(self) -> int | None:
        """What the table now says that the seat can bet. None if it does not know."""
        return self.command("snapshot").get("available")

    @property
    def settlements(self) -> list[Body]:
        return [message for message in self.letters if message["type"] == "settlement"]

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

    def audit(self, ledger: Ledger, since: str = "") -> int:
        """Checks that each bet was settled once, as the ledger says. Gives how many were.

        Since a fork, nothing else may have been settled.
        """
        self.catch_up()
        record = SeatRecord(self.name, self.letters, since or self._forked_at)
        record.check_asked(self.bets)
        return record.check(ledger)

    def _present_coup(self) -> int:
        return self.command("snapshot")["state"]["coup"] or 0

    @property
    def _history(self) -> list[Body]:
        """Its messages from this journal and its parents, each once. A repeat keeps its time."""
        with self._lock:
            own = {(message["at"], message["client_seq"]): message for message in self.letters}
            return list((self._earlier | own).values())

    def _start_journal(self, journal: str | None) -> None:
        if self._journal is not None:
            self._earlier = {(each["at"], each["client_seq"]): each for each in self._history}
        super()._start_journal(journal)


def _latest(messages: Sequence[Body]) -> list[Body]:
    """The highest revision of each settlement. A fork may use a coup's id again, for other bets."""
    settlements = [message for message in messages if message["type"] == "settlement"]
    settlements.sort(key=lambda each: each["revision"])
    by_bets = {(s["coup"], *sorted(bet["id"] for bet in s["bets"])): s for s in settlements}
    return list(by_bets.values())


def _banked(messages: Sequence[Body]) -> int:
    moves = (message for message in messages if message["type"] in ("transfer", "reply"))
    return sum(m.get("amount", 0) * (1 if m["type"] == "transfer" else -1) for m in moves)
