"""What one entry's bets, results, receipts and rulings should do to each account."""

from collections import defaultdict
from typing import NamedTuple

from croupier.audit.journal_view import Played
from croupier.audit.payments import cagnotte_of, settlements_of
from croupier.journal.records import Step
from croupier.journal.replaying import CARD_EVENTS
from croupier_core.books import BANK, CAGE, CAGNOTTE, HOUSE, STAKES, SUSPENSE, OpenItem, account_of
from croupier_core.events.bank import BankPosted, Transferred
from croupier_core.events.betting import BetCancelled, BetPlaced, CommissionCalled, Settled
from croupier_core.events.books import CreditAdjusted, ItemCleared, ReceiptIssued
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.events.table import Forked
from croupier_core.events.wallet import CallEnded, Declined
from croupier_core.rules import MoneySource
from croupier_core.state import Bet, Finished, Table
from croupier_core.wallet import Call


class Purpose(NamedTuple):
    seat: str | None
    cause: str
    coup: int | None = None


class Postings:
    """Each is a change, so an amount that is taken back is negative."""

    def __init__(self, played: Played) -> None:
        self.accounts: dict[tuple[str, Purpose], int] = defaultdict(int)
        self.listed: dict[Purpose, int] = defaultdict(int)  # by cause, before any is cleared
        self.credits: dict[Purpose, int] = defaultdict(int)  # due to the wallet
        self.settles: dict[Purpose, set[str | None]] = defaultdict(set)  # the debits behind bets
        self._start = played.before
        self._forks = Forked in map(type, played.events)
        for step in played.steps:
            if type(step.event) not in CARD_EVENTS:
                self._of_play(step)
                self._of_staff(step)
                self._of_wallet(step)

    def _of_play(self, step: Step) -> None:
        event, table, after = step
        coup = getattr(event, "coup", None)
        then = (table.finished(coup) if coup and coup != table.coup_id else None) or table
        source = then.rules.money
        match event:
            case CoupFinished(result) | ResultRevised(result):
                self._cagnotte(table.finished(result.coup), after.finished(result.coup))
            case _ if source is None:
                pass
            case BetPlaced(_, bet):
                purpose = Purpose(bet.client, "bet", coup)
                self._move(account_of(bet.client, source), STAKES, bet.stake, purpose)
            case BankPosted(seat, amount):
                self._move(account_of(seat, source), BANK, amount, Purpose(seat, "posted"))
            case BetCancelled(_, bet):
                self._pay(source, STAKES, bet.stake, Purpose(bet.client, "cancel", coup), (bet,))
            case Settled():
                self._settle(source, event, then)
            case CommissionCalled(seat, amount, None) if source == "wallet":
                owing = table.owing.get(seat, ())
                for owed in owing:
                    self._pay(source, HOUSE, -owed.amount, Purpose(seat, "commission", owed.coup))
                if rest := amount - sum(owed.amount for owed in owing):
                    self._pay(source, HOUSE, -rest, Purpose(seat, "commission"))
            case CommissionCalled(seat, amount):
                self._pay(source, HOUSE, -amount, Purpose(seat, "commission", coup))
            case Transferred(seat, amount, cause):
                self._pay(source, BANK, amount, Purpose(seat, cause, coup))
            case Forked():
                self._set_aside(table)

    def _of_staff(self, step: Step) -> None:
        match step.event:
            case ReceiptIssued(receipt):
                seat, credit = receipt.seat, account_of(receipt.seat, "cashier")
                paid_in = receipt.amount if receipt.kind == "buy-in" else -receipt.amount
                self._move(CAGE, credit, paid_in, Purpose(seat, receipt.kind))
                self._list(credit, -receipt.owes, Purpose(seat, "overdrawn"))
            case CreditAdjusted(seat, amount, against, cause):
                self._move(against, account_of(seat, "cashier"), amount, Purpose(seat, cause))
            case ItemCleared(item, outcome) if outcome != "offset":
                purpose = Purpose(item.seat, outcome, item.coup)
                self._move(SUSPENSE, _answerable_for(item, outcome), item.amount, purpose)

    def _of_wallet(self, step: Step) -> None:
        match step.event:
            case CallEnded(call, False):
                named = (step.before.next_rules or step.before.rules).money == "wallet"
                self._list_call(call, f"{call.kind}-refused" if named else "no-wallet")
            case Declined(reservation) if self._forks:
                self._list_call(reservation.debit, "undecided-debit")

    def _settle(self, source: MoneySource, event: Settled, then: Finished | Table) -> None:
        seat, coup, banker = event.client, event.coup, BANK if then.bank else HOUSE
        bets = (then if isinstance(then, Finished) else then.current).bets[seat]
        returned = sum(bet.returned for bet in event.bets)
        earlier = self._returned_before(seat, coup)
        if earlier is None:
            purpose = Purpose(seat, "settlement", coup)
            self._move(STAKES, banker, sum(bet.stake for bet in event.bets), purpose)
            self._pay(source, banker, returned, purpose, bets)
        elif returned != earlier:
            self._pay(source, banker, returned - earlier, Purpose(seat, "resettlement", coup), bets)

    def _returned_before(self, seat: str, coup: int) -> int | None:
        """None if the bets still stood, as they do after a tie that leaves them up."""
        start = self._start
        past = start.finished(coup)
        if past is None or (past is start.history[-1] and start.coup and start.coup.carried):
            return None
        (settled,) = settlements_of(past, only=seat)
        return sum(bet.returned for bet in settled.bets)

    def _cagnotte(self, old: Finished | None, new: Finished | None) -> None:
        if new and new.rules.money:
            change = cagnotte_of(new) - (cagnotte_of(old) if old else 0)
            self._move(BANK, CAGNOTTE, change, Purpose(None, "cagnotte", new.result.coup))

    def _set_aside(self, table: Table) -> None:
        for bet in table.coup.all_bets() if table.coup else ():
            self._list(STAKES, bet.stake, Purpose(bet.client, "unsettled-bets", table.coup_id))
        for seat, amount in table.bank.funds.items() if table.bank else ():
            self._list(BANK, amount, Purpose(seat, "unsettled-bank"))
        for seat, amount in table.debts.items():
            self._list(HOUSE, -amount, Purpose(seat, "unsettled-commission"))

    def _pay(
        self,
        source: MoneySource,
        payer: str,
        amount: int,
        purpose: Purpose,
        bets: tuple[Bet, ...] = (),
    ) -> None:
        assert purpose.seat
        if (
            source == "cashier"
            and purpose.coup
            and self._played_and_left(purpose.seat, purpose.coup)
        ):
            self._list(payer, amount, purpose._replace(cause="closed-account"))
            return
        self._move(payer, account_of(purpose.seat, source), amount, purpose)
        if source == "wallet":
            self.credits[purpose] += amount
            for bet in bets:
                self.settles[purpose].add(bet.debit)

    def _played_and_left(self, seat: str, coup: int) -> bool:
        """A correction may also hand back a bank that the seat's next player has posted since."""
        past = self._start.finished(coup)
        played = past and (seat in past.bets or (past.bank and seat == past.bank.holder))
        return bool(played) and coup <= self._start.books.closed.get(seat, 0)

    def _list_call(self, call: Call, cause: str) -> None:
        self._list(
            account_of(call.seat, "wallet"), call.amount, Purpose(call.seat, cause, call.coup)
        )

    def _list(self, payer: str, amount: int, purpose: Purpose) -> None:
        self._move(payer, SUSPENSE, amount, purpose)
        self.listed[purpose] += amount

    def _move(self, payer: str, payee: str, amount: int, purpose: Purpose) -> None:
        self.accounts[payer, purpose] -= amount
        self.accounts[payee, purpose] += amount


def _answerable_for(item: OpenItem, outcome: str) -> str:
    return {"paid": CAGE, "dropped": HOUSE, "retry": account_of(item.seat, "wallet")}[outcome]
