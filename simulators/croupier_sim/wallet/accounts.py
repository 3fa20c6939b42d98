"""A wallet's balances, and the rules by which it takes each transaction once."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from croupier_sim.wallet.requests import Credit, Debit, Request, Rollback, Transaction

DONE, NO_MONEY, NOT_TAKEN = 200, 402, 422


class Answer(NamedTuple):
    status: int
    available: int | None = None


class Objection(Exception):
    """No table that is right would have sent this."""


class Accounts:
    """Each seat starts with `opening`. With none, it is empty until money is paid in."""

    def __init__(self, opening: int) -> None:
        self.opening = opening
        self.deposits = Counter[str]()
        self.moved = Counter[str]()  # by the table
        self.taken: dict[str, Transaction] = {}
        self.refused: dict[str, Transaction] = {}  # with 422, and not taken since
        self.rollbacks: dict[str, Rollback] = {}  # by the debit that each reverses
        self.settled: set[str] = set()
        self.vacant: set[str] = set()
        self._heard: dict[str, Transaction] = {}
        self._answers: dict[str, Answer] = {}

    def balance(self, seat: str) -> int:
        return self.opening + self.deposits[seat] + self.moved[seat]

    def deposit(self, seat: str, amount: int) -> None:
        if amount < 0 and -amount > (held := self.balance(seat)):
            raise ValueError(f"{seat} has only {held}. Withdraw no more than that.")
        self.deposits[seat] += amount
        if amount > 0:
            self.vacant.discard(seat)

    def leave(self, seat: str) -> int:
        taken = self.balance(seat)
        self.deposits[seat] -= taken
        self.vacant.add(seat)
        return taken

    def movements(self, leaving_out: Collection[str] = ()) -> tuple[Counter[str], list[Debit]]:
        """What each seat has been paid, less what it has paid, and the debits that are open.

        A call that was refused with 422 counts, as the staff settle it.
        """
        moved, debits = Counter[str](), dict[str, Debit]()
        for each in (*self.taken.values(), *self.refused.values()):
            names = _debits_of(each)
            if any(name in leaving_out for name in (each.transaction, *names)):
                continue
            if isinstance(each, Debit):
                debits[each.transaction] = each
                moved[each.seat] -= each.amount
            elif isinstance(each, Credit) or names[0] in self.taken:
                moved[each.seat] += each.amount
            for name in names:
                debits.pop(name, None)
        return moved, list(debits.values())

    def answer(self, request: Request, *, refusing: bool = False) -> Answer:
        """A repeat gets the first answer, with the balance as it was then."""
        seat = request.seat
        self.moved[seat] += 0
        if not isinstance(request, Transaction):
            playing = self.opening or self.moved[seat] or seat in self.deposits
            seated = playing and seat not in self.vacant
            return Answer(DONE, self.balance(seat)) if seated else Answer(NO_MONEY)
        name = request.transaction
        if (first := self._heard.setdefault(name, request)) != request:
            raise Objection(f"has the id of another call, {first!r}")
        if name not in self._answers:
            if refusing:  # not for good, as a supervisor may have it sent again
                self.refused[name] = request
                return Answer(NOT_TAKEN, self.balance(seat))
            change = self._change(request)
            if change is not None:
                self.moved[seat] += change
                self.taken[name] = request
                self.refused.pop(name, None)
            self._answers[name] = Answer(NO_MONEY if change is None else DONE, self.balance(seat))
        return self._answers[name]

    def _change(self, request: Transaction) -> int | None:
        """None for a debit that is refused."""
        if isinstance(request, Credit):
            return self._credit(request)
        if isinstance(request, Rollback):
            return self._roll_back(request)
        if rollback := self.rollbacks.get(request.transaction):
            _check_match(rollback, request)
            return None
        return -request.amount if request.amount <= self.balance(request.seat) else None

    def _credit(self, credit: Credit) -> int:
        for name in credit.settles:
            debit = self.taken.get(name)
            if not isinstance(debit, Debit):
                raise Objection(f"settles {name}, a debit that was never taken")
            if name in self.rollbacks:
                raise Objection(f"settles {name}, a debit that was rolled back")
            if (debit.table, debit.seat) != (credit.table, credit.seat):
                raise Objection(f"settles {name}, a debit of {debit.seat} at {debit.table}")
        self.settled.update(credit.settles)
        return credit.amount

    def _roll_back(self, rollback: Rollback) -> int:
        name = rollback.reverses
        if name in self.settled:
            raise Objection(f"reverses {name}, a debit that was settled")
        if name in self.rollbacks:
            raise Objection(f"reverses {name}, a debit that was rolled back already")
        if debit := self._heard.get(name):
            _check_match(rollback, debit)
        self.rollbacks[name] = rollback
        return rollback.amount if name in self.taken else 0


def _debits_of(transaction: Transaction) -> tuple[str, ...]:
    if isinstance(transaction, Rollback):
        return (transaction.reverses,)
    return transaction.settles if isinstance(transaction, Credit) else ()


def _check_match(rollback: Rollback, debit: Transaction) -> None:
    same = all(getattr(rollback, key) == getattr(debit, key) for key in ("table", "seat", "amount"))
    if not (same and isinstance(debit, Debit)):
        raise Objection(f"pairs {rollback!r} with {debit!r}, which is not its debit")
