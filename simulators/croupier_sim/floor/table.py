"""A simulated table among others, where every client's name is floor-wide."""

import threading
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from croupier_sim.common.options import DEALER, Options
from croupier_sim.people.supervisor import Supervisor
from croupier_sim.processes.controller import Controller
from croupier_sim.scenarios.sim_table import SimTable
from croupier_sim.table.rig import C


class Stopped(Exception):
    """Raised on a table's thread, wherever it is waiting, once the floor is to stop."""


@dataclass(frozen=True)
class Cast:
    """`console` and `seats` are MQTT clients. The supervisor is on the table's staff already."""

    console: str
    seats: list[str]
    dealers: list[str]
    supervisor: str
    pin: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class _FloorOptions(Options):
    cast: Cast
    stopping: threading.Event

    @property
    def seats(self) -> list[str]:
        return self.cast.seats

    def pause(self, seconds: float) -> None:
        if self.stopping.wait(seconds / self.speed if self.speed else 0):
            raise Stopped


class _Installed(Controller):
    """It runs a table file that is not the simulator's to write."""

    def _write_table_file(self) -> None:
        pass


class FloorTable(SimTable):
    """With `installed`, its `folder` has a `table.toml` already, which `settings` must repeat."""

    def __init__(self, cast: Cast, *, installed: bool = False, **options: Any) -> None:
        super().__init__(relay=False, auto_bet=bool(cast.seats), timeout=60, **options)
        self.cast = cast
        self.stopping = threading.Event()
        self._installed = installed
        given = {each.name: getattr(self.options, each.name) for each in fields(Options)}
        self.options = _FloorOptions(**given, cast=cast, stopping=self.stopping)

    @cached_property
    def supervisor(self) -> Supervisor:
        return Supervisor(self.cast.supervisor, self.cast.pin, self.watcher, self.dealer)

    def check_running(self) -> None:
        """Raises if the controller has stopped, or the floor is to."""
        self._check()

    def _new_controller(self, equipment: dict[str, Any]) -> Controller:
        kind = _Installed if self._installed else Controller
        return kind(self.options, equipment, self.folder, self._reaper)

    def _connect(self, kind: type[C], name: str) -> C:
        return super()._connect(kind, self.cast.console if name == DEALER else name)

    def _check(self) -> None:
        self.options.pause(0)
        super()._check()

    def _all_connected(self) -> bool:
        self.options.pause(0)
        return super()._all_connected()
