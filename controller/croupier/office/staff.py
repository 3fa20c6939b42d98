"""The floor's staff, as the running office changes them and keeps every table up to date."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from croupier.display.floor import Fields
from croupier.errors import UserError
from croupier.office.staff_delivery import Courier, Delivery, Traffic
from croupier.office.staff_file import OfficeStaffFile, Position
from croupier.office.tables import Tables
from croupier.staff import Author, Member, StaffRole

WATCH_SECONDS = 0.5  # the command line changes the file too
_Result = TypeVar("_Result")


class FloorStaff:
    """Its methods run on the event loop. `by` is the name of the manager who is signed in.

    A change raises `ChangeRefused`, which a page can word. Any call raises another `UserError`
    if the file cannot be used.
    """

    def __init__(
        self, path: Path, tables: Tables, launch: Callable[[Coroutine[Any, Any, None]], None]
    ) -> None:
        self.file = OfficeStaffFile(path)
        self._tables = tables
        self._launch = launch
        self._couriers: dict[str, Courier] = {}
        self._pins = ThreadPoolExecutor(1, "pins")  # each takes 16 MB to hash
        self._traffic = Traffic()

    def start(self) -> None:
        self._tables.watchers.append(self._hear)
        self._launch(self._watch())

    async def add(self, name: str, role: StaffRole, pin: str, *, by: str) -> int:
        """Gives the new member's number."""
        return await self._change(self.file.add, name, role, pin, Author(by))

    async def set_pin(self, name: str, pin: str, *, by: str) -> None:
        await self._change(self.file.set_pin, name, pin, Author(by))

    async def change_role(
        self, name: str, role: StaffRole, pin: str | None = None, *, by: str
    ) -> None:
        """It needs a new `pin` to move somebody between the tables' roles and the office's."""
        await self._change(self.file.change_role, name, role, pin, Author(by))

    async def remove(self, name: str, *, by: str) -> bool:
        """Also from any table that has that name as its own. Gives whether the office had it."""
        return await self._change(self.file.remove, name, Author(by))

    async def members(self) -> list[Member]:
        return await asyncio.to_thread(self.file.members)

    async def find(self, who: str | int) -> Member | None:
        return await asyncio.to_thread(self.file.find, who)

    async def verify(self, who: str | int, pin: str) -> Member:
        """Raises `PinRefused`. Whether that member's role may sign in is for the caller to say."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._pins, self.file.verify, who, pin)

    def deliveries(self) -> dict[str, Delivery]:
        """For each table that the office has heard of."""
        return {table: courier.delivery for table, courier in sorted(self._couriers.items())}

    async def _change(self, change: Callable[..., _Result], *args: object) -> _Result:
        result = await asyncio.get_running_loop().run_in_executor(self._pins, change, *args)
        await self._look()
        return result

    async def _watch(self) -> None:
        while True:
            await self._look()
            await asyncio.sleep(WATCH_SECONDS)

    async def _look(self) -> None:
        current = None
        with suppress(UserError):  # each table's delivery then says why
            latest = await asyncio.to_thread(self.file.latest_stamp)
            current = str(Position(latest, latest))
        if current != self._traffic.current:
            self._traffic.current = current
            for courier in self._couriers.values():
                courier.poll.bring_forward()

    def _hear(self, table: str, kind: str, fields: Fields) -> None:
        if table not in self._couriers:
            self._couriers[table] = Courier(table, self.file, self._tables, self._traffic)
            self._launch(self._couriers[table].run())
        if kind == "heartbeat":
            self._couriers[table].hear_heartbeat(fields)
