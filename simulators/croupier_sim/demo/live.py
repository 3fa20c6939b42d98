"""The table in a terminal, drawn only from what a subscriber hears."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from croupier_sim.network.client import Body, Client
from croupier_sim.people.terminals import Terminal

_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_COLOURS = {"banker": "red", "tie": "green"}
_VERDICTS = {"match": ("✓", "green"), "mismatch": ("✗", "bold red"), "unsure": ("?", "yellow")}
_WINNERS = {"win": "player", "lose": "banker", "tie": "tie"}
_BEADS_SHOWN = 30


def table_panel(watcher: Client, terminals: Sequence[Terminal]) -> RenderableType:
    state = watcher.state
    if not state:
        return Text("Waiting for the table")
    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="dim", min_width=9)
    last = state["last_result"]
    between_coups = state["coup"] is None and last
    for name, hand in (last if between_coups else state)["hands"].items():
        readings = [] if between_coups else state["readings"].get(name, [])
        title = _title(name, state["game"])
        rows.add_row(Text(title, f"not dim bold {_colour(name)}"), _hand(hand, readings))
    rows.add_row()
    for side in list(state["hands"])[:-1]:
        title = "Shoe" if side == "player" else side.title()
        rows.add_row(title, _beads(watcher.board.get("results", []), side))
    digits = watcher.status.get("minor_digits", 2)
    if bank := state["bank"]:
        rows.add_row("Bank", _bank(bank, digits))
    nets = (f"{each.name} {each.net / 10**digits:+,.{digits}f}" for each in terminals)
    rows.add_row("Terminals", Text("   ".join(nets)))
    rows.add_row("Devices", _devices(watcher.status.get("devices", {})))
    prompt = Text(state["prompt"]["text"], "bold red" if state["hold"] else "bold yellow")
    title = f"Simulated table · shoe {state['shoe'] or 1} · coup {state['number']}"
    return Panel(Group(prompt, "", rows), box.ROUNDED, title=title, title_align="left", width=80)


def result_line(result: Body, game: str) -> Text:
    line = Text().append(f"{result['shoe']}/{result['number']:<3} ", "dim")
    for name, hand in result["hands"].items():
        cards = " ".join(card or "--" for card in hand["cards"])
        total = " " if hand["total"] is None else hand["total"]
        line.append(f"{_title(name, game)} {cards:<8} {total}   ")
    line.append(f"{_verdict(result, game):<12}", f"bold {_colour(result['winner'])}")
    return line.append(f"by {', '.join(result['checked_by'])}", "dim")


def _title(hand: str, game: str) -> str:
    return "Ponte" if (hand, game) == ("player", "chemin-de-fer") else hand.title()


def _verdict(result: Body, game: str) -> str:
    if result["status"] == "void":
        return "Void"
    if winner := result["winner"]:
        return "Tie" if winner == "tie" else f"{_title(winner, game)} wins"
    return "  ".join(f"{hand} {outcome:<4}" for hand, outcome in result["outcomes"].items()) + "  "


def _colour(name: str | None) -> str:
    return _COLOURS.get(name or "", "blue")


def _hand(hand: Body, readings: list[Body]) -> Text:
    text = Text()
    for index, card in enumerate(hand["cards"]):
        if card:
            ink = "red" if card[1] in "HD" else "black"
            face = card[0].replace("T", "10") + _SUITS[card[1]]
            text.append(f"{face:>3} ", f"bold {ink} on bright_white")
        else:
            text.append("░░░░", "blue")
        verdict = readings[index]["verdict"] if index < len(readings) else None
        text.append(*_VERDICTS.get(verdict or "", (" ", ""))).append(" ")
    return text if hand["total"] is None else text.append(f"= {hand['total']}", "bold")


def _beads(results: list[Body], side: str) -> Text:
    winners = (_WINNERS[entry["outcomes"][side]] for entry in results[-_BEADS_SHOWN:])
    return Text(" ").join(Text(name[0].upper(), _colour(name)) for name in winners)


def _bank(bank: Body, digits: int) -> Text:
    amount, cagnotte = (f"{bank[key] / 10**digits:,.{digits}f}" for key in ("amount", "cagnotte"))
    held = f"{bank['holder']} {amount}" if bank["holder"] else bank["stage"]
    return Text(f"{held}   cagnotte {cagnotte}")


def _devices(devices: Body) -> Text:
    return Text("   ").join(
        Text(f"{name} {device['state']}", "green" if device["state"] == "ok" else "bold red")
        for name, device in devices.items()
    )
