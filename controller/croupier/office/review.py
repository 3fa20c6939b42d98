"""Finds coups in the archive, and what a table's journal no longer has."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, select, tuple_

from croupier.history.records import (
    AdjustmentRecord,
    CoupRecord,
    CreditRecord,
    ReceiptRecord,
    RulingRecord,
)
from croupier.office.archive.anchors import Anchor
from croupier.office.archive.rows import Kept, storable
from croupier.office.archive.schema import anchors, breaks, records
from croupier.office.archive.tally import win_of
from croupier.office.archive.totals import ROWS_AT_A_TIME

FOUND_MAX = 100
LISTED_MAX = 500
ANY = "any"


@dataclass(frozen=True)
class Search:
    """`ruling` is a command's name, such as `void`, or `ANY`. `before` is the last found's id."""

    table: str | None = None
    dealer: str | None = None
    ruling: str | None = None
    since: str | None = None
    until: str | None = None
    before: int | None = None


@dataclass(frozen=True)
class Found:
    """The record that matched, and all those of its coup in order. A ruling may have no coup."""

    match: Kept
    records: list[Kept]


def find(db: Connection, search: Search) -> list[Found]:
    """The latest first: rulings if one is asked for, and otherwise coups."""
    only: list[ColumnElement[bool]] = [records.c.type == ("ruling" if search.ruling else "coup")]
    if search.ruling is None:
        only.append(records.c.first_at.is_(None))
    for column, wanted in (
        (records.c.table_id, search.table),
        (records.c.dealer, search.dealer),
        (records.c.code, None if search.ruling == ANY else search.ruling),
    ):
        if wanted is not None:
            only.append(column == storable(wanted))
    if search.since:
        only.append(records.c.at >= search.since)
    if search.until:
        only.append(records.c.at < search.until)
    if search.before and (last := record(db, search.before)):
        only.append(tuple_(records.c.at, records.c.id) < (last.record.at, last.id))
    query = select(records).where(*only).order_by(records.c.at.desc(), records.c.id.desc())
    return [Found(each, of_coup(db, each)) for each in _kept(db, query.limit(FOUND_MAX))]


def record(db: Connection, record_id: int) -> Kept | None:
    return next(iter(_kept(db, select(records).where(records.c.id == record_id))), None)


def of_coup(db: Connection, kept: Kept) -> list[Kept]:
    """A fork uses coup ids again, so lost play is kept apart from what took its place."""
    if kept.record.coup is None:
        return []
    same = and_(records.c.lineage == kept.lineage, records.c.coup == kept.record.coup)
    query = select(records).where(same, records.c.lost_in.is_not_distinct_from(kept.lost_in))
    return _kept(db, query.order_by(records.c.entry, records.c.position))


@dataclass(frozen=True)
class Break:
    """`complete_at` is when the office last had all of the old journal. It knows no later play."""

    id: int
    lineage: int
    table: str
    noticed_at: str
    cause: str
    old_journal: str
    new_journal: str
    complete_at: str | None


@dataclass
class SeatLoss:
    """What the lost play did to one seat, and the `credit` that it left, if the table held any."""

    staked: int = 0
    net: int = 0
    buy_ins: int = 0
    cash_outs: int = 0
    adjusted: int = 0
    credit: int | None = None


@dataclass
class Loss:
    """What a break took from the table's journal. `listed` has the first of its records."""

    coups: int = 0
    win: int = 0
    seats: dict[str, SeatLoss] = field(default_factory=lambda: defaultdict(SeatLoss))
    listed: list[Kept] = field(default_factory=list)
    more: bool = False
    anchors: Sequence[Anchor] = ()  # those that no longer fit


def latest_breaks(db: Connection, table: str | None = None) -> list[Break]:
    query = select(breaks).order_by(breaks.c.id.desc()).limit(FOUND_MAX)
    query = query.where(breaks.c.table_id == storable(table)) if table else query
    return [Break(*row) for row in db.execute(query)]


def loss(db: Connection, break_id: int) -> Loss:
    failed = (
        select(anchors)
        .join(breaks, breaks.c.id == anchors.c.lost_in)
        .where(breaks.c.id == break_id, breaks.c.cause == "rewritten")
        .order_by(anchors.c.entry)
    )
    lost = Loss(anchors=[Anchor(*row) for row in db.execute(failed.limit(LISTED_MAX))])
    credit: CreditRecord | None = None
    query = (
        select(records)
        .where(records.c.lost_in.is_not(None), records.c.lost_in == break_id)
        .order_by(records.c.entry, records.c.position)
    )
    for kept in map(Kept.of, db.execute(query.execution_options(yield_per=ROWS_AT_A_TIME))):
        _add(lost, kept)
        if isinstance(kept.record, CreditRecord):
            credit = kept.record
        elif isinstance(kept.record, CoupRecord | ReceiptRecord | RulingRecord):
            lost.more = len(lost.listed) == LISTED_MAX
            lost.listed += [kept] * (not lost.more)
    if credit:
        for seat in {*lost.seats, *credit.seats}:
            lost.seats[seat].credit = credit.seats.get(seat, 0)
    lost.seats = dict(sorted(lost.seats.items()))
    return lost


def _add(lost: Loss, kept: Kept) -> None:
    match kept.record:
        case CoupRecord() as coup:
            for revision, sign in ((coup, 1), (kept.replaces, -1)):
                if revision and revision.result.status != "void":
                    lost.coups += sign
                    lost.win += sign * win_of(revision)
                    for bet in revision.bets:
                        lost.seats[bet.seat].staked += sign * bet.stake
                        lost.seats[bet.seat].net += sign * (bet.returned - bet.stake)
        case ReceiptRecord(kind="buy-in") as receipt:
            lost.seats[receipt.seat].buy_ins += receipt.amount
        case ReceiptRecord() as receipt:
            lost.seats[receipt.seat].cash_outs += receipt.amount
        case AdjustmentRecord() as adjustment:
            lost.seats[adjustment.seat].adjusted += adjustment.amount


def _kept(db: Connection, query: Select[Any]) -> list[Kept]:
    return [Kept.of(row) for row in db.execute(query)]
