"""`croupier doctor`"""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from croupier.files import new_file

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


def doctor(
    table: Annotated[Path, typer.Argument(metavar="TABLE.toml", help="The table's settings.")],
    seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="How long to listen for the shoe.")
    ] = 10,
    bundle: Annotated[
        Path | None,
        typer.Option(metavar="FILE.zip", help="Write a support bundle: no secrets, no cards."),
    ] = None,
) -> None:
    """Try the shoe, camera, broker, wallet, disk and clock. Exits 1 on a fault."""
    from croupier.settings import load_settings
    from croupier.setup.bundle import write_bundle
    from croupier.setup.doctor import Doctor

    settings = load_settings(table)
    report, faulty = [], False
    with new_file(bundle) if bundle else nullcontext() as file:
        for part, (state, text) in Doctor(settings, seconds, typer.echo).examine():
            typer.echo(f"{part:<10}{typer.style(f'{state:<9}', _COLOURS[state])}{text}")
            report.append(f"{part:<10}{state:<9}{text}")
            faulty |= state == "fault"
        if file:
            write_bundle(file, settings, report)
            print(f"Wrote {bundle}.")
    if faulty:
        raise typer.Exit(1)
