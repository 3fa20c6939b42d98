"""`croupier staff`"""

import sys
from enum import StrEnum
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from croupier.errors import UserError
from croupier.staff import Staff

staff = typer.Typer(
    help="Who may sign in and rule. Changes apply at once, even while a table or the office runs.",
    no_args_is_help=True,
)


class Role(StrEnum):
    dealer = "dealer"
    supervisor = "supervisor"
    terminal = "terminal"
    manager = "manager"
    surveillance = "surveillance"


File = Annotated[
    Path,
    typer.Argument(metavar="FILE.toml", help="A table's settings, or the floor's for every table."),
]
Name = Annotated[str, typer.Argument(help="A person's name, or a terminal's.")]
Pin = Annotated[
    str | None,
    typer.Option(
        envvar="CROUPIER_PIN",
        help="4 to 16 digits, or 8 to 16 for the office. "
        "Leave it out to be asked, or to read it from standard input.",
    ),
]


@staff.command()
def add(
    file: File,
    name: Name,
    role: Annotated[
        Role, typer.Option(help="A supervisor may rule. The last two are the office's.")
    ] = Role.dealer,
    pin: Pin = None,
) -> None:
    """Add a person or, at a table, a terminal's page."""
    number = _staff_of(file).add(name, role.value, pin or ask_pin())
    article = "" if role is Role.surveillance else "a "
    print(f"Added {name} as {article}{role}, with staff number {number}.")


@staff.command("list")
def list_members(file: File) -> None:
    """List everybody's name, role and staff number."""
    members = _staff_of(file).members()
    for member in members:
        print(
            f"{member.name}\t{member.role}\t{member.number}"
            + "\tneeds a new PIN" * (not member.has_pin)
        )
    if not members:
        print("Nobody yet. Add a supervisor with `croupier staff add --role supervisor`.")


@staff.command("pin")
def set_pin(file: File, name: Name, pin: Pin = None) -> None:
    """Set a new PIN, and sign that member out everywhere."""
    _staff_of(file).set_pin(name, pin or ask_pin())
    print(f"Changed the PIN of {name}.")


@staff.command()
def remove(file: File, name: Name) -> None:
    """Remove somebody. The journal keeps their past rulings."""
    if _staff_of(file).remove(name):
        print(f"Removed {name}.")
    else:
        print(f"The office has no {name}. Any table that has that name will remove it.")


def ask_pin() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    pin = getpass("PIN: ")
    if getpass("PIN again: ") != pin:
        raise UserError("The two PINs differ. Try again.")
    return pin


def _staff_of(file: Path) -> Staff:
    from croupier.settings.loading import is_floor_file, load_settings

    if not is_floor_file(file):
        return Staff(load_settings(file).staff_path)
    from croupier.office.settings import load_floor
    from croupier.office.staff_file import OfficeStaffFile

    return OfficeStaffFile(load_floor(file).staff_path)
