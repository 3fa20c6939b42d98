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
    from croupier.setup.house_deck import house_deck
    from croupier.setup.money import money_warnings

    settings = load_settings(table)
    rules, certificate = settings.rules(), settings.web.certificate()
    camera = "a camera with a house deck" if house_deck(settings) else "a camera"
    money = {"cashier": " on seat credit", "wallet": " on the casino's wallet", None: ""}
    print(
        f"{table} is valid: table {settings.table.id}, {rules.game}, {rules.decks} decks, "
        f"{settings.shoe.protocol}, {camera if rules.camera else 'no camera'}, "
        f"{rules.betting}{money[rules.money]}."
    )
    found = (*warnings(settings), *money_warnings(settings), password_warning(settings))
    for warning in filter(None, (*found, certificate and certificate.warning)):
        print(f"Warning: {warning}")
