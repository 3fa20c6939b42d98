"""Things that somebody might try at a table. A refusal is as good as anything else."""

import random
from collections import Counter

from croupier_core.cards import DECK
from tests.tabletop import MONEY, SEATS

RARE = ("void", "new_shoe", "call_supervisor", "cut_card", "deal_by_hand", "pass_bank", "correct")
RULINGS = ("void", "resume", "rebuild", "rescan", "dispose_card", "deal_by_hand", "correct")
WAGERS = ("player", "banker", "tie", "banco", "right", "left", "a-cheval")
NATURALS = ("9S KH", "4D 4C", "8H QD")
STAKES = (100, 300, 1000)
TABLES = {
    "punto-banco": {"betting": "terminals", "commission_timing": "deferred", "deal": "squeeze"},
    "chemin-de-fer": {"betting": "terminals"},
    "banque": {"betting": "terminals"},
}


def acts(table, dice):
    state, roll = table.state, dice.random()
    if state["phase"] == "betting" and roll < 0.85:
        table.bets(dice.choice(WAGERS), dice.choice(STAKES), dice.choice(SEATS))
    elif roll < (0.9 if state["prompt"]["action"] in ("draw", "burn") else 0.02):
        table.draws(dice.choice(DECK))
    elif roll > 0.96 and (last := state["last_result"]):
        corrects(table, dice, last)
    elif state.get("bank") and not state["bank"]["holder"] and roll < 0.7:
        table.command("post_bank", dice.choice(SEATS), amount=1000, turn=state["bank"]["turn"])
    elif offers := state["offers"]:
        weights = [0.04 if offer["type"] in RARE else 1 for offer in offers]
        fields = dict(dice.choices(offers, weights)[0])
        kind = fields.pop("type")
        fields |= table.signature() if kind in RULINGS else {}
        fields |= {"card": dice.choice(DECK)} if kind == "enter_card" else {}
        table.command(kind, **fields)


def corrects(table, dice, result):
    hands = {hand: dice.choice(NATURALS).split() for hand in result["hands"]}
    fields = {"coup": result["coup"], "revision": result["revision"], **table.signature()}
    table.command("correct", hands=hands, **fields)


class Evening:
    """Play with money, among restarts, rewinds and changes of its source.

    The wallet keeps its own record, `taken`, of what each transaction gave a player.
    """

    def __init__(self, table, seed):
        self.table, self.dice = table, random.Random(seed)
        self.taken = {}
        self._doings = {
            self.buys_in: 12, self.cashes_out: 6, self.adjusts: 2, self.locks: 2, self.cancels: 6,
            self.sends_a_slip: 6, self.calls_commission: 1, self.corrects: 5, self.clears: 4,
            self.reconciles: 8, self.restarts: 0.5, self.changes_source: 0.7,
        }  # fmt: skip

    def plays(self, steps):
        """They end in a rewind."""
        for seat in SEATS:
            self.table.command("buy_in", seat=seat, amount=2000)
        for _ in range(steps):
            self.step()
        with self.table.losing_its_log():
            self.table.power_cycle()

    @property
    def settlements(self):
        return len(self.table.settlements("cashier"))

    def step(self):
        table, dice = self.table, self.dice
        while table.calls and dice.random() < 0.75:
            self.answers(dice.choice(table.calls))
        if dice.random() < 0.7:
            acts(table, dice)
        else:
            dice.choices(list(self._doings), list(self._doings.values()))[0]()

    def answers(self, call):
        outcome = self.dice.choices(["done", "refused", "unknown"], [12, 1, 1])[0]
        if outcome == "done":
            self.taken[call.transaction] = -call.amount if call.kind == "debit" else call.amount
        self.table.wallet_answers(call, outcome, self.dice.randrange(10_000))

    @property
    def seat(self):
        return self.dice.choice(SEATS)

    def rules(self, kind, **fields):
        self.table.command(kind, **fields, **self.table.signature())

    def buys_in(self):
        self.table.command("buy_in", seat=self.seat, amount=self.dice.choice([1000, 1000, 3000]))

    def cashes_out(self):
        self.table.command("cash_out", seat=self.seat)

    def adjusts(self):
        amount, against = self.dice.choice([-100, 250]), self.dice.choice(["house", "cage"])
        self.rules("adjust_credit", seat=self.seat, amount=amount, against=against)

    def locks(self):
        self.table.command("lock_seat", seat=self.seat, locked=self.dice.random() < 0.3)

    def sends_a_slip(self):
        wagers = self.dice.sample(WAGERS[4:] if self.table.state.get("bank") else WAGERS[:3], 2)
        self.table.slip(self.seat, **{wager: self.dice.choice(STAKES) for wager in wagers})

    def cancels(self):
        seat = self.seat
        if own := [bet["id"] for bet in self.table.command("snapshot", seat)["bets"]]:
            gone = self.dice.sample(own, self.dice.randint(1, len(own)))
            self.table.command("cancel_bets", seat, coup=self.table.state["coup"], bets=gone)

    def calls_commission(self):
        self.table.command("commission_due", self.seat)

    def corrects(self):
        if latest := list({each["coup"]: each for each in self.table.results[-6:]}.values()):
            result = self.dice.choice(latest)
            if self.dice.random() < 0.8:
                corrects(self.table, self.dice, result)
            else:
                self.rules("void", coup=result["coup"], revision=result["revision"])

    def clears(self):
        if items := self.table.command("accounts")["items"]:
            item = self.dice.choice(items)
            self.rules("clear_item", item=item["id"], outcome=self.dice.choice(item["outcomes"]))

    def reconciles(self):
        figure = {"seat": self.seat, "credit": self.dice.choice([0, 2000])}
        self.rules("reconcile", **figure if self.dice.random() < 0.6 else {})

    def restarts(self):
        self.table.power_cycle()

    def changes_source(self):
        self.table.document["money"] = self.dice.choice([*MONEY.values(), *MONEY.values(), {}])
        self.table.power_cycle()


def balances_of(movements):
    """By account, from the rows of the sheet."""
    balances = Counter()
    for row in movements:
        balances[row["from"]] -= int(row["amount"])
        balances[row["to"]] += int(row["amount"])
    return {account: balance for account, balance in balances.items() if balance}
