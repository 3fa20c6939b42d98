"""Simulated bet terminals, and a ledger of what they should be paid."""

from collections.abc import Callable, Mapping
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
    """`bets` holds, by id, those that the table accepted and that were not cancelled."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.bets: dict[str, Bet] = {}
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
        moves = (letter for letter in self.letters if letter["type"] != "commission_due")
        return sum(m.get("amount", 0) * (1 if m["type"] == "transfer" else -1) for m in moves)

    @property
    def net(self) -> int:
        """Won less lost, by the latest revision of each settlement, and with `banked`."""
        settled: int = sum({each["coup"]: each["net"] for each in self.settlements}.values())
        return settled + self.banked

    def audit(self, ledger: Ledger) -> int:
        """Checks that each bet was settled once, as the ledger says. Gives how many were."""
        self.catch_up()
        settlements = self.settlements
        latest = {settlement["coup"]: settlement for settlement in settlements}
        if len({(each["coup"], each["revision"]) for each in settlements}) < len(settlements):
            raise Discrepancy(f"{self.name} had one revision of a coup settled twice.")
        paid = sorted((b["id"], b["returned"]) for each in latest.values() for b in each["bets"])
        due = sorted(ledger.returns(self.name, self.bets).items())
        if paid != due:
            odd = sorted(set(paid) ^ set(due))[:4]
            raise Discrepancy(f"{self.name}'s settlements and the ledger differ in {odd or paid}.")
        if self.banked != (banked := ledger.banked(self.name)):
            raise Discrepancy(f"{self.name}'s banks should net {banked}, not {self.banked}.")
        if self.net - banked != sum(returned - self.bets[id].stake for id, returned in due):
            raise Discrepancy(f"{self.name}'s settlements have a wrong net.")
        return len(due)
