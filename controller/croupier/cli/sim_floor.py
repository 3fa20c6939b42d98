"""`croupier sim floor`"""

import json
import random
import shlex
import socket
import sys
import time
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from croupier.cli.floor import Folder, open_floor
from croupier.cli.sim import Seed, simulating
from croupier.errors import UserError

if TYPE_CHECKING:
    from croupier_sim.floor.table import FloorTable

TABLES_MAX = 50  # each is a process, and a thread for each of its seats
BROKER_SECONDS = 10
SUPERVISOR = "Simulated supervisor"


def floor(
    folder: Folder,
    names: Annotated[
        list[str] | None, typer.Option("--table", help="Only this one, as t1. It may be repeated.")
    ] = None,
    seed: Seed = None,
    speed: Annotated[float, typer.Option(help="1 is a real dealer's pace.")] = 1,
    coups: Annotated[
        int | None, typer.Option(min=1, help="Deal this many coups at each table, and exit.")
    ] = None,
) -> None:
    """The tables of `croupier floor init --simulated`, with shoes, dealers and players."""
    from croupier_sim.floor.play import FloorPlay

    written = open_floor(folder)
    register = written.register
    chosen = {table.name: table for table in map(register.table, names or ())}
    tables = list(chosen.values()) or register.tables
    if len(tables) > TABLES_MAX:
        raise UserError(f"One computer simulates {TABLES_MAX} tables at most. Choose with --table.")
    seed = random.randrange(1_000_000) if seed is None else seed
    with simulating():
        simulated = [
            _simulated(written.folder.path / table.folder, table.name, table_seed(seed, n), speed)
            for n, table in enumerate(register.tables)
            if table in tables
        ]
        _await_broker(simulated[0].options.broker, written.folder.path)
        with FloorPlay(simulated, coups, complain) as play:
            up = {table.options.table_id: table.addresses for table in simulated}
            print(json.dumps({"seed": seed, "tables": up}), flush=True)
            for result in play.results():
                print(json.dumps(result), flush=True)


def table_seed(seed: int, place: int) -> int:
    return seed * 10_000 + place


def complain(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _await_broker(url: str, folder: Path) -> None:
    """It may have been started a moment ago."""
    from croupier.floor.units import mosquitto_program

    broker, deadline = urlsplit(url), time.monotonic() + BROKER_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((broker.hostname, broker.port or 0), 1):
            return
        time.sleep(0.1)
    start = shlex.join([mosquitto_program(), "-c", str(folder / "broker/mosquitto.conf")])
    raise UserError(f"No broker answers at {url}. Start it: {start}")


def _simulated(folder: Path, name: str, seed: int, speed: float) -> "FloorTable":
    """Around the table's own file, with each client on its own password."""
    from croupier.floor.people import new_pin
    from croupier.settings import load_settings
    from croupier.settings.source import read_source
    from croupier.settings.values import read_secret
    from croupier.setup.table_lock import TableLock
    from croupier.staff import Staff
    from croupier_sim.floor.table import Cast, FloorTable

    settings = load_settings(file := folder / "table.toml")
    table, shoe, clients = settings.table, settings.shoe, settings.clients
    if not table.simulated:
        raise UserError(
            f"{file} is a real table's, and its journal is no place for made-up play. "
            "Make another floor with `croupier floor init --simulated`."
        )
    line = urlsplit(shoe.port or "")
    on_loopback = line.scheme == "socket" and line.hostname == "127.0.0.1"
    if (shoe.port and not on_loopback) or not (settings.mqtt.brokers and clients.dealers):
        raise UserError(
            "A simulated table needs mqtt.url, clients.dealers, and any shoe.port as "
            f'"socket://127.0.0.1:4001". Correct {file}.'
        )
    lock = TableLock(settings.journal_path)
    if not lock.take():
        raise UserError(f"Table {name} is running already. Stop it, or choose others with --table.")
    lock.close()
    seats = list(clients.terminals) if table.betting == "terminals" else []
    dealers = [f"Dealer {name} {turn}" for turn in "AB"]
    cast = Cast(clients.dealers[0], seats, dealers, SUPERVISOR, new_pin())
    staff = Staff(settings.staff_path)
    if staff.find(SUPERVISOR):
        staff.set_pin(SUPERVISOR, cast.pin)
    else:
        staff.add(SUPERVISOR, "supervisor", cast.pin)
    passwords = {user: read_secret(folder / "passwords" / user) for user in (cast.console, *seats)}
    given = tomllib.loads(read_source(file).text) | {"mqtt": {"ca_file": settings.mqtt.ca_file}}
    return FloorTable(
        cast, installed=True, folder=folder, settings=given, table_id=table.id, game=table.game,
        deal=table.deal, protocol=shoe.protocol, line_at=line.port, seed=seed, speed=speed,
        broker=str(settings.mqtt.brokers[0]), passwords=passwords,
    )  # fmt: skip
