"""The books under random inputs, while the game, its rules and its source of money keep changing.

The oracle knows what the cards pay, but plays one game a night, by one set of rules.
"""

from collections import Counter
from dataclasses import replace

import pytest

from croupier_core.deciding.adjustments import Reconcile
from croupier_core.deciding.cashier import BuyIn, CashOut
from croupier_core.deciding.items import ClearItem
from croupier_core.events import books, wallet
from croupier_core.inputs import Start, WalletSays
from croupier_core.public.accounts import accounts
from tests.core.walk import SEATS, SIGNED, Walk

TERMINALS = (*SEATS, "6")


class MoneyWalk(Walk):
    def __init__(self, seed):
        self.unnamed = {}  # the seat of each accepted debit that no credit or item has named
        self.causes = Counter()
        super().__init__(seed)

    def new_rules(self, game=None):
        """Often the same but for the money, so that a bank or a debt is there to meet it."""
        fresh = self.rng.random() < 0.5 or not hasattr(self, "rules")
        rules = super().new_rules(game) if fresh else self.rules
        sources = [None, "wallet", "wallet", *["cashier"] * 2 * (rules.bank_limit == "limited")]
        return replace(rules, money=self.rng.choice(sources)) if rules.betting != "chips" else rules

    def start(self, forked=None):
        self.give(Start(self.rules, forked, TERMINALS, seed=str(self.rng.random())))

    def step(self, chaos):
        super().step(chaos)
        self.answer_calls()
        if self.rng.random() < 0.2:
            self.work_the_cage()

    def answer_calls(self):
        rng, table = self.rng, self.table
        for call in (*(r.debit for r in table.reserved.values()), *table.wallet.outbox.values()):
            outcome = rng.choice(["done"] * 12 + ["refused", "unknown", None, None])
            if outcome:
                available = None if outcome == "unknown" else 5000
                self.give(WalletSays(call.seat, call.transaction, outcome, available))

    def work_the_cage(self):
        rng, shown = self.rng, accounts(self.table, TERMINALS)
        self.ask(Reconcile(**SIGNED))
        for seat in shown.seats:
            if rng.random() < 0.2:
                self.ask(CashOut(seat.seat))
            elif "buy_in" in seat.may and seat.available < 1100:
                self.ask(BuyIn(seat.seat, 2000))
        for item in shown.items[:2]:
            self.ask(ClearItem(item.id, rng.choice(item.outcomes), **SIGNED))

    def book(self, event, table):
        super().book(event, table)
        match event:
            case wallet.Debited(reservation):
                self.unnamed[reservation.debit.transaction] = reservation.debit.seat
            case wallet.CallQueued(named) | books.ItemListed(named):
                assert named.debits or named.cause in NAMELESS, named
                self.unnamed = {d: s for d, s in self.unnamed.items() if d not in named.debits}
            case books.Booked(movements):
                self.causes.update(movement.cause for movement in movements)

    def check(self):
        super().check()
        table, shown = self.table, accounts(self.table, TERMINALS)
        held, kept = Counter(table.books.balances), bool(shown.source)
        assert held["stakes"] == shown.staked * kept
        assert held["bank"] == sum(seat.banked for seat in shown.seats) * kept
        assert held["suspense"] == sum(item.amount for item in shown.items)
        in_play = {seat.seat for seat in shown.seats if seat.staked or seat.banked}
        assert in_play.issuperset(self.unnamed.values()), "a debit was never settled"


# These have no debit of their own, or are what became of a call that had none.
NAMELESS = (
    "commission", "retry", "credit-refused", "no-wallet", "closed-account", "overdrawn",
    "undecided-debit", "unsettled-bets", "unsettled-bank", "unsettled-commission",
)  # fmt: skip


def walk_on(seed):
    walk = MoneyWalk(seed)
    for _ in range(8):
        for _ in range(walk.rng.randrange(120)):
            walk.step(chaos=0.1)
        walk.change_settings()
    return walk


@pytest.mark.parametrize("seed", range(3))
def test_the_books_match_the_table_through_any_change_of_settings(seed):
    assert walk_on(seed).causes["settlement"]
