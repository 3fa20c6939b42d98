"""`croupier password`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from croupier.errors import UserError
from croupier.passwords import digest, new_password


def password(
    table: Annotated[Path, typer.Argument(metavar="TABLE.toml", help="The table's settings.")],
    name: Annotated[str, typer.Argument(help="The client's name, which is its MQTT user name.")],
) -> None:
    """Print a new password for a client of the embedded broker, in place of any old one."""
    from croupier.settings import load_settings
    from croupier.settings.editing import change
    from croupier.settings.values import check_name

    settings = load_settings(table)
    if settings.mqtt.brokers:
        raise UserError(f"{table} has an mqtt.url. Give {name} its password on that broker.")
    try:
        check_name(name)
    except ValueError as error:
        raise UserError(f"A client's name {error}") from None
    secret = new_password()
    change(table, "clients", {"passwords": {name: digest(secret)}})
    print(secret)
    notes = [f"That is the password of {name}. {table} keeps only its hash."]
    if name not in settings.clients.roles():
        notes.append(f"{name} has no role under [clients], so it can only watch.")
    print(*notes, "Restart the table to use it.", file=sys.stderr)
