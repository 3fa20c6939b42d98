"""The oracle's own account of each player, from the cash, the staff's word and the cards alone.

A player's `worth` is the credit or the wallet's balance, with all that is staked, banked or on its
way, less any commission owed. It starts again from nothing at each cash-out.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.oracle.broken import CREDIT, FUNDED, WALLET, Broken
from tests.oracle.calls import STAKING
from tests.oracle.house import SEATS
from tests.oracle.money import banked
from tests.oracle.tally import Tally
from tests.oracle.wallet import before

PLAYERS = (*SEATS, *map(before, SEATS))  # as the wallet knows them


class Item(NamedTuple):
    """Of the staff's list. One for a `call` is in its player's worth until it is cleared."""

    cause: str
    seat: str
    amount: int
    coup: int | None = None
    call: object = None
    left: bool = False  # its player has cashed out since it was listed

    @property
    def as_listed(self):
        return (*self[:4], self.call and self.call.transaction)


@dataclass
class Accounts:
    worth: Tally = field(default_factory=Tally)  # by (source, seat)
    own: Tally = field(default_factory=Tally)  # the cage's, the house's and the cagnotte's
    credit: Tally = field(default_factory=Tally)  # by seat, as the last step left it
    locks: frozenset = frozenset()  # (seat, lock)
    items: tuple = ()
    receipts: int = 0

    def lock(self, seat):
        return dict(self.locks).get(seat)

    # What happens in the room

    def carry_out(self, step, book, wallet):
        """The staff's commands, before the book has their messages. Gives any call sent again."""
        receipts, retried = [], None
        for command in step.commands:
            fields, seat = command.fields, command.fields.get("seat")
            match command.type:
                case "buy_in":
                    self._require_reconciled(seat)
                    self._move("cage", seat, fields["amount"])
                    receipts.append(("buy-in", seat, fields["amount"], 0, 0))
                case "cash_out":
                    receipts.append(self._cash_out(seat, book, step.before.screen))
                case "adjust_credit":
                    self._require_reconciled(seat)
                    self._move(fields["against"], seat, fields["amount"])
                case "lock_seat":
                    self._require_reconciled(seat)
                    self._set_lock(seat, "staff" if fields["locked"] else None)
                case "reconcile":
                    self._reconcile(seat, fields.get("credit"))
                case "clear_item":
                    (shown,) = (i for i in step.before.accounts.items if i.id == fields["item"])
                    listed = [_as_listed(i) for i in step.before.accounts.items if i.id < shown.id]
                    alike = [own for own in self.items if own.as_listed == _as_listed(shown)]
                    item = alike[listed.count(_as_listed(shown))]  # both lists are oldest first
                    retried = self._clear(item, fields["outcome"], wallet)
        due = [(self.receipts + at, *receipt) for at, receipt in enumerate(receipts, 1)]
        if [tuple(receipt[:-1]) for receipt in step.said("receipt")] != due:
            raise Broken(CREDIT, "a receipt is wrong", f"{step.said('receipt')}, not {due}")
        self.receipts += len(due)
        return retried

    def gain(self, gain):
        if gain.source is None:
            return
        if gain.to not in SEATS:
            self.own = self.own.plus(gain.to, gain.amount)
        elif not gain.has_left:
            self.worth = self.worth.plus((gain.source, gain.to), gain.amount)
        elif gain.source == "wallet":
            self.add_to_wallet(before(gain.to), gain.amount)
        else:
            self._owe_one_who_left(gain)

    def list_calls(self, listed):
        self.items += tuple(Item(cause, c.seat, c.amount, c.coup, c) for cause, c in listed)

    def set_aside(self, source, book, screen):
        """At a fork, all that was in play."""
        for seat in SEATS if source else ():
            for item in (
                Item("unsettled-bets", seat, book.staked(seat), screen.coup),
                Item("unsettled-bank", seat, banked(screen)[seat]),
                Item("unsettled-commission", seat, -book.debts[seat]),
            ):
                self.worth = self.worth.plus((source, seat), -item.amount)
                self.items += (item,) * bool(item.amount)

    def lock_all(self):
        self.locks = frozenset((seat, "unreconciled") for seat in SEATS)

    def take_wallet_as_it_is(self, calls, wallet):
        """Before a fork. What the lost play moved is as if it had been spent elsewhere."""
        for player in PLAYERS:
            found = self._in_wallet(player, calls, wallet)
            self.add_to_wallet(player, found - self.worth["wallet", player])

    def add_to_wallet(self, player, amount):
        self.worth = self.worth.plus(("wallet", player), amount)

    # What must hold

    def check_refusal(self, step, code):
        for command in (command for command in step.commands if command.type in STAKING):
            lacks = step.source == "cashier" and command.price > self.credit[command.client]
            if code == "insufficient-funds" and not lacks:
                raise Broken(CREDIT, "a seat was refused what it can afford", command)
            if code == "seat-locked" and not self.lock(command.client):
                raise Broken(CREDIT, "a seat was refused that is not locked", command)

    def check(self, step, book, calls, wallet):
        source, funds = step.after.source, banked(step.after.screen)
        in_play = {seat: book.staked(seat) + funds[seat] - book.debts[seat] for seat in SEATS}
        earlier, self.credit = self.credit, Tally()
        for seat in SEATS:
            credit = self.worth["cashier", seat] - in_play[seat] * (source == "cashier")
            self.credit = self.credit.plus(seat, credit)
        for player in PLAYERS if calls.used else ():
            due = self.worth["wallet", player] - in_play.get(player, 0) * (source == "wallet")
            if (found := self._in_wallet(player, calls, wallet)) != due:
                detail = f"{player} has or will get {found}, not {due}"
                raise Broken(WALLET, "a balance is not what play gives", detail)
        self._check_funds(step, earlier)
        self._check_balance_messages(step, earlier)
        self._check_console(step.after, book, funds)
        self._check_books(step.after, book, funds)
        if calls.unsettled:
            idle = [seat for seat in SEATS if not (book.staked(seat) or funds[seat])]
            calls.check_settled(idle, step.after.accounts.items)

    def _check_funds(self, step, earlier):
        for message in (*step.said("bet_accepted"), *step.said("bank_posted")):
            if self.lock(message.client):
                raise Broken(FUNDED, "a locked seat has staked", message)
            if step.source == "cashier" and self.credit[message.client] < 0:
                raise Broken(FUNDED, "it staked more than its credit", message)
        deeper = [seat for seat in SEATS if self.credit[seat] < min(earlier[seat], 0)]
        corrected = any(result.revision > 1 for result in step.said("result"))
        charged = {message.client for message in step.said("commission_due")}
        if not (corrected or charged.issuperset(deeper)):
            raise Broken(FUNDED, "neither a correction nor commission overdrew it", deeper)

    def _check_balance_messages(self, step, told):
        given = step.inputs[0]
        for message in step.said("balance"):
            if given[0] == "wallet":
                if (message.client, message.available) != (given[1], given[4]):
                    raise Broken(WALLET, "a seat was told what the wallet did not say", message)
                continue
            told = told.plus(message.client, message.change)
            if message.available != told[message.client]:
                raise Broken(CREDIT, "a balance message does not follow from the last", message)
        if told != self.credit:
            raise Broken(CREDIT, "a seat was told the wrong credit", f"{told}, not {self.credit}")

    def _check_console(self, controller, book, funds):
        shown = controller.accounts
        for row in shown.seats:
            seat, owed = row.seat, book.debts[row.seat]
            found = [row.staked, row.banked, row.commission_owed, row.lock]
            due = [book.staked(seat), funds[seat], owed, self.lock(seat)]
            if shown.source == "cashier":
                found += [row.available, row.payable]
                due += [self.credit[seat], max(self.credit[seat] - owed, 0)]
            if found != due:
                raise Broken(CREDIT, "the console is wrong about a seat", f"{row}, not {due}")
        if shown.items or self.items:
            listed, due = map(_as_listed, shown.items), (item.as_listed for item in self.items)
            if Counter(listed) != Counter(due):
                raise Broken(
                    CREDIT, "the staff's list is wrong", f"{shown.items}, not {self.items}"
                )
        alerts = {alert.code for alert in controller.screen.alerts}
        raised = ("money-listed" in alerts, "seat-overdrawn" in alerts)
        if raised != (bool(self.items), any(credit < 0 for credit in self.credit.values())):
            raise Broken(CREDIT, "the dealer has the wrong alerts", f"{alerts} with {self.credit}")

    def _check_books(self, controller, book, funds):
        """The cash that came in and has not gone out is all in one of the other accounts."""
        due = self.own.plus("suspense", sum(item.amount for item in self.items))
        for seat, credit in self.credit.items():
            due = due.plus(f"seat/{seat}", credit)
        if controller.source:
            due = due.plus("stakes", sum(bet.stake for bet in book.open_bets))
            due = due.plus("bank", sum(funds.values())).plus("house", -sum(book.debts.values()))
        books = controller.books
        found = {name: n for name, n in books.items() if not name.startswith("wallet/")}
        if found != due or sum(books.values()):
            raise Broken(CREDIT, "the books are out", f"{books}, not {due}")

    # How money moves

    def _in_wallet(self, player, calls, wallet):
        unfinished = (*calls.open, *(item.call for item in self.items if item.call))
        own = (call for call in unfinished if wallet.payee(call) == player)
        return wallet.balances[player] + sum(wallet.owes(call) for call in own)

    def _move(self, account, seat, amount):
        self.worth = self.worth.plus(("cashier", seat), amount)
        self.own = self.own.plus(account, -amount)

    def _cash_out(self, seat, book, screen):
        self._require_reconciled(seat)
        if book.staked(seat) or banked(screen)[seat]:
            raise Broken(CREDIT, "a player was cashed out with money in play", seat)
        worth = self.worth["cashier", seat]
        paid, owes = max(worth, 0), max(-worth, 0)
        self._move("cage", seat, -paid)
        self.worth = self.worth.plus(("cashier", seat), owes)
        self.items = tuple(i._replace(left=i.left or i.seat == seat) for i in self.items)
        self.items += (Item("overdrawn", seat, -owes),) * bool(owes)
        return "cash-out", seat, paid, book.debts[seat], owes

    def _owe_one_who_left(self, gain):
        about = ("closed-account", gain.to, gain.coup)
        same = [item for item in self.items if (item.cause, item.seat, item.coup) == about]
        total = gain.amount + sum(item.amount for item in same)
        self.items = tuple(item for item in self.items if item not in same)
        self.items += (Item("closed-account", gain.to, total, gain.coup),) * bool(total)

    def _reconcile(self, seat, credit):
        if credit is not None:
            self._move("house", seat, credit - self.credit[seat])
            for item in self.items:
                if item.seat == seat and item.cause.startswith("unsettled-") and not item.left:
                    self._clear(item, "dropped", None)
        self.locks -= {(each, "unreconciled") for each in ([seat] if seat else SEATS)}

    def _clear(self, item, outcome, wallet):
        at = self.items.index(item)
        self.items = (*self.items[:at], *self.items[at + 1 :])
        if item.call:
            wallet.see_to(item.call)
        if outcome == "retry":
            return item.call
        self.own = self.own.plus("cage" if outcome == "paid" else "house", item.amount)
        if item.call:
            self.add_to_wallet(wallet.payee(item.call), -wallet.owes(item.call))
        return None

    def _set_lock(self, seat, lock):
        others = frozenset(each for each in self.locks if each[0] != seat)
        self.locks = others | {(seat, lock)} if lock else others

    def _require_reconciled(self, seat):
        if self.lock(seat) == "unreconciled":
            raise Broken(CREDIT, "the staff could touch a seat before it was reconciled", seat)


def _as_listed(item):
    return item.cause, item.seat, item.amount, item.coup, item.transaction
