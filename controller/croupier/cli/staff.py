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
    help="Who may sign in and rule. Changes apply at once, even while the table runs.",
    no_args_is_help=True,
)


class Role(StrEnum):
    dealer = "dealer"
    supervisor = "supervisor"
    terminal = "terminal"


TableFile = Annotated[Path, typer.Argument(metavar="TABLE.toml", help="The table's settings.")]
Name = Annotated[str, typer.Argument(help="A person's name, or a terminal's.")]
Pin = Annotated[
    str | None,
    typer.Option(
        envvar="CROUPIER_PIN",
        help="4 to 16 digits. Leave it out to be asked, or to read it from standard input.",
    ),
]


@staff.command()
def add(
    table: TableFile,
    name: Name,
    role: Annotated[Role, typer.Option(help="Only a supervisor may rule.")] = Role.dealer,
    pin: Pin = None,
) -> None:
    """Add a dealer, a supervisor or a terminal's page."""
    number = _staff_of(table).add(name, role.value, pin or ask_pin())
    print(f"Added {name} as a {role}, with staff number {number}.")


@staff.command("list")
def list_members(table: TableFile) -> None:
    """List everybody's name, role and staff number."""
    members = _staff_of(table).members()
    for member in members:
        print(f"{member.name}\t{member.role}\t{member.number}")
    if not members:
        print("Nobody yet. Add a supervisor with `croupier staff add --role supervisor`.")


@staff.command("pin")
def set_pin(table: TableFile, name: Name, pin: Pin = None) -> None:
    """Set a new PIN, and sign that member out everywhere."""
    _staff_of(table).set_pin(name, pin or ask_pin())
    print(f"Changed the PIN of {name}.")


@staff.command()
def remove(table: TableFile, name: Name) -> None:
    """Remove somebody. The journal keeps their past rulings."""
    _staff_of(table).remove(name)
    print(f"Removed {name}.")


def ask_pin() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    pin = getpass("PIN: ")
    if getpass("PIN again: ") != pin:
        raise UserError("The two PINs differ. Try again.")
    return pin


def _staff_of(table: Path) -> Staff:
    from croupier.settings import load_settings

    return Staff(load_settings(table).staff_path)
