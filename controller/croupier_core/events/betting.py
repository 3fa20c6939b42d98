"""Events that move money."""

from dataclasses import dataclass, replace

from croupier_core.events.base import Event
from croupier_core.state import Bet, Status, Table, debits_of
from croupier_core.wallet import Owed


def _restake(table: Table, bet: Bet, own: tuple[Bet, ...], change: int) -> Table:
    coup = table.current
    bets = {**coup.bets, bet.client: own}
    if not own:
        del bets[bet.client]
    staked = {**coup.staked, bet.wager: coup.staked.get(bet.wager, 0) + change}
    return table.with_coup(bets=bets, staked=staked)


def _owe(table: Table, client: str, change: int) -> Table:
    debts = {**table.debts, client: table.debts.get(client, 0) + change}
    return table.with_(debts={name: debt for name, debt in debts.items() if debt})


def _owe_wallet(table: Table, client: str, coup: int, change: int) -> Table:
    past = table.finished(coup)
    if past is None or past.rules.money != "wallet":
        return table
    own = {each.coup: each.amount for each in table.owing.get(client, ())}
    others = tuple(each for each in table.owing.get(client, ()) if each.coup != coup)
    owed = Owed(coup, own.get(coup, 0) + change, debits_of(past.bets[client]))
    return table.with_(owing={**table.owing, client: others + (owed,) * bool(owed.amount)})


@dataclass(frozen=True)
class BettingOpened(Event):
    seconds: int

    def apply(self, table: Table) -> Table:
        numbered = table.ledger.numbered
        return table.with_coup(betting=True, betting_seconds=self.seconds, timed_from=numbered)


@dataclass(frozen=True)
class BettingExtended(Event):
    seconds: int

    def apply(self, table: Table) -> Table:
        return table.with_coup(betting_seconds=table.current.betting_seconds + self.seconds)


@dataclass(frozen=True)
class BettingClosed(Event):
    cause: str

    def apply(self, table: Table) -> Table:
        return table.with_coup(betting=False)


@dataclass(frozen=True)
class BetsVouched(Event):
    """They were placed before any card was out, however late the shoe's reports may come."""

    def apply(self, table: Table) -> Table:
        return table.with_coup(timed_from=None)


@dataclass(frozen=True)
class BetPlaced(Event):
    coup: int
    bet: Bet

    def apply(self, table: Table) -> Table:
        own = (*table.current.bets.get(self.bet.client, ()), self.bet)
        return _restake(table, self.bet, own, self.bet.stake)


@dataclass(frozen=True)
class BetCancelled(Event):
    coup: int
    bet: Bet

    def apply(self, table: Table) -> Table:
        own = tuple(bet for bet in table.current.bets[self.bet.client] if bet != self.bet)
        return _restake(table, self.bet, own, -self.bet.stake)


@dataclass(frozen=True)
class CoupFreed(Event):
    """Its wagers have been refunded; it is played out without them."""

    def apply(self, table: Table) -> Table:
        return table.with_coup(bets={}, staked={}, free=True)


@dataclass(frozen=True)
class Paid:
    id: str
    wager: str
    stake: int
    returned: int
    commission: int = 0


@dataclass(frozen=True)
class Settled(Event):
    client: str
    coup: int
    revision: int
    status: Status
    bets: tuple[Paid, ...]
    commission_owed: int = 0

    def apply(self, table: Table) -> Table:
        past = table.finished(self.coup)
        change = self.commission_owed - (past.commission_owed.get(self.client, 0) if past else 0)
        if past is None or not change:
            return table
        owed = {**past.commission_owed, self.client: self.commission_owed}
        history = (replace(p, commission_owed=owed) if p is past else p for p in table.history)
        table = _owe(table.with_(history=tuple(history)), self.client, change)
        return _owe_wallet(table, self.client, self.coup, change)


@dataclass(frozen=True)
class CommissionCalled(Event):
    client: str
    amount: int
    coup: int | None = None  # whose correction made it due at once

    def apply(self, table: Table) -> Table:
        table = _owe(table, self.client, -self.amount)
        if self.coup:
            return _owe_wallet(table, self.client, self.coup, -self.amount)
        return table.with_(owing={c: owed for c, owed in table.owing.items() if c != self.client})


@dataclass(frozen=True)
class Unreconciled(Event):
    """What a client had staked, owed and banked when the journal forked."""

    client: str
    coup: int | None
    bets: tuple[Bet, ...]
    commission_owed: int
    banked: int
