"""`croupier odds`: exact outcome counts and house edges."""

import json
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from croupier.errors import UserError
from croupier_core.odds import edges, outcome_counts
from croupier_core.wagers import WAGERS, Offer, offer

DECKS_STANDARD = 8
DECKS_MAX = 1_000_000


def odds(
    table: Annotated[
        Path | None,
        typer.Argument(
            metavar="[TABLE.toml]",
            help="Price this table's wagers. Without it, every wager at its standard pay.",
        ),
    ] = None,
    decks: Annotated[
        int | None, typer.Option(help="Decks in the shoe: by default the table's, or 8.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
) -> None:
    """Give Punto Banco's exact outcome counts and the house edge on each wager."""
    if decks is not None and not 1 <= decks <= DECKS_MAX:
        raise UserError(f"--decks is out of range. Use a number from 1 to {DECKS_MAX:,}.")
    usual_decks, offers = _read_table(table)
    decks = decks or usual_decks
    counts, percents = outcome_counts(decks), edges(offers, decks)
    if as_json:
        floats = {name: float(edge) for name, edge in percents.items()}
        print(json.dumps({"decks": decks, "counts": counts, "edges": floats}))
        return
    console = Console(highlight=False)
    console.print(f"Punto Banco, {decks} deck{'s' * (decks > 1)}", end="\n\n", style="bold")
    console.print(_outcome_table(counts), "", _edge_table(offers, percents))


def _read_table(path: Path | None) -> tuple[int, Mapping[str, Offer]]:
    if path is None:
        return DECKS_STANDARD, {name: offer(name) for name in WAGERS}
    from croupier.settings import load_settings

    rules = load_settings(path).rules()
    if rules.game != "punto-banco":
        raise UserError(
            f"{path}: these odds are for punto-banco, and this table plays {rules.game}. "
            "Name a punto-banco table, or none."
        )
    return rules.decks, rules.offers


def _outcome_table(counts: Mapping[str, int]) -> Table:
    table = Table("Winner", box=None, pad_edge=False)
    table.add_column("Six-card sequences", justify="right", overflow="fold")
    table.add_column("Chance", justify="right")
    total = sum(counts.values())
    for winner, ways in {**counts, "total": total}.items():
        table.add_row(winner.title(), f"{ways:,}", f"{ways / total:.4%}")
    return table


def _edge_table(offers: Mapping[str, Offer], percents: Mapping[str, Fraction]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column("Wager", no_wrap=True)
    table.add_column("House edge", justify="right", no_wrap=True)
    table.add_column("Pays, to one")
    for name, edge in percents.items():
        warning = " (favours the bettor)" if edge < 0 else ""
        table.add_row(name, f"{float(edge):.4f}%", _describe(offers[name]) + warning)
    return table


def _describe(offered: Offer) -> str:
    text = ", ".join(
        f"{float(odds):g}" if line == "win" else f"{line} {float(odds):g}"
        for line, odds in offered.pays.items()
    )
    if offered.commission:
        return f"{text}, less {float(offered.commission):g}%"
    if offered.rule == "banker-ez":
        return f"{text}, three-card 7 pushes"
    return text
