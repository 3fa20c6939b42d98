"""Adds records up. Each one counts by itself, so the order and the batches make no difference."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from croupier.history.records import (
    AdjustmentRecord,
    ChipsRecord,
    CoupRecord,
    HoldRecord,
    PeriodRecord,
    ReceiptRecord,
    SettledBet,
)
from croupier.office.archive.rows import Kept, storable
from croupier.office.days import Calendar, Day
from croupier.office.odds import edge

By = Literal["table", "dealer", "seat", "wager", "hour"]
Place = tuple[By, str]  # a row of a report. A dealer's name is empty if nobody was named
Figures = Counter[str]
THEORETICAL_SCALE = 1000  # whole numbers add up the same in any order


class Key(NamedTuple):
    day: Day
    by: By
    name: str
    currency: str
    minor_digits: int


Totals = dict[Key, Figures]


def tally(records: Iterable[Kept], calendar: Calendar) -> Totals:
    totals: Totals = defaultdict(Counter)
    for kept in records:
        for day, (by, name), figures in _counts(kept, calendar):
            key = Key(day, by, storable(name), kept.currency, kept.minor_digits)
            totals[key].update(figures)
    return totals


def win_of(coup: CoupRecord) -> int:
    """The house's. A void returns every stake."""
    return sum(bet.stake - bet.returned for bet in coup.bets)


def _counts(kept: Kept, calendar: Calendar) -> Iterator[tuple[Day, Place, dict[str, int]]]:
    record, day = kept.record, calendar.day_of(kept.record.at)
    places = _places(kept, day, record.at)
    figures: dict[str, int] = {}
    match record:
        case CoupRecord():
            yield from _coup(kept, record, day, calendar)
            status = record.result.status
            figures = {"voids": status == "void", "corrections": status == "corrected"}
            if kept.gap_ms:
                figures |= {"paced_coups": 1, "paced_ms": kept.gap_ms}
        case HoldRecord():
            figures = {"holds": 1}
        case ReceiptRecord():
            figures = {"drop" if record.kind == "buy-in" else "cash_outs": record.amount}
            places.append(("seat", record.seat))
        case AdjustmentRecord():
            figures = {"credit_adjusted": record.amount}
            places.append(("seat", record.seat))
        case ChipsRecord():
            figures = {"fills" if record.kind == "fill" else "credits": record.amount}
        case PeriodRecord(period=period) if period.closed:
            figures = {"drop": period.drop or 0, "chip_win": period.win or 0}
            places = [place for place in places if place[0] != "dealer"]  # a period has many
    if any(figures.values()):
        yield from ((day, place, figures) for place in places)


def _coup(
    kept: Kept, coup: CoupRecord, today: Day, calendar: Calendar
) -> Iterator[tuple[Day, Place, dict[str, int]]]:
    """A revision changes its coup's day until that has ended, and never afterwards."""
    dealt_at = kept.first_at or coup.at
    dealt = calendar.day_of(dealt_at) if kept.first_at else today
    closed = today.name > dealt.name
    places = _places(kept, today, coup.at) if closed else _places(kept, dealt, dealt_at)
    change = _play(kept.table, coup, places)
    if kept.replaces:
        for place, figures in _play(kept.table, kept.replaces, places).items():
            change[place].subtract(figures)
    for place, figures in change.items():
        if not closed:
            yield dealt, place, figures
        elif win := figures["staked"] - figures["returned"]:
            yield today, place, {"win_from_earlier_days": win}
            then: Place = ("hour", dealt.hour_of(dealt_at)) if place[0] == "hour" else place
            yield dealt, then, {"win_changed_later": win}


def _places(kept: Kept, day: Day, at: str) -> list[Place]:
    return [("table", kept.table), ("dealer", kept.dealer or ""), ("hour", day.hour_of(at))]


def _play(table: str, coup: CoupRecord, whole: list[Place]) -> dict[Place, Figures]:
    found: dict[Place, Figures] = defaultdict(Counter)
    if coup.result.status == "void":
        return found
    bets: dict[Place, list[SettledBet]] = defaultdict(list, {each: [*coup.bets] for each in whole})
    for bet in coup.bets:
        # A terminal's name is its own on the whole floor, but every table has a seat 1 for chips.
        bets["seat", bet.seat if coup.betting == "terminals" else f"{table}/{bet.seat}"].append(bet)
        bets["wager", bet.wager].append(bet)
    edges = {
        wager: edge(pay_table, coup.decks) * THEORETICAL_SCALE
        for wager, pay_table in coup.pay_tables.items()
    }
    for place, own in bets.items():
        found[place] = Counter(
            coups=1,
            bets=len(own),
            staked=sum(bet.stake for bet in own),
            returned=sum(bet.returned for bet in own),
            commission=sum(bet.commission for bet in own),
            theoretical=sum(round(bet.stake * edges.get(bet.wager, 0)) for bet in own),
        )
    return found
