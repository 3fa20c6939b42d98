"""The chips on a French table. Only the players' own hands and the published dues move them."""

from collections import Counter

from croupier_sim.common.errors import Discrepancy
from croupier_sim.games.french_ledger import BankLedger
from croupier_sim.network.client import Body


class Chips:
    """It knows no rule, so the piles come out right only if the dues are."""

    def __init__(self) -> None:
        self.moved: list[Body] = []
        self.in_hand: Counter[str] = Counter()  # less what the player came with
        self.staked: Counter[str] = Counter()
        self.banked = 0  # the bank, or the bids for it
        self.cagnotte = 0

    def stake(self, seat: str, amount: int) -> None:
        """Negative to pick it up again."""
        self.in_hand[seat] -= amount
        self.staked[seat] += amount

    def post(self, seat: str, amount: int) -> None:
        """A bank or a bid. Negative to pick it up again."""
        self.in_hand[seat] -= amount
        self.banked += amount

    def follow(self, state: Body) -> None:
        """The croupier looks at the console, and does each batch that is new."""
        done = self.moved[-1]["batch"] if self.moved else 0
        if stray := [
            d for d in state["dues"] if d["batch"] <= done and d not in reversed(self.moved)
        ]:
            raise Discrepancy(f"These dues have joined a batch that is done: {stray}.")
        fresh = [due for due in state["dues"] if due["batch"] > done]
        for due in fresh:
            self._move(due)
        # Whoever has won or lost picks up what is left of the stake.
        settled = {due["seat"] for due in fresh if due["action"] in ("take", "pay")}
        for seat in settled - {stake["seat"] for stake in state["bank"]["stakes"]}:
            self.stake(seat, -self.staked[seat])

    def check(self, ledger: BankLedger, bank: Body) -> None:
        """Every pile must be as the ledger has it. Until the cover, only `bank` has the stakes."""
        books, up = ledger.books, Counter[str]()
        for stake, parts in books.cover.items():
            up[stake.seat] += sum(parts.values())
        for each in () if books.cover else bank["stakes"]:
            up[each["seat"]] += each["stake"]
        piles = {"The bank": (self.banked, ledger.funds)}
        piles["The cagnotte"] = (self.cagnotte, books.cagnotte)
        for seat in (*bank["seats"], *bank["standing"]):
            piles[f"{seat}'s stake"] = (self.staked[seat], up[seat])
            piles[f"{seat}'s gain"] = (self.in_hand[seat], ledger.gain(seat) - up[seat])
        for pile, (found, wanted) in piles.items():
            if found != wanted:
                raise Discrepancy(f"{pile} should be {wanted}, but the dues have made it {found}.")

    def check_result(self, result: Body, since: int) -> None:
        """Its dues must be the ones for its coup among those moved, after the first `since`."""
        moved = [{**due, "alert": None} for due in self.moved[since:]]
        own = [due for due in moved if due["coup"] == result["coup"] and due["number"]]
        if own != result["dues"]:
            raise Discrepancy(f"Coup {result['coup']} moved {own}, but has {result['dues']}.")

    def _move(self, due: Body) -> None:
        seat, amount = due["seat"], due["amount"]
        self.moved.append(due)
        if due["action"] == "cagnotte":
            self.banked -= amount
            self.cagnotte += amount
        elif amount <= 0:
            raise Discrepancy(f"Nobody can do {due}.")
        elif due["action"] == "hand-back" and self.staked[seat]:
            self.stake(seat, -amount)
        else:
            self.post(seat, amount if due["action"] == "take" else -amount)
