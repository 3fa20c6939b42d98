"""The alarms that are open or still to be sent, in memory, with the archive following behind.

So alarms go on being raised, shown and sent while the archive is down, which is itself an alarm.
"""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from croupier.office.alarms import store
from croupier.office.alarms.alarm import Alarm, Change, Finding
from croupier.office.archive.access import Archive
from croupier.office.archive.database import ArchiveFault
from croupier.office.days import now, seconds_between

log = logging.getLogger(__name__)
ALARMS_MAX = 10_000
SAME_INCIDENT_SECONDS = 8 * 3600
RETRY_SECONDS = 1


class Register:
    def __init__(self, archive: Archive, *, has_webhook: bool) -> None:
        self.alarms: dict[str, Alarm] = {}  # by id, the oldest first
        self.open: dict[str, Alarm] = {}  # by subject
        self.to_send = asyncio.Event()
        self._archive = archive
        self._has_webhook = has_webhook
        self._unsaved: dict[str, Alarm] = {}
        self._unsaved_notes: store.Notes = {}
        self._to_save = asyncio.Event()
        self._waiting: set[asyncio.Future[None]] = set()

    async def load(self) -> None:
        for alarm in await self._archive.read(store.live):
            self._hold(alarm)
            if alarm.unsent and not self._has_webhook:
                self.abandon(alarm.id)

    def note(self, notes: store.Notes) -> None:
        """They are saved in one commit with the alarms that have been raised so far."""
        if notes:
            self._unsaved_notes |= notes
            self._to_save.set()

    def raise_(self, finding: Finding, kind: Literal["condition", "incident"]) -> Alarm:
        """Gives the subject's open alarm, if that already tells of it."""
        if known := self.alarms.get(finding.id):
            return known
        if earlier := self.open.get(finding.subject):
            apart = abs(seconds_between(earlier.since, finding.since))
            if kind == "condition" or apart < SAME_INCIDENT_SECONDS:
                return earlier
            self.resolve(earlier.id)
        said = finding.phrase
        alarm = Alarm(
            finding.id, kind, finding.subject, said.code, said.args, said.english("alarm"),
            finding.table, finding.since, now(),
        )  # fmt: skip
        log.warning("Alarm: %s", alarm.text)
        self._make_room()
        return self._change(alarm, "raised")

    def acknowledge(self, id: str, name: str) -> Alarm:
        alarm = self.alarms[id]
        if alarm.is_open and alarm.acknowledged_at is None:
            self._change(
                replace(alarm, acknowledged_by=name, acknowledged_at=now()), "acknowledged"
            )
            if alarm.kind == "incident":
                self.resolve(id)
        return self.alarms[id]

    def resolve(self, id: str) -> None:
        if (alarm := self.alarms[id]).is_open:
            log.info("Resolved: %s", alarm.text)
            self._change(replace(alarm, resolved_at=now()), "resolved")

    def note_sent(self, id: str, change: Change) -> None:
        if (alarm := self.alarms.get(id)) and alarm.unsent[:1] == (change,):
            rest = alarm.unsent[1:]
            self._put(replace(alarm, unsent=rest, delivery="waiting" if rest else "delivered"))

    def abandon(self, id: str) -> None:
        log.warning("The webhook will not be told of this alarm: %s", self.alarms[id].text)
        self._put(replace(self.alarms[id], unsent=(), delivery="abandoned"))

    async def saved(self, seconds: float | None = None) -> None:
        """Returns when every change so far is in the archive, or after that long.

        With a limit, it does not wait for an archive that is known to be down.
        """
        if seconds and self._archive.trouble:
            return
        if self._unsaved or self._unsaved_notes:
            done = asyncio.get_running_loop().create_future()
            self._waiting.add(done)
            self._to_save.set()
            try:
                await asyncio.wait([done], timeout=seconds)
            finally:
                self._waiting.discard(done)

    async def keep_saving(self) -> None:
        while True:
            await self._to_save.wait()
            with suppress(ArchiveFault):  # the archive logs it, and it is an alarm
                await self._save()
                continue
            self._to_save.set()
            await asyncio.sleep(RETRY_SECONDS)

    async def _save(self) -> None:
        self._to_save.clear()
        alarms, notes, waiting = dict(self._unsaved), dict(self._unsaved_notes), set(self._waiting)
        if alarms or notes:
            await self._archive.write(store.save, list(alarms.values()), notes)
        _drop_unchanged(self._unsaved_notes, notes.items())
        _drop_unchanged(self._unsaved, alarms.items())
        for id, alarm in alarms.items():
            if not alarm.is_live and id not in self._unsaved:
                self.alarms.pop(id, None)
        for done in waiting:
            done.set_result(None)
        self._waiting -= waiting

    def _change(self, alarm: Alarm, change: Change) -> Alarm:
        if self._has_webhook:
            alarm = replace(alarm, unsent=(*alarm.unsent, change), delivery="waiting")
            self.to_send.set()
        self._put(alarm)
        return alarm

    def _put(self, alarm: Alarm) -> None:
        self._hold(alarm)
        self._unsaved[alarm.id] = alarm
        self._to_save.set()

    def _hold(self, alarm: Alarm) -> None:
        before = self.alarms.get(alarm.id)
        self.alarms[alarm.id] = alarm
        if alarm.is_open:
            self.open[alarm.subject] = alarm
        elif before and before.is_open:
            self.open.pop(alarm.subject, None)

    def _make_room(self) -> None:
        """The oldest gives way, and one that has resolved before one that is open."""
        if len(self.alarms) < ALARMS_MAX:
            return
        oldest = min(self.alarms.values(), key=lambda each: (each.is_open, each.raised_at))
        self.resolve(oldest.id)
        if self.alarms[oldest.id].unsent:
            self.abandon(oldest.id)
        del self.alarms[oldest.id]
        if len(self._unsaved) > 2 * ALARMS_MAX:
            self._unsaved.pop(oldest.id, None)


def _drop_unchanged(unsaved: dict[Any, Any], saved: Iterable[tuple[Any, Any]]) -> None:
    for key, value in saved:
        if unsaved.get(key) is value:
            del unsaved[key]
