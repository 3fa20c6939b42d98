"""One seat's numbered messages, booked as docs/mqtt.md tells a wallet to book them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from croupier_sim.common.errors import Discrepancy
from croupier_sim.network.client import Body
from croupier_sim.rules.ledger import Bet, Ledger

_BY_STAFF = ("buy-in", "cash-out", "overdrawn", "adjusted", "reconciled")


class SeatRecord:
    """Whoever sent the seat's commands. Only what came at or after `since`, a fork, is booked.

    `ended` has the time of each coup's first result, which tells whose coup it was.
    """

    def __init__(
        self,
        seat: str,
        messages: Iterable[Body],
        since: str = "",
        ended: Mapping[int, str] | None = None,
    ) -> None:
        self.seat = seat
        self.accepted: dict[str, Bet] = {}
        self.bets: dict[str, Bet] = {}  # less those cancelled
        self.settlements: list[Body] = []
        self.played = 0  # what its bets, banks and commission have come to
        self.banked = 0
        self.commission = 0  # called in
        self.listed = 0  # the part of `played` that is for players who had cashed out
        self.opening = 0  # the credit at the fork
        self.by_staff: list[Body] = []
        self.last_told: int | None = None
        self._returned: dict[str, int] = {}
        self._ended = ended or {}
        self._left_at = ""
        self._listed_at = ""
        for message in messages:
            if message["type"] == "balance":
                self.last_told = message["available"]
            if message["at"] >= since:
                self._book(message)
            elif message["type"] == "balance":
                self.opening = message["available"]

    @property
    def staked(self) -> int:
        return sum(bet.stake for id, bet in self.bets.items() if id not in self._returned)

    @property
    def credit(self) -> int:
        """At a table with seat credit."""
        given: int = sum(each["change"] for each in self.by_staff)
        return self.opening + given + self.played - self.listed

    def check(self, ledger: Ledger) -> int:
        """Each bet must be settled once, as the ledger says. Gives how many are."""
        seat, revisions = self.seat, Counter((s["coup"], s["revision"]) for s in self.settlements)
        if max(revisions.values(), default=0) > 1:
            raise Discrepancy(f"{seat} had one revision of a coup settled twice.")
        latest = {each["coup"]: each for each in self.settlements}.values()
        payouts = ledger.payouts(seat, self.bets)
        due = [(id, *self.bets[id][1:], payout.returned) for id, payout in payouts.items()]
        paid = [
            (bet["id"], bet["wager"], bet["stake"], bet["returned"])
            for each in latest
            for bet in each["bets"]
        ]
        if sorted(paid) != sorted(due):
            wrong, right = Counter(paid) - Counter(due), Counter(due) - Counter(paid)
            raise Discrepancy(
                f"{seat}'s settlements and the ledger differ: the table returned "
                f"{_describe(wrong)}, and the ledger returns {_describe(right)}."
            )
        if self.banked != (banked := ledger.banked(seat)):
            raise Discrepancy(f"{seat}'s banks should net {banked}, not {self.banked}.")
        for each in latest:
            net = sum(bet["returned"] - bet["stake"] for bet in each["bets"])
            owed = sum(payouts[bet["id"]].owed for bet in each["bets"])
            if (each["net"], each["commission_owed"]) != (net, owed):
                raise Discrepancy(
                    f"{seat}'s coup {each['coup']} should net {net} and owe {owed} in commission, "
                    f"not {each['net']} and {each['commission_owed']}."
                )
        return len(due)

    def check_asked(self, asked: Mapping[str, Bet]) -> None:
        """What a terminal sent must be what the table says that it took."""
        for id, bet in asked.items():
            if (taken := self.accepted.get(id)) != bet:
                raise Discrepancy(f"{self.seat} placed {bet} as {id}, but the table has {taken}.")

    def _book(self, message: Body) -> None:
        match message["type"]:
            case "reply" if "amount" in message:
                self.banked -= message["amount"]
                self.played -= message["amount"]
            case "reply":
                for bet in message.get("bets") or [message["bet"]]:
                    (self._cancel if message["cancelled"] else self._accept)(message["coup"], bet)
            case "settlement":
                self.settlements.append(message)
                for bet in message["bets"]:
                    self._pay(message, bet["returned"] - self._returned.get(bet["id"], 0))
                    self._returned[bet["id"]] = bet["returned"]
            case "transfer":
                self.banked += message["amount"]
                self._pay(message, message["amount"])
            case "commission_due":
                self.commission += message["amount"]
                self._pay(message, -message["amount"])
            case "balance" if message["cause"] in _BY_STAFF:
                self.by_staff.append(message)
                if message["cause"] == "cash-out":
                    self._left_at = message["at"]

    def _accept(self, coup: int, bet: Body) -> None:
        if (id := bet["id"]) in self.bets:
            raise Discrepancy(f"{self.seat} has two bets with the id {id}. Never use one again.")
        self.accepted[id] = self.bets[id] = Bet(coup, bet["wager"], bet["stake"])
        self.played -= bet["stake"]

    def _cancel(self, coup: int, bet: Body) -> None:
        if self.bets.pop(bet["id"], None) != Bet(coup, bet["wager"], bet["stake"]):
            raise Discrepancy(f"{self.seat} was given back {bet}, which it had not staked.")
        self.played += bet["stake"]

    def _pay(self, message: Body, amount: int) -> None:
        self.played += amount
        if message["type"] == "commission_due":  # it names no coup, but follows its correction
            for_leaver = message["at"] == self._listed_at
        elif message["type"] == "transfer" and message["cause"] != "adjustment":
            for_leaver = False
        else:
            for_leaver = "" < self._ended.get(message["coup"], "") <= self._left_at
        self._listed_at = message["at"] if for_leaver else ""
        self.listed += amount if for_leaver else 0


def _describe(paid: Iterable[tuple[object, ...]]) -> str:
    shown = [f"{back} for {stake} on {wager} ({id})" for id, wager, stake, back in paid]
    return ", ".join(shown[:3]) or "nothing else"
