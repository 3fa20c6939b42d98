"""Results, bets, rulings and money as CSV. Nothing here reads a concealed face."""

import csv
from codecs import StreamWriter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from croupier.audit import wording
from croupier.audit.accounts import Span, coups, transfer
from croupier.audit.books.calls import calls
from croupier.audit.books.movements import authority_of, movements_of, shoe_of
from croupier.audit.journal_view import JournalView, Played
from croupier_core.events import Event
from croupier_core.events.limits import LimitsApplied, LimitsLapsed, NoticeGiven, NoticeWithdrawn
from croupier_core.events.period import ChipsMoved, TableClosed, TableOpened
from croupier_core.events.staff import StaffChanged
from croupier_core.events.table import PinRefused, Ruled
from croupier_core.public.views import result_view

Cells = Sequence[str | int | None]


def write_sheet(journal: JournalView, name: str, span: Span, file: StreamWriter) -> None:
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    for row in _SHEETS[name](journal, span):
        writer.writerow([as_text(cell) if isinstance(cell, str) else cell for cell in row])


@lru_cache(1024)  # most cells are one of a few words
def as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from taking the cell for a formula."""
    formula = normalize("NFKC", cell).lstrip().startswith(("=", "+", "-", "@"))
    text = cell.replace("\0", "\\0")
    return f"'{text}" if formula or not cell[:1].isprintable() else text


def _results(journal: JournalView, span: Span) -> Iterator[Cells]:
    """One row a revision: a correction never erases."""
    yield (
        "at", "table", "coup", "shoe", "number", "revision", "latest", "status", "winner",
        "outcome", "hands", "player_pair", "banker_pair", "natural", "checked_by", "free_hand",
        "without_camera", "dealer",
    )  # fmt: skip
    for record in coups(journal, span):
        for at, result in record.revisions:
            view, latest = result_view(result), result is record.revisions[-1].result
            yield (
                at, journal.table_id, view.coup, view.shoe, view.number, view.revision,
                _yes(latest), view.status, view.winner, wording.outcome(result),
                wording.hands(result), _yes(view.player_pair), _yes(view.banker_pair),
                _yes(view.natural), " ".join(view.checked_by), _yes(view.free_hand),
                _yes(view.without_camera), record.dealer,
            )  # fmt: skip


def _bets(journal: JournalView, span: Span) -> Iterator[Cells]:
    """One row a bet, as last settled, so that the columns can be summed."""
    yield (
        "at", "table", "coup", "shoe", "number", "client", "bet", "wager", "status", "revision",
        "stake", "returned", "commission", "deferred", "net",
    )  # fmt: skip
    for record in coups(journal, span):
        for bet in record.bets.values():
            yield (
                bet.at, journal.table_id, record.id, record.shoe, record.number, bet.client,
                bet.id, bet.wager, bet.status, bet.revision, bet.stake, bet.returned,
                bet.commission, bet.deferred, bet.net,
            )  # fmt: skip


def _rulings(journal: JournalView, span: Span) -> Iterator[Cells]:
    yield "at", "table", "coup", "shoe", "hold", "ruling", "staff", "reason", "dealer"
    for played in span.play(journal):
        at = played.entry.at
        for event, table, _ in played.steps:
            match event:
                case Ruled(ruling, staff, reason, coup):
                    what: Cells = (ruling, staff, reason)
                case StaffChanged():
                    coup, what = None, (event.action, event.staff, event.particulars)
                case PinRefused(name, locked):
                    coup = table.coup.id if table.coup else None
                    what = ("locked_pin" if locked else "wrong_pin", name, None)
                case _:
                    continue
            if span.holds(table.shoe.number, at):
                hold = table.hold.code if table.hold else None
                yield at, journal.table_id, coup, table.shoe.number, hold, *what, table.dealer


def _transfers(journal: JournalView, span: Span) -> Iterator[Cells]:
    """Money that moves outside a bet. An amount goes to the client, or from it if negative."""
    yield "at", "table", "coup", "shoe", "client", "cause", "amount"
    for played in span.play(journal):
        for event, _, table in played.steps:
            if (moved := transfer(event)) and span.holds(table.shoe.number, played.entry.at):
                coup = getattr(event, "coup", None)
                yield played.entry.at, journal.table_id, coup, table.shoe.number, *moved


def _movements(journal: JournalView, span: Span) -> Iterator[Cells]:
    """All of the books, so that any account's balance is what came to it less what left."""
    yield (
        "at", "table", "coup", "shoe", "seat", "from", "to", "amount", "cause", "revision",
        "credit", "receipt", "dealer", "supervisor", "reason",
    )  # fmt: skip
    for played in span.play(journal):
        at, shoe = played.entry.at, shoe_of(played)
        if span.holds(shoe, at) and (moved := list(movements_of(played))):
            receipt, ruling = authority_of(played)
            signed = (ruling.staff, ruling.reason) if ruling else (None, None)
            for each, _, credit in moved:
                yield (
                    at, journal.table_id, each.coup, shoe, each.seat, each.source, each.target,
                    each.amount, each.cause, each.revision, credit,
                    receipt.number if receipt else None, played.before.dealer, *signed,
                )  # fmt: skip


def _calls(journal: JournalView, span: Span) -> Iterator[Cells]:
    yield (
        "at", "table", "coup", "shoe", "seat", "call", "transaction", "amount", "cause",
        "revision", "debits", "outcome", "ended", "net", "item",
    )  # fmt: skip
    for record in calls(journal, span):
        call = record.call
        yield (
            record.at, journal.table_id, call.coup, record.shoe, call.seat, call.kind,
            call.transaction, call.amount, call.cause, call.revision,
            " ".join(call.debits) or None, record.outcome, record.ended, record.net, record.item,
        )  # fmt: skip


def _limits(journal: JournalView, span: Span) -> Iterator[Cells]:
    """One row a wager, for each step that a change of its limits took."""
    of_change = ("wager", "change", "min", "max", "notice_seconds")
    yield "at", "table", "shoe", *of_change, "staff", "office"
    for played in span.play(journal):
        for event, _, table in played.steps:
            if span.holds(table.shoe.number, played.entry.at):
                where = (played.entry.at, journal.table_id, table.shoe.number)
                for cells in _changes_of_limits(event):
                    ordered = isinstance(event, NoticeGiven | NoticeWithdrawn)
                    yield *where, *cells, *(_signed(played) if ordered else (None, None))


def _changes_of_limits(event: Event) -> Iterator[Cells]:
    match event:
        case NoticeGiven(notice):
            for name, new in notice.wagers.items():
                yield name, "announced", new.limits.min, new.limits.max, notice.seconds_left
        case LimitsApplied(wagers):
            for name, new in wagers.items():
                yield name, "applied", new.limits.min, new.limits.max, None
        case NoticeWithdrawn(names) | LimitsLapsed(names):
            change = "lapsed" if isinstance(event, LimitsLapsed) else "withdrawn"
            yield from ((name, change, None, None, None) for name in names)


def _periods(journal: JournalView, span: Span) -> Iterator[Cells]:
    """Each amount stands on one row, so that the columns can be summed."""
    amounts = ("opening", "difference", "fill", "credit", "closing", "drop", "chip_win")
    yield "at", "table", "shoe", "period", "event", *amounts, "staff", "office", "dealer"
    for played in span.play(journal):
        for event, _, table in played.steps:
            period = table.period
            own: dict[str, int | None]
            match event:
                case TableOpened():
                    kind, own = "open", {"opening": period.opening, "difference": period.difference}
                case ChipsMoved():
                    kind, own = event.kind, {event.kind: event.amount}
                case TableClosed(chips, drop):
                    kind, own = "close", {"closing": chips, "drop": drop, "chip_win": period.win}
                case _:
                    continue
            if span.holds(table.shoe.number, played.entry.at):
                yield (
                    played.entry.at, journal.table_id, table.shoe.number, period.number, kind,
                    *map(own.get, amounts), *_signed(played), table.dealer,
                )  # fmt: skip


def _signed(played: Played) -> Cells:
    _, ruling = authority_of(played)
    return (ruling.staff, ruling.office) if ruling else (None, None)


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"


_SHEETS: Mapping[str, Callable[[JournalView, Span], Iterator[Cells]]] = {
    "results": _results,
    "bets": _bets,
    "rulings": _rulings,
    "transfers": _transfers,
    "movements": _movements,
    "calls": _calls,
    "limits": _limits,
    "periods": _periods,
}
