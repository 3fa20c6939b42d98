"""Each movement of money, with the shoe, the receipt and the ruling that it came under."""

from collections.abc import Iterator
from typing import NamedTuple

from croupier.audit.journal_view import Played
from croupier_core.books import Movement, Receipt, account_of
from croupier_core.events.books import Booked, ReceiptIssued
from croupier_core.events.table import Ruled
from croupier_core.state import Table


class Moved(NamedTuple):
    """`credit` is the seat's after the movement, if that is one of its two accounts."""

    movement: Movement
    change: int
    credit: int | None


class Authority(NamedTuple):
    receipt: Receipt | None
    ruling: Ruled | None


def shoe_of(played: Played) -> int:
    """A shoe has the money that moves until the next has started, and the first has any before it.

    So every entry has one shoe, and the commission that is called as a shoe is left stays with it.
    """
    return max(played.before.shoe.number, 1)


def with_credit(booked: Booked, before: Table) -> Iterator[Moved]:
    credits: dict[str, int] = {}
    for movement in booked.movements:
        seat = movement.seat or ""
        if (account := account_of(seat, "cashier")) in (movement.source, movement.target):
            change = movement.amount if account == movement.target else -movement.amount
            credits[seat] = credits.get(seat, before.books.credit(seat)) + change
            yield Moved(movement, change, credits[seat])
        else:
            yield Moved(movement, 0, None)


def movements_of(played: Played) -> Iterator[Moved]:
    for event, before, _ in played.steps:
        if isinstance(event, Booked):
            yield from with_credit(event, before)


def authority_of(played: Played) -> Authority:
    """An entry is one command, so all that it moves comes under the same ones."""
    events = played.events
    return Authority(
        next((event.receipt for event in events if isinstance(event, ReceiptIssued)), None),
        next((event for event in events if isinstance(event, Ruled)), None),
    )
