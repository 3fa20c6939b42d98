"""Gaming days. Times are text in UTC, spelled as in every message, so they sort as they read."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from croupier.messages import utc

HOUR = timedelta(hours=1)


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
        return Day(name, self._start(name), self._start(name + timedelta(days=1)))

    def day_of(self, at: str) -> Day:
        name = self.local(at).date()
        while at < self._start(name):
            name -= timedelta(days=1)
        return self.day(name)

    def local(self, at: str) -> datetime:
        return moment(at).astimezone(self.zone)

    def _start(self, name: date) -> str:
        return spelled(datetime.combine(name, self.day_starts, self.zone))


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
            r"([2-8]\d{3})(?:[-/. ](\d\d?)[-/. ](\d\d?)|(\d\d)(\d\d))", text.strip()
        ):
            return date(*map(int, filter(None, found.groups())))
    raise ValueError("must be a date with the year first, as 2027-01-31.")
