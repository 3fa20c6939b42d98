"""Sends each table the changes of staff that it lacks."""

import asyncio
import logging
import time
from dataclasses import dataclass

from pydantic import TypeAdapter

from croupier.display.floor import Fields
from croupier.errors import UserError
from croupier.office.polling import Poll
from croupier.office.staff_file import OfficeStaffFile, Position
from croupier.office.tables import TableRefused, Tables, Unanswered
from croupier.staff_messages import NAMES_MAX, StaffDifference, StaffStatus, StaffVersions

log = logging.getLogger(__name__)
POLL_SECONDS = 10  # a table's file can be lost or replaced at any time
REST_SECONDS = 0.1  # between commands, so that a table has time for its cards
# After a start, tables have this long to show what a restored file lacks before any is sent it.
SETTLE_SECONDS = 3
TABLES_AT_ONCE = 16
_STATUS, _VERSIONS = TypeAdapter(StaffStatus), TypeAdapter(StaffVersions)


@dataclass(frozen=True)
class Delivery:
    """One table's staff, as it last told of them. `trouble` is in English."""

    up_to_date: bool = False
    differences: tuple[StaffDifference, ...] = ()
    trouble: str | None = None


class Traffic:
    """What the couriers share."""

    def __init__(self) -> None:
        self.turns = asyncio.Semaphore(TABLES_AT_ONCE)
        self.current: str | None = None  # the position of a table that lacks nothing
        self.recovering = 0
        self._first_heard: float | None = None

    def note_a_table(self) -> None:
        self._first_heard = self._first_heard or time.monotonic()

    async def settled(self) -> None:
        """Until the file has taken up the dismissals that it lost, it could revive somebody."""
        assert self._first_heard is not None
        while self.recovering or time.monotonic() < self._first_heard + SETTLE_SECONDS:
            await asyncio.sleep(REST_SECONDS)


class Courier:
    """Brings one table's staff file up to the office's."""

    def __init__(self, table: str, file: OfficeStaffFile, tables: Tables, traffic: Traffic) -> None:
        self._position: str | None = None
        self.poll = Poll(POLL_SECONDS)
        self._table = table
        self._file = file
        self._tables = tables
        self._traffic = traffic
        self._instance: object = None
        self._missed = False
        self._differences: tuple[StaffDifference, ...] = ()
        self._trouble: str | None = None

    @property
    def delivery(self) -> Delivery:
        current = self._position is not None and self._position == self._traffic.current
        return Delivery(current and not self._trouble, self._differences, self._trouble)

    def hear_heartbeat(self, beat: Fields) -> None:
        self._traffic.note_a_table()
        if self._missed or beat.get("instance") != self._instance:
            self._instance, self._missed = beat.get("instance"), False
            self.poll.bring_forward()

    async def run(self) -> None:
        while True:
            await self.poll.wait()
            feed = self._tables.feed(self._table)
            if feed and feed.may_be_asked:
                await self.deliver()
                await asyncio.sleep(REST_SECONDS)
            else:
                self._missed = True

    async def deliver(self) -> None:
        trouble = None
        try:
            await self._send_what_it_lacks()
        except Unanswered:
            self._missed = True
            return
        except TableRefused as refused:
            if refused.code == "stale":  # the table restarted, or a reply was lost
                self._missed = True
                return
            trouble = refused.explained_to(self._tables.name)
        except UserError as error:
            trouble = str(error)
        except ValueError:  # its text would quote the reply
            trouble = "Its reply cannot be understood."
        if trouble and trouble != self._trouble:
            log.warning("The staff cannot be sent to table %s. %s", self._table, trouble)
        self._trouble = trouble

    async def _send_what_it_lacks(self) -> None:
        status = await self._ask("staff_status")
        recovered_at = None
        while status.position != self._traffic.current:
            position = await asyncio.to_thread(self._file.recognise, status.position)
            if position is None and recovered_at != status.position:
                await self._recover()
                recovered_at = status.position
            await self._traffic.settled()
            async with self._traffic.turns:
                update = await asyncio.to_thread(self._file.update_after, position or Position())
                if update is None:
                    return
                status = await self._ask(
                    "update_staff", ticket=status.ticket, old_position=status.position,
                    position=str(update.position), entries=update.entries,
                )  # fmt: skip
            await asyncio.sleep(REST_SECONDS)

    async def _recover(self) -> None:
        """The table has been sent changes that the office's file does not know of."""
        after, seen, lost = "", 0, 0
        self._traffic.recovering += 1
        try:
            while seen <= NAMES_MAX:
                async with self._traffic.turns:
                    reply = await self._tables.ask(self._table, "staff_versions", after=after)
                    if not (versions := _VERSIONS.validate_python(reply).versions):
                        break
                    lost += await asyncio.to_thread(self._file.recover, versions)
                after, seen = versions[-1].name, seen + len(versions)
        finally:
            self._traffic.recovering -= 1
        if lost:
            log.warning(
                "%s lacked changes to %d of the staff, which table %s had. `croupier staff list` "
                "shows who needs a new PIN.",
                *(self._file.path, lost, self._table),
            )

    async def _ask(self, kind: str, **fields: object) -> StaffStatus:
        status = _STATUS.validate_python(await self._tables.ask(self._table, kind, **fields))
        self._position, self._differences = status.position, status.differences
        return status
