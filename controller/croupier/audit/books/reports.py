"""The books in `journal show`: as they stand, over one shoe, and where the journal forked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from croupier.audit.books import wording
from croupier.audit.books.movements import movements_of, shoe_of
from croupier.audit.columns import columns
from croupier.audit.journal_view import Played
from croupier_core.books import BANK, CAGE, CAGNOTTE, HOUSE, STAKES, SUSPENSE, Books
from croupier_core.events.books import ItemCleared, ItemListed, ReceiptIssued
from croupier_core.state import Reservation, Table
from croupier_core.wallet import Call

_HEADS = ("Buy-ins", "Cash-outs", "Adjustments", "Play", "Debts listed")
_HEAD_OF = {
    "buy-in": "Buy-ins",
    "cash-out": "Cash-outs",
    "adjusted": "Adjustments",
    "reconciled": "Adjustments",
    "overdrawn": "Debts listed",
}


def keeps_books(table: Table) -> bool:
    return bool(table.rules.money or table.books.balances or table.books.items)


def trial_balance(books: Books) -> str:
    """With the seats' accounts, and their wallets', added together."""
    totals: Counter[str] = Counter()
    for account, balance in books.balances.items():
        totals[account.partition("/")[0]] += balance
    named = {"seat": "seats", "wallet": "wallets"}
    order = (*named, STAKES, BANK, HOUSE, CAGNOTTE, CAGE, SUSPENSE)
    held = [f"{named.get(each, each)} {totals[each]}" for each in order if totals[each]]
    return "; ".join(held) or "every account is at 0"


def books_summary(table: Table) -> Iterator[str]:
    books = table.books
    if table.rules.money == "cashier" or any(books.credits()):
        yield f"Credit outstanding: {_outstanding(books)}"
    if keeps_books(table):
        yield f"Accounts: {trial_balance(books)}"
        yield from _open_items(books, "Open items on the staff's list")
    yield from _unanswered(table, "Calls that the wallet has yet to answer")
    if locked := [seat for seat, lock in books.locks.items() if lock == "unreconciled"]:
        yield f"Locked until a supervisor has reconciled them: {wording.seats(locked)}"


def at_a_fork(
    books: Books, undecided: Iterable[Reservation], unsent: Iterable[Call]
) -> Iterator[str]:
    if books.receipts:
        yield f"Credit on record, up to receipt {books.receipts[-1].number}:"
    elif any(books.credits()):
        yield "Credit on record:"
    credits = [f"  {seat} had {credit}" for seat, credit in sorted(books.credits())]
    yield from credits or ["  No seat had any."] * bool(books.receipts)
    yield from _under(
        "These debits were undecided. Their bets may have been played, so none is rolled back:",
        map(wording.reserved, undecided),
    )
    yield from _under(
        "These calls were unanswered. The table sends them again under their old ids:",
        map(wording.call, unsent),
    )
    yield from _under(
        "These were on the staff's list, and may have been paid since:",
        map(wording.item, books.items),
    )


class ShoeBooks:
    """One shoe's money. Its opening is the closing of the shoe before."""

    def __init__(self, shoe: int) -> None:
        self._shoe = shoe
        self._opening: Table | None = None
        self._closing = Table()
        self._changes: dict[str, Counter[str]] = defaultdict(Counter)  # by seat, then by head
        self._receipts: list[str] = []
        self._items: list[str] = []

    def read(self, played: Played) -> None:
        if shoe_of(played) < self._shoe:
            self._closing = played.after
        if shoe_of(played) != self._shoe:
            return
        self._opening, self._closing = self._opening or played.before, played.after
        for movement, change, credit in movements_of(played):
            if movement.seat and credit is not None:
                self._changes[movement.seat][_HEAD_OF.get(movement.cause, "Play")] += change
        items = {}  # one correction may change an item twice
        for event, _, _ in played.steps:
            match event:
                case ReceiptIssued(receipt):
                    self._receipts.append(f"{played.entry.at}  {wording.receipt(receipt)}")
                case ItemListed(item) | ItemCleared(item):
                    items[item.id] = f"{played.entry.at}  {wording.change_to_list(event)}"
        self._items += items.values()

    def sections(self) -> Iterator[Iterable[str]]:
        opening, closing = self._opening or self._closing, self._closing
        if keeps_books(opening) or keeps_books(closing) or self._changes or self._items:
            yield self._credit(opening.books, closing)
            yield self._receipts
            yield (
                f"Accounts at the opening: {trial_balance(opening.books)}",
                f"Accounts at the closing: {trial_balance(closing.books)}",
                *_unanswered(closing, "Calls unanswered at the closing"),
            )
            yield (*self._items, *_open_items(closing.books, "Open items at the closing"))

    def _credit(self, opening: Books, table: Table) -> Iterator[str]:
        closing = table.books
        seats = sorted({*self._changes, *dict(opening.credits()), *dict(closing.credits())})
        rows = [
            [opening.credit(seat), *(self._changes[seat][h] for h in _HEADS), closing.credit(seat)]
            for seat in seats
        ]
        if rows:
            totals = [sum(column) for column in zip(*rows, strict=True)]
            named = zip((*seats, "All seats"), (*rows, totals), strict=True)
            heads = ("Seat", "Opening", *_HEADS, "Closing")
            yield from columns([heads, *((name, *row) for name, row in named)])
        if rows or table.rules.money == "cashier":
            yield f"Credit outstanding at the opening: {_outstanding(opening)}"
            yield f"Credit outstanding at the closing: {_outstanding(closing)}"


def _outstanding(books: Books) -> str:
    credits = [credit for _, credit in books.credits()]
    overdrawn = -sum(credit for credit in credits if credit < 0)
    in_play = books.balances.get(STAKES, 0) + books.balances.get(BANK, 0)
    parts = [str(sum(credits))]
    parts += [f"after {overdrawn} that is overdrawn"] * bool(overdrawn)
    parts += [f"with {in_play} more in stakes or the bank"] * bool(in_play)
    return ", ".join(parts)


def _unanswered(table: Table, title: str) -> Iterator[str]:
    if count := len(table.wallet.outbox) + len(table.reserved):
        yield f"{title}: {count}"


def _open_items(books: Books, title: str) -> Iterator[str]:
    yield f"{title}: {len(books.items) or 'none'}"
    yield from (f"  {wording.item(item)}" for item in books.items)


def _under(title: str, lines: Iterable[str]) -> Iterator[str]:
    if indented := [f"  {line}" for line in lines]:
        yield title
        yield from indented
