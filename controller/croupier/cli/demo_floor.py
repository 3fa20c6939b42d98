"""`croupier demo --tables`: a simulated floor, with its office."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count, cycle
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urljoin

from croupier.cli.sim_floor import complain, table_seed
from croupier.floor.people import new_pin
from croupier.floor.zone import local_zone
from croupier.office.settings import CLIENT, load_floor
from croupier.office.staff_file import OfficeStaffFile
from croupier.staff import StaffRole
from croupier_sim.floor.office import start_office
from croupier_sim.floor.play import FloorPlay
from croupier_sim.floor.shift import RULING_SECONDS
from croupier_sim.floor.table import Cast, FloorTable
from croupier_sim.network.brokers import BrokerProcess
from croupier_sim.network.ports import HOST, free_port
from croupier_sim.processes.children import Reaper

_DEALERS = ("Mei", "Jonas", "Amara", "Luis", "Soo-jin", "Priya", "Tomas", "Noor")
_PLAYERS = ("Ana", "Bo", "Cyril", "Dara", "Emre", "Fay", "Goro", "Hana", "Ivo", "Jun", "Kit")
_SEATS, _DEALERS_A_TABLE = 4, 2
_STAFF: dict[str, StaffRole] = {
    "Manager": "manager",
    "Surveillance": "surveillance",
    "Supervisor": "supervisor",
}
_FLOOR_FILE = """\
[floor]
timezone = "{zone}"
[mqtt]
url = "{broker}"
[web]
listen = "{host}:{port}"
[alarms]
hold_seconds = {hold_seconds}
"""


@dataclass(frozen=True)
class DemoFloor:
    play: FloorPlay
    tables: list[FloorTable]
    office: str
    pins: dict[str, str]
    floor_file: Path

    def office_link(self, name: str) -> str:
        return self._link(urljoin(self.office, "/sign-in"), name)

    def _link(self, page: str, name: str) -> str:
        """It signs in."""
        return f"{page}#{urlencode({'staff': name, 'pin': self.pins[name]}, quote_via=quote)}"

    def directions(self) -> Iterator[str]:
        for name in ("Manager", "Surveillance"):
            yield f"  {name:<13}PIN {self.pins[name]}  {self.office_link(name)}"
        yield f"  {'Supervisor':<13}PIN {self.pins['Supervisor']}, at each table's console:"
        for table in self.tables:
            camera = "  (with a camera)" if table.options.camera else ""
            console = self._link(table.addresses["console"], "Supervisor")
            yield f"    {table.options.table_id:<4}{console}{camera}"
        yield f"  The day so far: croupier office report {self.floor_file}"


@contextmanager
def demo_floor(
    size: int, coups: int | None, seed: int, speed: float, settings: dict[str, Any], **options: Any
) -> Iterator[DemoFloor]:
    """Its pages are plain HTTP on loopback, as no browser would trust its certificate."""
    with ExitStack() as parts:
        folder = Path(tempfile.mkdtemp(prefix="croupier-demo-"))
        reaper = Reaper(scratch=folder)
        parts.callback(reaper.close)
        broker = BrokerProcess("standalone", folder, reaper)
        url = broker.address.url
        pins = {name: new_pin() for name in _STAFF}
        casts = _casts(size, pins["Supervisor"])
        cameras = int((os.cpu_count() or 1) > 1)  # reading one takes much of a core
        tables = [
            FloorTable(
                cast, table_id=name, folder=folder / name, broker=url, money="cashier",
                seed=table_seed(seed, place), camera=place < cameras,
                settings=_settings(settings, cast, camera=place < cameras),
                speed=speed, **options,
            )
            for place, (name, cast) in enumerate(casts.items())
        ]  # fmt: skip
        floor_file = folder / "floor.toml"
        floor_file.write_text(_floor_file(url, speed))
        _hire(floor_file, casts, pins)
        parts.callback(broker.kill)
        broker.start()
        office, addresses = start_office(floor_file, reaper)
        parts.callback(office.kill)
        play = parts.enter_context(FloorPlay(tables, coups, complain))
        yield DemoFloor(play, tables, addresses["office"], pins, floor_file)


def _floor_file(broker: str, speed: float) -> str:
    """A hold raises its alarm well before the simulated supervisor comes."""
    hold_seconds = min(max(1, RULING_SECONDS / speed / 4), 180)
    return _FLOOR_FILE.format(
        zone=local_zone(), broker=broker, host=HOST, port=free_port(), hold_seconds=hold_seconds
    )


def _casts(size: int, pin: str) -> dict[str, Cast]:
    dealers = (f"{name} {lap}".removesuffix(" 1") for lap in count(1) for name in _DEALERS)
    players = cycle(_PLAYERS)
    return {
        table: Cast(
            f"{table}-dealer",
            [f"{table}-{next(players)}" for _ in range(_SEATS)],
            [next(dealers) for _ in range(_DEALERS_A_TABLE)],
            "Supervisor",
            pin,
        )
        for table in (f"t{number + 1}" for number in range(size))
    }


def _settings(shared: dict[str, Any], cast: Cast, *, camera: bool) -> dict[str, Any]:
    clients = {"dealers": [cast.console], "wallets": None, "offices": [CLIENT]}
    own = {name: keys for name, keys in shared.items() if camera or name != "camera"}
    return own | {"clients": clients}


def _hire(floor_file: Path, casts: dict[str, Cast], pins: dict[str, str]) -> None:
    staff = OfficeStaffFile(load_floor(floor_file).staff_path)
    for name, role in _STAFF.items():
        staff.add(name, role, pins[name])
    for dealer in (dealer for cast in casts.values() for dealer in cast.dealers):
        staff.add(dealer, "dealer", new_pin())
    for table in casts:
        floor_file.with_name(table).mkdir()
        staff.seed(floor_file.with_name(table) / "staff.db")
