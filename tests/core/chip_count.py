"""Chips that move only by entries and dues must add up to the table's figures, whatever befalls."""

from collections import Counter
from dataclasses import asdict

from croupier_core.deciding.banking import same_bank
from croupier_core.events.bank import BankPosted, Transferred
from croupier_core.events.betting import BetCancelled, BetPlaced
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.events.table import Forked
from croupier_core.situation import pays_in_chips
from croupier_sim.games.french_chips import Chips


class ChipCount:
    def __init__(self):
        self._chips, self._from_batch = None, 0

    def check(self, before, steps, view):
        table, events = steps[-1][1] if steps else before, [event for event, _ in steps]
        results = [e.result for e in events if isinstance(e, CoupFinished | ResultRevised)]
        if Forked in map(type, events) or not same_bank(before.rules, table.rules):
            self._chips = Chips() if pays_in_chips(table) else None
            self._from_batch = table.due_batches
        elif not all(pays_in_chips(table, result.coup) for result in results):
            self._chips = None  # wallets have moved the cagnotte
        elif self._chips:
            self._enter(events)
            self._do_dues(view, results)
            places = view.bank.places.items()
            up = Counter({seat: place.staked for seat, place in places if not place.refused})
            assert self._chips.staked == up
            assert self._chips.banked == sum(table.bank.funds.values())
            assert self._chips.cagnotte == table.bank.cagnotte

    def _enter(self, events):
        for event in events:
            match event:
                case BetPlaced(_, bet):
                    self._chips.stake(bet.client, bet.stake)
                case BetCancelled(_, bet):
                    self._chips.stake(bet.client, -bet.stake)
                case BankPosted(seat, amount):
                    self._chips.post(seat, amount)
                case Transferred(seat, amount, "taken-back") if amount > 0:
                    self._chips.post(seat, -amount)

    def _do_dues(self, view, results):
        since = len(self._chips.moved)
        dues = [asdict(due) for due in view.dues if due.batch > self._from_batch]
        self._chips.follow({"dues": dues, "bank": {"stakes": map(vars, view.bank.stakes)}})
        for result in results:
            own = {"coup": result.coup, "dues": list(map(asdict, result.dues))}
            self._chips.check_result(own, since)
