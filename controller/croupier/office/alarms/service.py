"""The office's alarms: what its pages call, and the tasks that keep them up."""

import asyncio
import re
import time
from collections import deque
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from croupier.office.alarm_settings import AlarmsSection
from croupier.office.alarms import incidents, store
from croupier.office.alarms.alarm import Alarm
from croupier.office.alarms.conditions import DUTIES, Conditions
from croupier.office.alarms.register import Register
from croupier.office.alarms.webhook import Webhook, WebhookState
from croupier.office.archive.access import Archive
from croupier.office.archive.database import ArchiveFault
from croupier.office.days import moment, now, spelled
from croupier.office.following import Follower
from croupier.office.tables import Tables

LOOK_SECONDS = 1
REST_SECONDS = 0.2
READ_SECONDS = 1
PRUNE_SECONDS = 3600
NOTES_LAST = timedelta(days=30)
STALL_SECONDS = 30  # an archive that takes longer to answer is as good as down
SAVE_SECONDS = 5
SIGN_INS_MAX = 1000
PAGE = 50


class Alarms:
    """Its methods run on the event loop."""

    def __init__(
        self, settings: AlarmsSection, archive: Archive, tables: Tables,
        followers: Mapping[str, Follower],
    ) -> None:  # fmt: skip
        self._settings = settings
        self._archive = archive
        self._register = Register(archive, has_webhook=settings.url is not None)
        self._conditions = Conditions(settings, self._register, tables.floor, followers)
        self._webhook = Webhook(settings, self._register) if settings.url else None
        self._sign_ins: deque[incidents.SignIn] = deque(maxlen=SIGN_INS_MAX)
        self._read_at = time.monotonic()
        self._unreadable: str | None = None

    @property
    def open(self) -> list[Alarm]:
        """Those that nobody has acknowledged come first, and then the latest. Needs no archive."""
        latest_first = sorted(self._register.open.values(), key=_place, reverse=True)
        return sorted(latest_first, key=lambda alarm: alarm.acknowledged_at is not None)

    @property
    def webhook(self) -> WebhookState | None:
        """None if the floor has none."""
        return self._webhook.state if self._webhook else None

    async def past(self, before: str | None = None, count: int = PAGE) -> list[Alarm]:
        """Resolved alarms, the latest raised first. For the next page, give the last one's id.

        Raises `ArchiveFault`.
        """
        last = await self._find(before) if before else None
        if before and last is None:
            return []
        recent = [each for each in self._register.alarms.values() if not each.is_open]
        stored = await self._archive.read(store.finished, last, count)
        found = {each.id: each for each in (*stored, *recent)}.values()
        wanted = (each for each in found if last is None or _place(each) < _place(last))
        return sorted(wanted, key=_place, reverse=True)[:count]

    async def acknowledge(self, id: str, name: str) -> Alarm | None:
        """Gives the alarm as it now is, or None if there is none. The first name stands."""
        if id not in self._register.alarms:
            return await self._find(id)
        alarm = self._register.acknowledge(id, name)
        await self._register.saved(SAVE_SECONDS)
        return alarm

    def note_wrong_pin(self, staff: str | None) -> None:
        """At the office's sign-in. Give None unless the name is a member's: it may be a PIN."""
        self._sign_ins.append(incidents.SignIn(now(), staff))

    async def start(self, launch: Callable[[Coroutine[Any, Any, None]], None]) -> None:
        await self._register.load()
        self._conditions.duties |= await self._archive.read(store.notes, DUTIES)
        self._read_at = time.monotonic()
        launch(self._register.keep_saving())
        launch(self._keep_looking())
        launch(self._keep_reading())
        launch(self._keep_pruning())
        if self._webhook:
            launch(self._webhook.run())

    async def catch_up(self) -> None:
        """Judges the records that the archive has gained. Raises `ArchiveFault`."""
        more = True
        while more:
            sign_ins, clocks = list(self._sign_ins), self._conditions.clocks()
            known = {each.subject for each in self._register.alarms.values()}
            reading = await self._archive.read(incidents.read, self._settings, clocks, sign_ins)
            for _ in sign_ins:
                self._sign_ins.popleft()
            for finding in reading.incidents:
                self._register.raise_(finding, "incident")
            known |= {each.subject for each in self._register.alarms.values()}
            for finding in reading.ended_holds:
                if finding.subject not in known:
                    self._register.resolve(self._register.raise_(finding, "condition").id)
            self._register.note(reading.notes)
            await self._register.saved()  # the next reading starts from these notes
            self._read_at, more = time.monotonic(), reading.more
            if more:  # as after a rebuild, when the tables' new play must not wait for the old
                await asyncio.sleep(REST_SECONDS)

    async def _keep_reading(self) -> None:
        while True:
            try:
                await self.catch_up()
                self._unreadable = None
            except ArchiveFault as fault:
                self._unreadable = str(fault)
            await asyncio.sleep(READ_SECONDS)

    async def _keep_looking(self) -> None:
        while True:
            stalled = time.monotonic() - self._read_at > STALL_SECONDS
            silence = "It does not answer." if stalled else None
            self._conditions.check(self._archive.trouble or self._unreadable or silence)
            await asyncio.sleep(LOOK_SECONDS)

    async def _keep_pruning(self) -> None:
        while True:
            with suppress(ArchiveFault):
                before = spelled(moment(now()) - NOTES_LAST)
                await self._archive.write(store.prune, incidents.FADING, before)
            await asyncio.sleep(PRUNE_SECONDS)

    async def _find(self, id: str) -> Alarm | None:
        if known := self._register.alarms.get(id):
            return known
        return await self._archive.read(store.find, id) if re.fullmatch("[0-9a-f]+", id) else None


def _place(alarm: Alarm) -> tuple[str, str]:
    return alarm.raised_at, alarm.id
