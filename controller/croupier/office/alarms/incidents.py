"""Puts the archive's new records through the rules about what has happened.

A reading changes nothing. It gives findings and notes, which are saved in one commit, so that
after a crash the same records give the same alarms.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Row, select

from croupier.history.records import (
    CoupRecord,
    DamageRecord,
    HoldRecord,
    RulingRecord,
    WrongPinRecord,
)
from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms import dealer_errors, store, winnings
from croupier.office.alarms.alarm import Finding
from croupier.office.alarms.conditions import waiting_hold
from croupier.office.alarms.wrong_pins import WrongPins
from croupier.office.archive.rows import Kept, storable
from croupier.office.archive.schema import breaks, records
from croupier.office.days import moment, now, seconds_between, spelled
from croupier_core.phrases import Phrase, phrase

log = logging.getLogger(__name__)
ROWS_AT_A_TIME = 500
LOOK_BACK = timedelta(hours=2)  # into a journal that the office has not read before
FADING = ("seat", "dealer", "pins", "hold")  # the kinds of note that go once they are idle
OFFICE = ""  # as a place where PINs are given. No table has this name
_JUDGED = ("coup", "hold", "ruling", "wrong_pin")
_Note = TypeVar("_Note")


class SignIn(NamedTuple):
    """A wrong PIN at the office."""

    at: str
    staff: str | None


@dataclass
class Reading:
    incidents: list[Finding] = field(default_factory=list)
    ended_holds: list[Finding] = field(default_factory=list)  # left waiting, and never raised
    notes: store.Notes = field(default_factory=dict)
    more: bool = False


def read(
    db: Connection, settings: AlarmsSection, clocks: Mapping[str, str], sign_ins: Sequence[SignIn]
) -> Reading:
    """`clocks` has the time at each table."""
    rules, read_through = Rules(settings, db), store.notes(db, "read")
    new = {}
    for table in (records, breaks):
        query = select(table).where(table.c.id > read_through.get(table.name, 0))
        if rows := db.execute(query.order_by(table.c.id).limit(ROWS_AT_A_TIME)).all():
            rules.reading.notes["read", table.name] = rows[-1].id
            rules.reading.more |= len(rows) == ROWS_AT_A_TIME
        new[table.name] = rows
    fresh = _to_judge(db, new["records"], clocks, rules.reading.notes)
    rules.fetch_notes(fresh)
    for kept in fresh:
        try:
            rules.take(kept)
        except Exception:  # one table's nonsense must not stop the others' alarms
            log.exception("The alarms cannot judge record %d, of table %s.", kept.id, kept.table)
    for row in new["breaks"]:
        said = phrase(f"journal-{row.cause}", table=row.table_id)
        finding = Finding(f"break/{row.id}", said, row.table_id, row.noticed_at)
        rules.reading.incidents.append(finding)
    for at, staff in sign_ins:
        rules.take_wrong_pin(at, OFFICE, staff)
    return rules.reading


def _to_judge(
    db: Connection, rows: Sequence[Row[Any]], clocks: Mapping[str, str], notes: store.Notes
) -> list[Kept]:
    """Leaves out what was already old when its journal was first read. Damage is never old."""
    tables = {str(row.lineage): row.table_id for row in rows}
    starts = store.notes(db, "start", tables)
    for lineage, table in tables.items():
        start = spelled(moment(now()) - LOOK_BACK)
        with suppress(KeyError, ValueError, OverflowError):
            start = spelled(moment(clocks[table]) - LOOK_BACK)
        if lineage not in starts or start < starts[lineage]:  # or its clock has been put back
            starts[lineage] = notes["start", lineage] = start
    return [
        Kept.of(row)
        for row in rows
        if row.type == "damage" or (row.type in _JUDGED and row.at >= starts[str(row.lineage)])
    ]


class Rules:
    """With no database, they remember only what they are given."""

    def __init__(self, settings: AlarmsSection, db: Connection | None = None) -> None:
        self.reading = Reading()
        self._settings = settings
        self._db = db
        self._stored: dict[tuple[str, str], Any] = {}

    def fetch_notes(self, fresh: Sequence[Kept]) -> None:
        """The common ones, in a query for each kind."""
        coups = [(kept, kept.record) for kept in fresh if isinstance(kept.record, CoupRecord)]
        self._fetch("seat", {_seat(kept, bet.seat) for kept, coup in coups for bet in coup.bets})
        self._fetch("dealer", {_dealer(kept) for kept, _ in coups})

    def take(self, kept: Kept) -> None:
        self._judge_the_dealer(kept)
        match record := kept.record:
            case CoupRecord():
                self._judge_the_seats(kept, record)
            case HoldRecord():
                self._note("hold", kept.table, _Hold).start(record)
            case RulingRecord() if record.hold:
                self._time_the_hold(kept.table, record)
            case WrongPinRecord():
                self.take_wrong_pin(record.at, kept.table, record.staff)
            case DamageRecord():
                said = phrase("journal-damaged", table=kept.table)
                self._find(f"damage/{kept.table}", said, kept.table, record.at)

    def take_wrong_pin(self, at: str, place: str, staff: str | None) -> None:
        allowed = self._settings.wrong_pins
        if tries := self._note("pins", f"at/{place}", WrongPins).take(at, place, allowed):
            said = phrase("wrong-pins", table=place, count=len(tries))
            if place == OFFICE:
                said = phrase("wrong-pins/office", count=len(tries))
            self._find(f"pins/at/{place}", said, place or None, at)
        if staff:
            name = f"for/{storable(staff)}"
            if len(set(tries := self._note("pins", name, WrongPins).take(at, place, allowed))) > 1:
                said = phrase("wrong-pins/member", staff=staff, count=len(tries))
                self._find(f"pins/{name}", said, None, at)

    def _judge_the_seats(self, kept: Kept, coup: CoupRecord) -> None:
        result = coup.result
        for name, play in winnings.plays(coup):
            seat = self._note("seat", _seat(kept, name), winnings.Seat)
            seat.take(coup, play)
            if verdict := seat.verdict(self._settings.seat_false_alarm_coups):
                said = phrase(
                    "seat-winning" if verdict == "luck" else "seat-winning/first-card",
                    table=kept.table, seat=name, shoe=result.shoe, number=result.number,
                    coup=result.coup,
                )  # fmt: skip
                self._find(f"seat/{_seat(kept, name)}", said, kept.table, coup.at)

    def _judge_the_dealer(self, kept: Kept) -> None:
        erred = dealer_errors.is_error(kept)
        if not (erred or dealer_errors.is_coup(kept)):
            return
        dealer = self._note("dealer", _dealer(kept), dealer_errors.Dealer)
        usual = self._settings.dealer_error_percent / 100
        dealer.take(f"{kept.lineage}/{kept.record.coup}", usual, erred=erred)
        if verdict := dealer.verdict():
            about: dict[str, Any] = {"table": kept.table, "errors": verdict[0], "coups": verdict[1]}
            said = phrase("dealer-errors/unnamed", **about)
            if kept.dealer:
                said = phrase("dealer-errors", dealer=kept.dealer, **about)
            self._find(f"dealer/{_dealer(kept)}", said, kept.table, kept.record.at)

    def _time_the_hold(self, table: str, ruling: RulingRecord) -> None:
        """It may have come and gone while the office was away."""
        hold = self._note("hold", table, _Hold)
        if hold.code != ruling.hold:
            return
        if seconds_between(hold.at, ruling.at) >= self._settings.hold_seconds:
            subject, said = waiting_hold(table, hold.coup, hold.code)
            lately = spelled(moment(hold.at) - timedelta(days=1))  # the two clocks may differ
            if not (self._db and store.was_raised(self._db, subject, lately)):
                self.reading.ended_holds.append(Finding(subject, said, table, hold.at))

    def _find(self, subject: str, said: Phrase, table: str | None, at: str) -> None:
        self.reading.incidents.append(Finding(subject, said, table, at))

    def _fetch(self, kind: str, names: set[str]) -> None:
        found = store.notes(self._db, kind, names) if self._db else {}
        self._stored |= {(kind, name): found.get(name, {}) for name in names}

    def _note(self, kind: str, name: str, make: Callable[..., _Note]) -> _Note:
        """Whatever is then done to it will be saved."""
        if (kind, name) not in self.reading.notes:
            if (kind, name) not in self._stored:
                self._fetch(kind, {name})
            self.reading.notes[kind, name] = make(**self._stored[kind, name])
        note: _Note = self.reading.notes[kind, name]
        return note


@dataclass
class _Hold:
    """A table's latest."""

    code: str = ""
    coup: int | None = None
    at: str = ""

    def start(self, record: HoldRecord) -> None:
        self.code, self.coup, self.at = record.code, record.coup, record.at


def _seat(kept: Kept, seat: str) -> str:
    return f"{kept.table}/{storable(seat)}"


def _dealer(kept: Kept) -> str:
    return f"named/{kept.dealer}" if kept.dealer else f"at/{kept.table}"
