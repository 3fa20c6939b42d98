"""`croupier demo`"""

import json
import random
import threading
import webbrowser
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.sim import Deck, simulating
from croupier.errors import UserError

if TYPE_CHECKING:
    from croupier_sim import SimTable

_PLAYERS = 3  # the next seat is the visitor's
_BUY_IN = 100_000
_SETTINGS = {
    "table": {"betting_seconds": 8},
    "camera": {"wait_seconds": 10},
}
_WAGERS = {name: {"min": 100} for name in ("player", "banker", "tie", "player-pair", "banker-pair")}


def demo(
    game: Annotated[
        str, typer.Option(help="punto-banco, chemin-de-fer or banque.")
    ] = "punto-banco",
    tables: Annotated[
        int | None, typer.Option(min=1, max=20, help="Run a floor of so many, with its office.")
    ] = None,
    deck: Deck = None,
    seed: Annotated[int | None, typer.Option(help="The same seed deals the same cards.")] = None,
    speed: Annotated[float, typer.Option(help="1 is a real dealer's pace.")] = 1,
    coups: Annotated[
        int | None, typer.Option(min=1, help="Exit after this many coups a table.")
    ] = None,
    manual: Annotated[bool, typer.Option("--manual", help="Draw each card yourself.")] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no page.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print only result messages.")] = False,
) -> None:
    """Run a whole simulated table: shoe, camera, dealer, terminals and screens."""
    from rich.console import Console
    from rich.live import Live

    from croupier_sim import SimTable
    from croupier_sim.demo.dealing import Automatic, Manual
    from croupier_sim.demo.live import result_line, table_panel
    from croupier_sim.demo.page import Page

    wagers = {"wagers": _WAGERS} if game == "punto-banco" else {}
    console = Console(stderr=as_json, highlight=False, soft_wrap=True)
    seed = random.randrange(1_000_000) if seed is None else seed
    if tables and manual:
        raise UserError("--manual is for one table. Leave it out, or leave out --tables.")
    if tables:
        from croupier.cli.demo_floor import demo_floor

        options = {"game": game, "deck": deck or "english"}
        settings = _SETTINGS | wagers
        with simulating(), demo_floor(tables, coups, seed, speed, settings, **options) as floor:
            console.print(f"The office is at {floor.office} (seed {seed}). Ctrl-C stops it.")
            console.print("\n".join(floor.directions()), markup=False)
            if not (no_browser or as_json):
                _open(floor.office_link("Manager"))
            for result in floor.play.results():
                if as_json:
                    print(json.dumps(result), flush=True)
                else:
                    console.print(f"{result['table']:<3}", result_line(result, game))
        return
    with simulating(), ExitStack() as parts:
        table = SimTable(
            table_id="demo", game=game, camera=True, money="cashier", terminals=_PLAYERS + 1,
            seed=seed, speed=speed * 3 if manual else speed, relay=False, timeout=60,
            deck=deck or "english", settings=_SETTINGS | wagers,
        )  # fmt: skip
        parts.enter_context(table)
        players = table.terminals[:_PLAYERS]
        table.dealer.bettors = lambda: players
        dealing = Manual(table) if manual else Automatic(table, lambda: page.visited)
        _buy_visitor_in(table)
        page: Page = parts.enter_context(
            Page(_links(table), dealing, partial(_buy_visitor_in, table))
        )
        if manual or not as_json:
            console.print(
                f"The demo is at {page.url} (seed {table.options.seed}). Ctrl-C stops it."
            )
        if not (no_browser or as_json):
            _open(page.url)
        if console.is_terminal and not as_json:
            live = Live(console=console, get_renderable=lambda: table_panel(table.watcher, players))
            parts.enter_context(live)
        seq = played = 0
        while coups is None or played < coups:
            dealing.advance()
            for result in [each for each in table.results if each["seq"] > seq]:
                seq, played = result["seq"], played + (result["revision"] == 1)
                if as_json:
                    print(json.dumps(result), flush=True)
                else:
                    console.print(result_line(result, game))


def _open(url: str) -> None:
    # Some browsers return only when they are closed.
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _buy_visitor_in(table: "SimTable") -> str:
    receipt = table.buy_in(table.options.seats[-1], _BUY_IN)
    return f"Receipt {receipt['receipt']}: your seat has {receipt['available'] / 100:,.2f}."


def _links(table: "SimTable") -> dict[str, str]:
    return {
        "felt": table.camera.url,
        "console": table.signed_in("console"),
        "scoreboard": table.addresses["scoreboard"],
        "terminal": table.signed_in("terminal", table.options.seats[-1]),
        "staff": table.supervisor.name,
        "pin": table.supervisor.pin,
        "mqtt": table.addresses["mqtt"],
        "topics": f"{table.prefix}#",
    }
