"""What the service tells one client of money, and asks of the wallet, held against the core's."""

import json

from croupier.messages import body
from tests.oracle.broken import CREDIT, Broken, same
from tests.oracle.controller import Receipt
from tests.oracle.house import SEATS
from tests.tabletop import refusal


class Teller:
    def __init__(self, wire):
        self.transactions = {"": ""}  # the service's random ids, by the oracle's
        self._wire, self._counted = wire, None
        self._awaited, self._receipts = {}, []

    def listen(self):
        self._receipts = []

    def note(self, client, fields, reply):
        if reply is None:
            self._awaited[client, fields["id"]] = fields
        elif "receipt" in reply:
            self._receipts.append(Receipt(reply["receipt"], *map(reply.get, Receipt._fields[1:-1])))

    def compare(self, controller, published):
        same([m for m in published if m.type == "receipt"], self._receipts, "a receipt differs")
        self._compare_replies([m for m in published if m.type == "reply"])
        self._compare_calls(controller.calls)
        if self._counted is None or not controller.has_the_money_of(self._counted):
            self._counted = controller
            self._compare_accounts(controller.accounts)
        for seat in {m.client for m in published if m.type in ("balance", "settlement")}:
            self._check_statement(controller.accounts.seats[SEATS.index(seat)])

    def _compare_replies(self, due):
        """A command that has awaited its debit gets one reply, and a repeat gets the same."""
        heard = [(seat, m) for seat in SEATS for m in self._wire.on(f"client/{seat}")]
        replies = [(seat, m) for seat, m in heard if m["type"] == "reply" and refusal(m) != "busy"]
        replies = [(seat, m) for seat, m in replies if (seat, m["id"]) in self._awaited]
        codes = [(seat, m["id"], refusal(m)) for seat, m in replies]
        same(sorted(reply[:3] for reply in due), sorted(codes), "a reply differs")
        for seat, reply in replies:
            again = self._wire.raw_command(
                seat, json.dumps(self._awaited[seat, reply["id"]]).encode()
            )
            same(reply, again, "a repeat got a new answer")

    def _compare_calls(self, due):
        made = self._wire.calls
        for ours, theirs in zip(due, made, strict=False):
            self._pair(ours.transaction, theirs.transaction)
        renamed = [vars(call) | self._renamed(vars(call)) for call in due]
        same(renamed, [vars(call) for call in made], "a call differs")

    def _compare_accounts(self, accounts):
        due, shown = json.loads(body(accounts)), self._wire.command("accounts")
        for ours, theirs in zip(due["items"], shown["items"], strict=False):
            self._pair(ours["transaction"], theirs["transaction"])
            ours |= json.loads(json.dumps(self._renamed(ours)))
        for receipt in shown["receipts"]:
            receipt |= {"at": "", "journal": ""}  # which the core alone is not given
        same(due, {name: shown[name] for name in due}, "the accounts differ")

    def _check_statement(self, account):
        """It has nothing of the seat's earlier players."""
        seat, bets, transfers = account.seat, set(), 0
        for message in (m for m in reversed(self._wire.expected) if m.get("client") == seat):
            if message["type"] == "balance" and message["cause"] == "cash-out":
                break
            bets |= {message["bet"]["id"]} if message["type"] == "bet_accepted" else set()
            transfers += message["type"] == "balance"
        shown = self._wire.command("statement", seat)
        same(account.available, shown["available"], "a statement differs")
        played = {bet["id"] for coup in shown["coups"] for bet in coup["bets"]}
        if not played <= bets or len(shown["transfers"]) > transfers:
            raise Broken(CREDIT, "a player was shown the last one's play", shown)

    def _pair(self, ours, theirs):
        if ours not in self.transactions:
            same(False, theirs in self.transactions.values(), "a transaction's id was used again")
            self.transactions[ours] = theirs

    def _renamed(self, fields):
        debits = tuple(self.transactions[debit] for debit in fields["debits"])
        return {"transaction": self.transactions[fields["transaction"]], "debits": debits}
