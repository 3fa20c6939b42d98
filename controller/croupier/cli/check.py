"""`croupier check`"""

from pathlib import Path
from typing import Annotated

import typer


def check(
    table: Annotated[Path, typer.Argument(metavar="TABLE.toml", help="The table's settings.")],
) -> None:
    """Check a table file, without touching any device."""
    from croupier.settings import load_settings
    from croupier.settings.warnings import warnings
    from croupier.setup.clients import password_warning

    settings = load_settings(table)
    rules = settings.rules()
    print(
        f"{table} is valid: table {settings.table.id}, {rules.game}, {rules.decks} decks, "
        f"{settings.shoe.protocol}, {'a' if rules.camera else 'no'} camera, {rules.betting}."
    )
    for warning in filter(None, (*warnings(settings), password_warning(settings))):
        print(f"Warning: {warning}")
