"""The casino's wallet, with real balances. It does the three things that docs/money.md asks."""

from dataclasses import dataclass, field

from tests.oracle.tally import Tally


def before(seat):
    """All of a seat's earlier players share this account."""
    return f"before {seat}"


@dataclass
class Wallet:
    balances: Tally = field(default_factory=Tally)  # by player
    taken: frozenset = frozenset()  # transactions
    undone: frozenset = frozenset()  # debits, whether or not they had come
    refused: frozenset = frozenset()  # transactions, for as long as nobody sees to them
    earlier: frozenset = frozenset()  # the debits of players who have left their seats
    slow: bool = False  # a call reaches it, and an answer the table, only by a move of their own
    strays: tuple = ()  # the last calls that the table has done with, which may yet arrive
    answers: tuple = ()  # on their way back

    def take(self, call):
        """Its answer, as (seat, transaction, outcome, available)."""
        if self._lacks(call):
            self.refuse(call)
        if call.transaction not in self.taken and call.transaction not in self.refused:
            change = -call.amount if call.kind == "debit" else self.owes(call)
            self.balances = self.balances.plus(self.payee(call), change)
            self.taken |= {call.transaction}
            self.undone = self.undone.union(call.debits if call.kind == "rollback" else ())
        outcome = "done" if call.transaction in self.taken else "refused"
        return call.seat, call.transaction, outcome, self.balances[call.seat]

    def payee(self, call):
        """The table knows only the seat, so the debits say which of its players is meant."""
        return before(call.seat) if self.earlier.intersection(call.debits) else call.seat

    def may_refuse(self, call):
        """With 422. It must take a repeat, and the rollback of a debit that it has not seen."""
        fresh = call.transaction not in self.taken and call.transaction not in self.refused
        return fresh and (call.kind == "credit" or (call.kind == "rollback" and self.owes(call)))

    def refuse(self, call):
        self.refused |= {call.transaction}

    def holds(self, debit):
        return debit in self.taken and debit not in self.undone

    def owes(self, call):
        """What a seat has still to get of a credit, or back from a debit that bought nothing."""
        if call.kind == "credit":
            return 0 if call.transaction in self.taken else call.amount
        debit = call.transaction if call.kind == "debit" else call.debits[0]
        return call.amount if self.holds(debit) else 0

    def see_to(self, call):
        """A supervisor has looked it up, by when no copy of it is still on its way."""
        named = {call.transaction, *(call.debits if call.kind == "rollback" else ())}
        self.strays = tuple(stray for stray in self.strays if stray.transaction not in named)
        self.answers = tuple(answer for answer in self.answers if answer[1] not in named)
        self.refused -= {call.transaction}

    def _lacks(self, call):
        if call.kind != "debit" or call.transaction in self.taken:
            return False
        return call.transaction in self.undone or call.amount > self.balances[call.seat]
