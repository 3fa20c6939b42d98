"""Puts the office together from its floor file, and takes it apart again."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from croupier.display.floor import Fields
from croupier.office.alarms.service import Alarms
from croupier.office.archive.access import Archive
from croupier.office.archive.database import Database
from croupier.office.following import PAGES_AT_ONCE, Follower
from croupier.office.settings import FloorSettings
from croupier.office.staff import FloorStaff
from croupier.office.tables import Tables
from croupier.office.web.server import OfficeServer

log = logging.getLogger(__name__)


class Office:
    """Its methods run on the event loop."""

    def __init__(self, settings: FloorSettings, loop: asyncio.AbstractEventLoop) -> None:
        self.settings = settings
        self.archive = Archive(Database(settings.archive.database))
        self.tables = Tables(settings, loop)
        self.tables.watchers.append(self._hear)
        self.staff = FloorStaff(settings.staff_path, self.tables, self.launch)
        self.followers: dict[str, Follower] = {}
        self.alarms = Alarms(settings.alarms, self.archive, self.tables, self.followers)
        self.web = OfficeServer(
            settings, self.archive, self.tables, self.followers, self.staff, self.alarms
        )
        self.addresses: dict[str, str] = {}
        self._turns = asyncio.Semaphore(PAGES_AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        await asyncio.to_thread(self.archive.database.prepare)
        self.addresses["mqtt"] = str(self.settings.mqtt.brokers[0])
        self.addresses["archive"] = self.archive.database.name
        await self.alarms.start(self.launch)
        self.addresses["office"] = await self.web.start(self.launch)
        self.launch(self.tables.floor.keep_beating())
        self.staff.start()
        self.tables.start()

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.tables.floor.drop_pages()
        await self.web.stop()
        await asyncio.to_thread(self.tables.stop)
        await asyncio.to_thread(self.archive.close)

    def launch(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs it until the office stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._note_end)

    def _note_end(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Part of the office has failed. Restart it.", exc_info=error)

    def _hear(self, table: str, kind: str, fields: Fields) -> None:
        if table not in self.followers:
            self.followers[table] = Follower(
                table, self.tables.floor.tables[table], self.tables, self.archive,
                self.settings.calendar, self._turns,
            )  # fmt: skip
            self.launch(self.followers[table].run())
        self.followers[table].hear(kind, fields)
