"""Gaming days. Times are text in UTC, spelled as in every message, so they sort as they read."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from croupier.messages import utc

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


class Day(NamedTuple):
    """It is named for the date on which it `starts`, and lasts until just before it `ends`."""

    name: date
    starts: str
    ends: str

    def has(self, at: str) -> bool:
        return self.starts <= at < self.ends

    def hour_of(self, at: str) -> str:
        """When the hour began. Hours count from the day's start."""
        start = moment(self.starts)
        return spelled(start + (moment(at) - start) // HOUR * HOUR)

    def hours(self) -> list[str]:
        """23 or 25 of them, on a day when summer time begins or ends."""
        start, end = moment(self.starts), moment(self.ends)
        return [spelled(start + n * HOUR) for n in range(-((start - end) // HOUR))]


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    day_starts: time

    def day(self, name: date) -> Day:
        return _day(name, self.zone, self.day_starts)

    def day_of(self, at: str) -> Day:
        day = self.day(self.local(at).date())
        while at < day.starts:
            day = self.day(day.name - DAY)
        return day

    def local(self, at: str) -> datetime:
        return moment(at).astimezone(self.zone)


@lru_cache(maxsize=64)
def _day(name: date, zone: ZoneInfo, starts: time) -> Day:
    """A start that summer time skips or repeats is taken by the clock before the change."""
    return Day(name, *(spelled(datetime.combine(on, starts, zone)) for on in (name, name + DAY)))


def moment(at: str) -> datetime:
    return datetime.fromisoformat(at).astimezone(UTC)


def spelled(when: datetime) -> str:
    return utc(when.timestamp())


def now() -> str:
    return spelled(datetime.now(UTC))


def seconds_between(earlier: str, later: str) -> float:
    return (moment(later) - moment(earlier)).total_seconds()


def read_date(text: str) -> date:
    """The year comes first, as 01/02/2027 is one day in Paris and another in Las Vegas."""
    with suppress(ValueError):
        if found := re.fullmatch(
            r"([1-8]\d{3})(?:[-/. ](\d\d?)[-/. ](\d\d?)|(\d\d)(\d\d))", text.strip()
        ):
            return date(*map(int, filter(None, found.groups())))
    raise ValueError("must be a date with the year first, as 2027-01-31.")
