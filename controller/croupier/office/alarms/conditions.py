"""The rules about what is wrong now. Each is an alarm once it has lasted, and until it ends."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from croupier.display.floor import Fields, Floor, TableFeed
from croupier.display.heartbeats import SILENCE_SECONDS
from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms.alarm import Alarm, Finding
from croupier.office.alarms.register import Register
from croupier.office.days import moment, now, seconds_between, spelled
from croupier.office.following import Follower
from croupier.table.health import WORKING
from croupier_core.hold_kinds import KINDS
from croupier_core.phrases import Phrase, phrase

# A table is `resting` once it was stopped or closed, and `retired` after a week's silence.
Duty = Literal["running", "resting", "retired"]
DUTIES = "table"  # the kind of note that has them
RETIRE_SECONDS = 7 * 86_400
RETURN_SECONDS = 10  # a table's keep-alive notices a dead connection within this
CLOCK_SECONDS = 900
MANY_TABLES = 10
DEVICES_MAX = 8
TEXT_MAX = 500
# How long a condition must have gone to have ended, so that one which comes and goes is one alarm.
# Those of these subjects show only when something is tried again.
ENDS_AFTER_SECONDS, _ENDS_AFTER = 2, {"archive": 10, "broker": RETURN_SECONDS, "history": 30}
_FLOOR = ""  # among the tables that are unseen: the floor as a whole


@dataclass(frozen=True)
class Condition:
    subject: str
    phrase: Phrase
    table: str | None = None
    lasted: float = 0  # before the office could see it


@dataclass
class _Span:
    began: float
    seen: float


@dataclass
class _Survey:
    """What one look at the floor shows. Nothing can be said of the tables that are `unseen`."""

    found: list[Condition] = field(default_factory=list)
    unseen: set[str] = field(default_factory=set)


class Conditions:
    def __init__(
        self, settings: AlarmsSection, register: Register, floor: Floor,
        followers: Mapping[str, Follower],
    ) -> None:  # fmt: skip
        self.duties: dict[str, Duty] = {}
        self._settings = settings
        self._register = register
        self._floor = floor
        self._followers = followers
        self._spans: dict[str, _Span] = {}
        self._looked_at = self._listening_since = time.monotonic()

    def clocks(self) -> dict[str, str]:
        """The time at each table, as of its latest heartbeat."""
        times = {table: feed.beats.latest.get("at") for table, feed in self._floor.tables.items()}
        return {table: at for table, at in times.items() if isinstance(at, str)}

    def check(self, archive_trouble: str | None) -> None:
        at, broker = time.monotonic(), self._floor.trouble
        if broker or at - self._looked_at > RETURN_SECONDS:  # the office itself was held up
            self._listening_since = at
        self._looked_at, survey = at, _Survey()
        if archive_trouble:
            said = phrase("archive-down", cause=archive_trouble[:TEXT_MAX])
            survey.found.append(Condition("archive", said))
        if broker:
            survey.found.append(Condition("broker", phrase("broker-down", cause=broker.detail)))
            survey.unseen = {_FLOOR, *self.duties}
        else:
            self._look_at_tables(survey, at)
        self._raise_those_due(survey, at)
        self._resolve_those_ended(survey, at)

    def _look_at_tables(self, survey: _Survey, at: float) -> None:
        silent, settled = {}, at - self._listening_since > RETURN_SECONDS
        for table in self.duties.keys() | self._floor.tables.keys():
            feed = self._floor.tables.get(table)
            duty = self._duty(table, feed)
            if feed and feed.is_beating and feed.latest("status") and feed.latest("state"):
                survey.found += self._at_table(table, feed, duty)
            elif duty == "running":
                survey.unseen.add(table)
                if settled and not (feed and feed.is_beating):
                    heard = feed.beats.heard_at if feed else 0
                    silent[table] = at - max(heard, self._listening_since)
        running = sum(duty == "running" for duty in self.duties.values())
        if not settled:
            survey.unseen.add(_FLOOR)
        if len(silent) > max(MANY_TABLES, running / 2):
            lasted = sorted(silent.values())[len(silent) // 2]
            said = phrase("tables-down", count=len(silent))
            survey.found.append(Condition("tables", said, None, lasted))
        elif "tables" not in self._register.open:
            survey.found += (
                Condition(f"table/{table}", phrase("table-down", table=table), table, lasted)
                for table, lasted in silent.items()
            )
        else:  # the rest may be on their way back
            self._listening_since = at
            self._register.resolve(self._register.open["tables"].id)

    def _duty(self, table: str, feed: TableFeed | None) -> Duty | None:
        known = duty = self.duties.get(table)
        down = self._register.open.get(f"table/{table}") or self._register.open.get("tables")
        beating = feed and feed.is_beating
        if feed and (beating or (feed.latest("status") and known != "retired")):
            stopped = feed.latest("status").get("state") == "stopped"
            duty = "resting" if stopped or feed.latest("state").get("closed") else "running"
        if down and not beating and seconds_between(down.since, now()) > RETIRE_SECONDS:
            duty = "retired"
        if duty and duty != known:
            self.duties[table] = duty
            self._register.note({(DUTIES, table): duty})
        return duty

    def _at_table(self, table: str, feed: TableFeed, duty: Duty | None) -> Iterator[Condition]:
        state, devices = feed.latest("state"), feed.latest("status").get("devices")
        if isinstance(hold := state.get("hold"), dict):
            subject, said = waiting_hold(table, hold.get("coup"), hold.get("code"))
            yield Condition(subject, said, table, _age(feed, state))
        if duty == "running" and isinstance(devices, dict):
            for name, device in list(devices.items())[:DEVICES_MAX]:
                if isinstance(device, dict) and device.get("state") not in WORKING:
                    said = _device_down(table, name, device)
                    yield Condition(f"device/{table}/{name!r:.40}", said, table)
        if _clock_is_wrong(feed):
            yield Condition(f"clock/{table}", phrase("clock-wrong", table=table), table)
        if (follower := self._followers.get(table)) and follower.trouble:
            said = phrase("history-unread", table=table, cause=follower.trouble[:TEXT_MAX])
            yield Condition(f"history/{table}", said, table)

    def _raise_those_due(self, survey: _Survey, at: float) -> None:
        for each in survey.found:
            span = self._spans.setdefault(each.subject, _Span(at - each.lasted, at))
            span.seen, lasted = at, at - span.began
            if lasted >= self._patience(each) and each.subject not in self._register.open:
                since = spelled(moment(now()) - timedelta(seconds=lasted))
                finding = Finding(each.subject, each.phrase, each.table, since, now())
                self._register.raise_(finding, "condition")

    def _patience(self, condition: Condition) -> float:
        if condition.phrase.code == "hold-waiting":
            return self._settings.hold_seconds
        return max(self._settings.down_seconds, SILENCE_SECONDS)

    def _resolve_those_ended(self, survey: _Survey, at: float) -> None:
        for alarm in [each for each in self._register.open.values() if each.kind == "condition"]:
            span = self._spans.setdefault(alarm.subject, _Span(at, at))
            if _is_hidden(alarm, survey):
                span.seen = at
            elif at - span.seen >= _ends_after(alarm.subject):
                self._register.resolve(alarm.id)
                del self._spans[alarm.subject]
        self._spans = {
            subject: span
            for subject, span in self._spans.items()
            if subject in self._register.open or at - span.seen < _ends_after(subject)
        }


def waiting_hold(table: str, coup: object, code: object) -> tuple[str, Phrase]:
    """Its subject and wording. A table of a later version may have a code that we do not know."""
    subject = f"hold/{table}/{coup!r:.20}/{code!r:.40}"
    about: dict[str, Any] = {"coup": coup} if isinstance(coup, int) else {}
    if isinstance(code, str) and code in KINDS:
        return subject, phrase("hold-waiting", table=table, hold=code, **about)
    return subject, phrase("hold-waiting/unexplained", table=table, **about)


def _clock_is_wrong(feed: TableFeed) -> bool:
    """Its play would go into the wrong hour or day."""
    with suppress(KeyError, ValueError, OverflowError):
        return abs(seconds_between(str(feed.beats.latest["at"]), now())) > CLOCK_SECONDS
    return False


def _age(feed: TableFeed, message: Fields) -> float:
    """By the table's own clock, which need not agree with the office's."""
    with suppress(KeyError, ValueError, OverflowError):
        age = seconds_between(str(message["at"]), str(feed.beats.latest["at"]))
        return min(max(age, 0), RETIRE_SECONDS)
    return 0


def _device_down(table: str, name: str, device: Fields) -> Phrase:
    about = {"table": table, "device": name[:40]}
    with suppress(KeyError, AttributeError):  # it has no fault, or one that we cannot word
        args = {
            key[:40]: value if isinstance(value, int) else str(value)[:TEXT_MAX]
            for key, value in list(device["args"].items())[:DEVICES_MAX]
        }
        said = Phrase("device-down", {**args, **about, "fault": str(device["code"])})
        said.english("alarm")
        return said
    return phrase("device-down/unexplained", **about)


def _is_hidden(alarm: Alarm, survey: _Survey) -> bool:
    return alarm.subject not in ("archive", "broker") and (alarm.table or _FLOOR) in survey.unseen


def _ends_after(subject: str) -> float:
    return _ENDS_AFTER.get(subject.partition("/")[0], ENDS_AFTER_SECONDS)
