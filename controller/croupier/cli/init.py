"""`croupier init`"""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.decode import PROTOCOL_HELP
from croupier.errors import UserError
from croupier.files import new_file
from croupier.staff import Staff


def init(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE.toml", help="The table file to write.")
    ] = Path("table.toml"),
    table_id: Annotated[
        str | None,
        typer.Option("--id", help="The table's id. By default, the file's name and a random tag."),
    ] = None,
    game: Annotated[str | None, typer.Option(help="By default, punto-banco.")] = None,
    port: Annotated[
        str | None, typer.Option(help="The shoe's port. By default, each serial port is tried.")
    ] = None,
    protocol: Annotated[
        str | None, typer.Option(help=f"{PROTOCOL_HELP} Or manual or results. By default, a guess.")
    ] = None,
    baudrate: Annotated[int | None, typer.Option(min=50, max=4_000_000)] = None,
    codes: Annotated[str | None, typer.Option(help="A scanner's preset or CSV file.")] = None,
    seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="How long to listen for the shoe.")
    ] = 30,
    camera: Annotated[str | None, typer.Option(help="A device number or a stream's URL.")] = None,
    terminals: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="How many bet terminals. By default none: play is in chips."
        ),
    ] = None,
    money: Annotated[
        str | None,
        typer.Option(help="Who holds their money: cashier (the default), wallet or none."),
    ] = None,
    wallet_url: Annotated[str | None, typer.Option(help="The casino's wallet.")] = None,
    wallet_secret_file: Annotated[
        str | None, typer.Option(metavar="FILE", help="The file that holds the wallet's secret.")
    ] = None,
    screens: Annotated[
        bool | None, typer.Option(help="Let a TV or a tablet open the pages over the network.")
    ] = None,
    listen: Annotated[str | None, typer.Option(help="The pages' address, as HOST:PORT.")] = None,
    mqtt: Annotated[str | None, typer.Option(help="The floor's broker, as a URL.")] = None,
    supervisor: Annotated[str | None, typer.Option(help="The first supervisor's name.")] = None,
    pin: Annotated[str | None, typer.Option(envvar="CROUPIER_PIN", help="4 to 16 digits.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file, and keep the old one beside it.")
    ] = False,
) -> None:
    """Find the shoe, add the first supervisor and write a table file."""
    from croupier.settings.loading import parse_settings
    from croupier.setup.interview import Interview
    from croupier.setup.table_file import Choices, table_file

    _check_room(table, force)
    ask = Interview(attended=sys.stdin.isatty() and not yes, seconds=seconds)
    choices = Choices(
        id=ask.table_id(table_id, table),
        game=ask.game(game),
        shoe=ask.shoe(protocol, port, baudrate, codes),
        camera=ask.camera(camera),
        terminals=(seats := ask.terminals(terminals)),
        money=ask.money(seats, money, wallet_url, wallet_secret_file),
        listen=ask.listen(listen, screens),
        mqtt=mqtt,
    )
    text = table_file(choices)
    staff = Staff(parse_settings(text, table).staff_path)
    supervisors = [member.name for member in staff.members() if member.role == "supervisor"]
    # The tables in one folder share their staff.
    wanted = supervisor not in supervisors if supervisor else not supervisors
    if wanted and (first := ask.supervisor(supervisor, pin)):
        number = staff.add(first[0], "supervisor", first[1])
        print(f"Added {first[0]} as a supervisor, with staff number {number}.")
        supervisors.append(first[0])
    if table.exists():
        print(f"The old file is now {_set_aside(table)}.")
    with new_file(table) as file:
        file.write(text.encode())
    names = ", ".join(supervisors) or "none yet"
    print(f"Wrote {table}, for table {choices.id}. Supervisors: {names}. Next:")
    path = shlex.quote(str(table))
    steps = [f"staff add {path} NAME --role supervisor"] * (not supervisors)
    if seats:  # our page has no money of its own, so with no source they are MQTT clients
        step = "staff add {} {} --role terminal" if choices.money else "password {} {}"
        steps.append(step.format(path, seats[0]) + "  # and so for each seat" * (len(seats) > 1))
    steps += [f"calibrate {path}"] * (choices.camera is not None)
    for step in (*steps, f"doctor {path}", f"run {path}"):
        print(f"  croupier {step}")


def _check_room(table: Path, force: bool) -> None:
    if table.suffix.lower() != ".toml" or table.is_dir():
        raise UserError(f"{table} is not the name of a table file. Give one that ends in .toml.")
    if table.exists() and not force:
        raise UserError(f"{table} already exists. Edit it, give another name, or add --force.")
    if not table.parent.is_dir():
        raise UserError(f"There is no folder {table.parent}. Make it first.")


def _set_aside(table: Path) -> Path:
    old = table
    while old.exists():
        old = old.with_name(f"{old.name}.old")
    try:
        return table.rename(old)
    except OSError as error:
        raise UserError(f"Cannot replace {table}: {error.strerror}. Check its folder.") from None
