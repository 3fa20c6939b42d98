"""`croupier floor`"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.errors import UserError

if TYPE_CHECKING:
    from croupier.floor.register import Register
    from croupier.floor.writing import Floor

floor = typer.Typer(help="Write a whole floor's files, and keep them.", no_args_is_help=True)

LISTED_MAX = 10

Folder = Annotated[Path, typer.Argument(metavar="DIR", readable=False, help="The floor's folder.")]
TableHosts = Annotated[
    list[str] | None,
    typer.Option(
        "--table-host",
        metavar="HOST",
        help="Each new table's computer in turn, or all as table-{n}.example. By default loopback.",
    ),
]
Game = Annotated[str | None, typer.Option(help="punto-banco, chemin-de-fer or banque.")]
Seats = Annotated[
    int | None, typer.Option(min=0, max=1000, help="Bet terminals at a table: 7, or 0 for chips.")
]
Protocol = Annotated[str | None, typer.Option(help="As shoe.protocol. By default manual.")]
ShoePort = Annotated[
    str | None, typer.Option("--port", help="As shoe.port. {n} is the table's number.")
]
TablePort = Annotated[
    int | None, typer.Option(min=1, max=65535, help="For a computer's first table's pages: 8443.")
]


@floor.command()
def init(
    folder: Folder,
    tables: Annotated[int, typer.Option(min=1, max=5000, help="How many it is to have.")] = 1,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Tables for `croupier sim floor`.")
    ] = False,
    broker_host: Annotated[
        str | None,
        typer.Option(
            metavar="HOST",
            help="This computer, which runs the broker and the office. By default loopback.",
        ),
    ] = None,
    table_hosts: TableHosts = None,
    game: Game = None,
    seats: Seats = None,
    protocol: Protocol = None,
    shoe_port: ShoePort = None,
    timezone: Annotated[str | None, typer.Option(help="By default this computer's.")] = None,
    broker_port: Annotated[int | None, typer.Option(min=1, max=65535, help="8883.")] = None,
    office_port: Annotated[int | None, typer.Option(min=1, max=65535, help="8090.")] = None,
    table_port: TablePort = None,
) -> None:
    """Write a floor: its tables, office, broker, certificates and passwords.

    Run again, it writes only what is missing.
    """
    from croupier.floor.planning import FloorOptions, TableOptions, plan_floor, plan_tables
    from croupier.floor.writing import Floor, read_register

    existing = read_register(folder)
    options = FloorOptions(broker_host, broker_port, office_port, timezone, simulated or None)
    written = Floor(folder, plan_floor(folder, existing, options))
    plan_tables(
        written.register,
        max(0, tables - len(written.register.tables)),
        TableOptions(table_hosts or [], game, seats, protocol, shoe_port, table_port),
    )
    _write(written, folder)


@floor.command()
def add(
    folder: Folder = Path(),
    tables: Annotated[int, typer.Option(min=1, max=5000, help="How many to add.")] = 1,
    table_hosts: TableHosts = None,
    game: Game = None,
    seats: Seats = None,
    protocol: Protocol = None,
    shoe_port: ShoePort = None,
    table_port: TablePort = None,
) -> None:
    """Add a table. It is like the last one, but for the options given."""
    from croupier.floor.planning import TableOptions, plan_tables

    written = open_floor(folder)
    options = TableOptions(table_hosts or [], game, seats, protocol, shoe_port, table_port)
    plan_tables(written.register, max(0, tables - len(written.register.unfinished)), options)
    _write(written, folder)


@floor.command()
def renew(
    folder: Folder = Path(),
    table: Annotated[str | None, typer.Option(help="Only this table's, as t1.")] = None,
    host: Annotated[
        str | None, typer.Option(help="Another name for that table's computer, or else for this.")
    ] = None,
) -> None:
    """Make new certificates. The authority, the keys and the passwords stay."""
    from croupier.floor.planning import host_option

    written = open_floor(folder)
    chosen = None if table is None else written.register.table(table)
    name = None if host is None else host_option("--host", host)
    with written.changing():
        renewed = written.renew(chosen, name)
    print(f"Renewed {len(renewed)} in {written.folder.path}:")
    _list(renewed)
    if any(name.startswith("tables/") for name in renewed):
        print("Copy each table's pages.crt and pages.key to its computer, and restart the table.")
    if chosen is None:
        print("Restart the office.")
        _say_reload()


@floor.command()
def password(
    folder: Folder,
    user: Annotated[str, typer.Argument(help="A user of the broker, new or old.")],
) -> None:
    """Give a device a new password, which ends its old one."""
    from croupier.floor.register import OFFICE
    from croupier.settings.values import check_name

    try:
        check_name(user)
    except ValueError as error:
        raise UserError(f"A user's name {error}") from None
    written = open_floor(folder)
    known = written.register.has_user(user)
    with written.changing():
        file = written.folder.path / written.set_password(user)
    if known:
        print(f"The new password of {user} is in {file}.")
        table = written.register.table_of(user)
        if table and user == table.controller:
            print("Copy it to the folder `passwords` on the table's computer, and restart it.")
        elif user == OFFICE:
            print("Restart the office.")
    else:
        print(f"{user} is a new user, and no other has changed. Its password is in {file}.")
        print("It can only watch a table that does not list it under [clients].")
    _say_reload()


def open_floor(path: Path) -> "Floor":
    from croupier.floor.writing import Floor, read_register

    folder = path.parent if path.name == "floor.toml" else path
    if register := read_register(folder):
        return Floor(folder, register)
    raise UserError(f"There is no floor in {folder}. `croupier floor init` writes one.")


def _write(written: "Floor", folder: Path) -> None:
    register, added = written.register, written.register.unfinished
    with written.changing():
        written.write()
        made, new = written.folder.made, len(added) == len(register.tables)
        count = f"{len(register.tables):,} table{'s' * (len(register.tables) > 1)}"
        print(f"The floor in {written.folder.path} has {count}.{' New:' * bool(added)}")
        _list([f"{table.folder:<12} {table.id:<14}{table.url}/console" for table in added])
        homes = {table.folder for table in added}
        mended = [] if new else [n for n in made if "/".join(n.split("/")[:2]) not in homes]
        if mended:
            print("These were missing, and are written again:")
            _list(mended)
        elif not added:
            print("Nothing was missing, and no table was changed.")
        for name in written.misplaced:
            print(
                f"The floor has moved. Correct the paths and the user in {name}, which you edited."
            )
        if new:
            _say_how_to_run(register, folder)
        elif added or mended:
            _say_reload()
        if added and not new:
            print("The office finds a new table by itself, once that runs.")
        if register.unshown_pins:
            print("\nThese PINs are shown only now:")
            _list([f"{name:<12}{pin}" for name, pin in register.unshown_pins.items()])
        sys.stdout.flush()
        written.finish()


def _say_how_to_run(register: "Register", folder: Path) -> None:
    from croupier.floor.units import USER, mosquitto_program
    from croupier.settings.values import is_loopback

    is_local = register.simulated or is_loopback(register.host)
    tables = ["run", folder / "tables/t1/table.toml" if is_local else "t1/table.toml"]
    commands = [
        [mosquitto_program(), "-c", folder / "broker/mosquitto.conf"],
        ["croupier", "office", "run", folder / "floor.toml"],
        ["croupier", *(["sim", "floor", folder] if register.simulated else tables)],
    ]
    print(f"\nIts gaming day starts at 06:00, {register.timezone} time. To run it:")
    _list([shlex.join(map(str, command)) for command in commands])
    print(f"The office is then at {register.office_url}/. Have each browser trust ca.crt.")
    if not is_local:
        print("Each table runs from a copy of its folder, on its own computer.")
    elif not register.simulated:
        print("Only this computer can reach it. For others, write a floor with --broker-host.")
    if register.owner == "root" and not register.simulated:
        handing = shlex.join(["chown", "-R", f"{USER}:", register.folder])
        print(f"Its systemd units do not run as root. Before you start them: {handing}")


def _say_reload() -> None:
    print("Reload the broker: `sudo systemctl reload croupier-broker`, or send Mosquitto SIGHUP.")


def _list(lines: list[str]) -> None:
    for line in lines[:LISTED_MAX]:
        print(f"  {line}")
    if lines[LISTED_MAX:]:
        print(f"  and {len(lines) - LISTED_MAX:,} more")
