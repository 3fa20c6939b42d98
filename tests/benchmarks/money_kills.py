"""Kills the real controller while it moves money, and counts every unit afterwards.

Usage: python -m tests.benchmarks.money_kills [KILLS]     half on seat credit, half with a wallet
"""

import random
import subprocess
import sys
import time
from collections import Counter

from croupier_sim import SimTable
from croupier_sim.rules.tableau import play_coup
from croupier_sim.shoes.stack import Stack
from tests.benchmarks.harness import CROUPIER

JITTER_SECONDS = {"cashier": 0.008, "wallet": 0.04}
WALLET_SECONDS = 0.03
# What 100 returns, by wager and winner.
RETURNS = {
    "player": {"player": 200, "banker": 0, "tie": 100},
    "banker": {"player": 0, "banker": 195, "tie": 100},
    "tie": {"player": 0, "banker": 0, "tie": 900},
}


class Night:
    """Cards are keyed in, so that each step is a command which can be cut off and sent again."""

    def __init__(self, table, source, seed=0):
        self.table, self.source, self.chance = table, source, random.Random(seed)
        self.due = Counter()  # each seat's credit, or what its wallet should have gained
        self.kills, self.counts = Counter(), Counter()
        self.receipts = []
        self._stack, self._has_bets = None, False

    def plays_coup(self):
        self._shuffles_if_due()
        if self.source == "cashier":
            self._serves_the_seats()
        self.table.command("open_betting")
        coup = self._state()["coup"]
        bets = self._takes_bets(coup)
        self._has_bets = bool(bets)
        winner = self._deals(coup)
        for seat, bet in bets:
            self.due[seat] += bet["stake"] // 100 * RETURNS[bet["wager"]][winner] - bet["stake"]
        self.counts["bets"] += len(bets)
        self._counts_the_money()

    def _shuffles_if_due(self):
        if self._stack is None or self._stack.past_cut_card:
            self._stack = Stack(self.chance.randrange(10**6))
            self.table.command("new_shoe")

    def _serves_the_seats(self):
        dealer, seats = self.table.watcher, [terminal.name for terminal in self.table.terminals]
        leaving = [seat for seat in seats if self.chance.random() < 0.3]
        cash_outs = [(dealer, {"type": "cash_out", "seat": seat}) for seat in leaving]
        for paid in self._send("cash-outs", cash_outs):
            assert paid["amount"] == self.due.pop(paid["seat"], 0)
            self.receipts.append(paid["receipt"])
        buy_in = {"type": "buy_in", "amount": 1500}
        for taken in self._send("buy-ins", [(dealer, buy_in | {"seat": seat}) for seat in seats]):
            self.due[taken["seat"]] += buy_in["amount"]
            self.receipts.append(taken["receipt"])

    def _takes_bets(self, coup):
        slips = []
        for terminal in self.table.terminals:
            for _ in range(2):
                wagers = self.chance.sample(list(RETURNS), 2)
                bets = [{"id": terminal.new_id(), "wager": w, "stake": 300} for w in wagers]
                slips.append((terminal, {"type": "place_bets", "coup": coup, "bets": bets}))
        replies = self._send("bets", slips)
        codes = {reply["error"]["code"] for reply in replies if not reply["ok"]}
        assert codes <= {"betting-closed", "wallet-down"}, codes
        self.counts["refused slips"] += sum(not reply["ok"] for reply in replies)
        return [(r["client"], bet) for r in replies if r["ok"] for bet in r["bets"]]

    def _deals(self, coup):
        dealt = play_coup(iter(self._stack.draw, None))
        for card, _, _ in dealt.draws:
            turn = next(o["turn"] for o in self._state()["offers"] if o["type"] == "enter_card")
            self.table.command("enter_card", turn=turn, card=card)
        confirm = {"type": "confirm", "coup": coup}
        assert self._send("settlements", [(self.table.watcher, confirm)])[0]["ok"]
        return dealt.winner

    def _send(self, stage, orders):
        """Sends them all at once, may kill the controller, and asks again for every reply."""
        orders = [(client, {"id": client.new_id(), **order}) for client, order in orders]
        calls = len(self._calls())
        for client, order in orders:
            client.publish(order)
        if orders and self.chance.random() < 0.5:
            calls_due = self.source == "wallet" and (stage == "bets" or self._has_bets)
            if calls_due and self.chance.random() < 0.5 and self._awaits_call(calls, orders):
                stage = "wallet calls"
            time.sleep(self.chance.uniform(0, JITTER_SECONDS[self.source]))
            self._kill(stage, orders)
        return [client.send(order.pop("type"), **order) for client, order in orders]

    def _awaits_call(self, calls, orders):
        """False if the orders were all refused, as for coming too fast, so that none is due."""

        def all_refused():
            return all(reply and not reply["ok"] for reply in _replies(orders))

        self.table.casino_wallet.wait(lambda: self._calls()[calls:] or all_refused(), "a call")
        return len(self._calls()) > calls

    def _kill(self, stage, orders):
        self.table.kill_controller()
        self.kills[stage] += 1
        self.counts["commands cut off"] += _replies(orders).count(None)
        self.counts["calls cut off"] += sum(call.status is None for call in self._calls())
        self.table.start_controller()

    def _calls(self):
        calls = self.table.casino_wallet.calls if self.source == "wallet" else ()
        return [call for call in calls if call.kind != "balance"]

    def _counts_the_money(self):
        table, seats = self.table, [terminal.name for terminal in self.table.terminals]
        if self.source == "wallet":
            wallet = table.casino_wallet
            wallet.wait(lambda: not table.command("accounts")["unanswered"], "the outbox")
            assert (wallet.open_debits, wallet.objections) == ([], [])
            found = {seat: wallet.moved(seat) for seat in seats}
        else:
            found = {each["seat"]: each["available"] for each in table.command("accounts")["seats"]}
            assert sorted(self.receipts) == list(range(1, len(self.receipts) + 1))
        assert found == {seat: self.due[seat] for seat in seats}

    def _state(self):
        return self.table.command("snapshot")["state"]


def _replies(orders):
    """The reply that each has had so far, or None."""
    heard = {m.get("id"): m for client, _ in orders for m in client.messages()[-200:]}
    return [heard.get(order["id"]) for _, order in orders]


def under_kills(source, count, broker="mosquitto"):
    options = {"protocol": "manual", "betting": "terminals", "terminals": 3, "relay": False}
    with SimTable(**options, money=source, broker=broker, timeout=60) as table:
        if source == "wallet":
            table.casino_wallet.delay = WALLET_SECONDS
        night = Night(table, source)
        while night.kills.total() < count:
            night.plays_coup()
        verify = [*CROUPIER, "journal", "verify", table.journal]
        subprocess.run(verify, check=True, capture_output=True)
    return night


if __name__ == "__main__":
    for source in JITTER_SECONDS:
        night = under_kills(source, int(sys.argv[1]) // 2 if sys.argv[1:] else 100)
        print(
            f"{source}: kill -9 during {dict(night.kills)}; {dict(night.counts)}, "
            f"{len(night.receipts)} receipts; nothing lost or doubled"
        )
