"""Works each payment out again from its result, and balances a player's bank."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from croupier.audit.journal_view import Played
from croupier_core import wagers
from croupier_core.events.bank import BankChanged, BankPosted, StakesCarried, Transferred
from croupier_core.events.betting import BetCancelled, BetPlaced, CoupFreed, Paid, Settled
from croupier_core.events.coup import CoupDropped, CoupFinished, ResultRevised
from croupier_core.events.table import RulesAdopted
from croupier_core.games.french import takings
from croupier_core.state import Bet, Finished, Hands, Result, Table

# With no bank and no bets, only these can call for a payment, or make one.
_PAYING = frozenset((BankChanged, BetPlaced, ResultRevised, Settled, StakesCarried, Transferred))


def faces(result: Result) -> Hands:
    return {hand: tuple(filter(None, cards)) for hand, cards in result.hands.items()}


def check_payments(played: Played) -> Iterator[str]:
    before, after, events = played.before, played.after, played.events
    if not (before.bank or before.bets_stand) and _PAYING.isdisjoint(map(type, events)):
        return
    due = _Due(played)
    if [event for event in events if isinstance(event, Settled)] != due.settlements:
        yield "its settlements are not what the cards and the pay table give."
    transfers = (event for event in events if isinstance(event, Transferred))
    adjusted = {each.seat: each.amount for each in transfers if each.cause == "adjustment"}
    if adjusted != {seat: amount for seat, amount in due.adjustments.items() if amount}:
        yield "its adjustments are not what the correction gives."
    # New rules can end one bank and begin another.
    if before.bank and after.bank and not any(isinstance(e, RulesAdopted) for e in events):
        if after.bank.cagnotte - before.bank.cagnotte != due.cagnotte:
            yield "its cagnotte is not what the result gives."
        paid_in = sum(_paid_in(event) for event in events if not _from_the_house(event, before))
        if _money_on(after) - _money_on(before) != paid_in + due.taken_back:
            yield "the bank does not balance."


def _from_the_house(event: object, table: Table) -> bool:
    """A corrected coup may date from a game that the house banked."""
    past = table.finished(event.coup) if isinstance(event, Settled) else None
    return past is not None and past.bank is None


class _Due:
    """What an entry's results, corrections and refunds call for."""

    def __init__(self, played: Played) -> None:
        self.settlements: list[Settled] = []
        self.adjustments: Counter[str] = Counter()
        self.cagnotte = 0
        self.taken_back = 0  # returns that a new revision replaces
        self._events = played.events
        self._was_carried = bool(played.before.coup and played.before.coup.carried)
        for position, (event, before, after) in enumerate(played.steps):
            match event:
                case CoupFinished():
                    self._finish(after.history[-1], position)
                case ResultRevised(result) if past := before.finished(result.coup):
                    self._revise(past, replace(past, result=result))
                case CoupFreed():
                    self._refund(before)
                case CoupDropped() if not before.current.carried:
                    self._refund(before)

    def _finish(self, coup: Finished, position: int) -> None:
        later = (
            e for e in self._events[position + 1 :] if isinstance(e, StakesCarried | CoupFinished)
        )
        tied = coup.result.mark is not None and coup.result.mark.winner == "tie"
        if not (tied and isinstance(next(later, None), StakesCarried)):
            self.settlements += settlements_of(coup)
            self.cagnotte += cagnotte_of(coup)

    def _revise(self, old: Finished, new: Finished) -> None:
        self.cagnotte += cagnotte_of(new) - cagnotte_of(old)
        settled_again = any(
            isinstance(event, Settled) and event.coup == new.result.coup for event in self._events
        )
        if old.bank is None or settled_again:
            self.settlements += settlements_of(new)
            if old.bank and not self._was_carried:
                self.taken_back += sum(b.returned for s in settlements_of(old) for b in s.bets)
        else:
            self.adjustments.update(_gains(new))
            self.adjustments.subtract(_gains(old))

    def _refund(self, table: Table) -> None:
        coup = table.current
        void = Result(coup.id, table.shoe.number, 0, "void", {})
        self.settlements += settlements_of(Finished(void, table.rules, coup.bets))


def settlements_of(coup: Finished, only: str | None = None) -> Iterator[Settled]:
    result, rules = coup.result, coup.rules
    won = takings(coup.bank, rules, result.outcomes).won if coup.bank else None
    for client in [only] if only else coup.bets:
        paid = tuple(_pay(bet, coup, won) for bet in coup.bets[client])
        deferred = rules.commission_timing == "deferred"
        owed = sum(bet.commission for bet in paid) if deferred else 0
        yield Settled(client, result.coup, result.revision, result.status, paid, owed)


def _pay(bet: Bet, coup: Finished, won: Mapping[tuple[str, str], int] | None) -> Paid:
    rules = coup.rules
    if coup.result.status == "void":
        return Paid(bet.id, bet.wager, bet.stake, bet.stake)
    if won is not None:
        return Paid(bet.id, bet.wager, bet.stake, bet.stake + won.get((bet.client, bet.id), 0))
    hands = faces(coup.result)
    returned, commission = wagers.settle(
        rules.offers[bet.wager], bet.stake, hands["player"], hands["banker"], rules.commission_step
    )
    taken = commission if rules.commission_timing == "immediate" else 0
    return Paid(bet.id, bet.wager, bet.stake, returned - taken, commission)


def cagnotte_of(coup: Finished) -> int:
    return takings(coup.bank, coup.rules, coup.result.outcomes).cagnotte if coup.bank else 0


def _gains(coup: Finished) -> dict[str, int]:
    if coup.bank is None or coup.bank.holder is None:
        return {}
    taken = takings(coup.bank, coup.rules, coup.result.outcomes)
    return {seat: taken.net(seat) for seat in coup.bets} | {coup.bank.holder: taken.banker_gain}


def _money_on(table: Table) -> int:
    assert table.bank is not None
    staked = sum(bet.stake for bet in table.coup.all_bets()) if table.coup else 0
    return table.bank.amount + sum(table.bank.bids.values()) + table.bank.cagnotte + staked


def _paid_in(event: object) -> int:
    match event:
        case BetPlaced(_, bet):
            return bet.stake
        case BetCancelled(_, bet):
            return -bet.stake
        case BankPosted(_, amount):
            return amount
        case Transferred(_, amount):
            return -amount
        case Settled(bets=bets):
            return -sum(bet.returned for bet in bets)
    return 0
