"""`croupier roads`: a shoe's roads, drawn in the terminal or as JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from croupier.errors import UserError
from croupier_core import roads as core

_WINNERS = {letter: winner for winner, letter in core.LETTERS.items()}
_COLOURS = {"B": "red", "P": "blue", "T": "green", "r": "red", "b": "blue"}
_TITLES = {
    "bead_plate": "Bead plate",
    "big_road": "Big road (numbers count ties)",
    "big_eye_boy": "Big eye boy (r red, b blue)",
    "small_road": "Small road",
    "cockroach_pig": "Cockroach pig",
}
_ANSWERS = {"r": "red", "b": "blue", "-": "nothing"}


def roads(
    shoes: Annotated[
        list[str],
        typer.Argument(metavar="BPPT...", help="One word a shoe: B, P or T for each coup."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON a shoe.")] = False,
    tail: Annotated[
        str, typer.Option(help="How a dragon tail goes on: keep-right or drop.")
    ] = "keep-right",
) -> None:
    """Draw the scoreboard's roads for the results of a shoe."""
    if tail not in core.TAILS:
        raise UserError(f"--tail cannot be {tail[:20]!r}. Use {' or '.join(core.TAILS)}.")
    parsed = [_read_shoe(text, number) for number, text in enumerate(shoes, 1)]
    console = Console()
    for number, marks in enumerate(parsed, 1):
        board = core.roads(marks, tail)
        if as_json:
            print(json.dumps(board))
            continue
        tally = "Banker {banker}, Player {player}, Tie {tie}".format_map(core.counts(marks))
        console.print(Text(f"Shoe {number}: {tally}\n", "bold"))
        for line in _draw(board, console.width):
            console.print(line, soft_wrap=True)


def _read_shoe(text: str, number: int) -> list[core.Mark]:
    marks = []
    for coup, letter in enumerate("".join(text.replace(",", " ").split()), 1):
        if letter.upper() not in _WINNERS:
            raise UserError(
                f"Shoe {number}, coup {coup}: {letter!r} is not a result. "
                "Write B for Banker, P for Player and T for a tie."
            )
        marks.append(core.Mark(_WINNERS[letter.upper()]))
    return marks


def _draw(board: Mapping[str, Any], width: int) -> Iterator[Text]:
    for road, title in _TITLES.items():
        if cells := board["cells"][road]:
            yield Text(title, "bold")
            yield from _draw_road(cells, width)
    for letter, answers in board["ask"].items():
        eye, small, pig = (_ANSWERS[answer] for answer in answers)
        yield Text(
            f"If {_WINNERS[letter].title()} wins: "
            f"big eye boy {eye}, small road {small}, cockroach pig {pig}"
        )
    yield Text()


def _draw_road(cells: Sequence[Sequence[Any]], width: int) -> Iterator[Text]:
    """Six rows at a time. A road wider than the terminal goes on in a block below."""
    labels = {(cell[0], cell[1]): _label(cell) for cell in cells}
    cell_width = max(map(len, labels.values())) + 1
    columns = range(max(column for column, _ in labels) + 1)
    per_block = max(width // cell_width, 1)
    empty = Text(".", "dim")
    for first in columns[::per_block]:
        for row in range(core.ROWS):
            line = Text()
            for column in columns[first : first + per_block]:
                label = labels.get((column, row), empty)
                line.append(label).append(" " * (cell_width - len(label)))
            line.rstrip()
            yield line
        yield Text()


def _label(cell: Sequence[Any]) -> Text:
    match cell:
        case [_, _, symbol, _, ties] if ties:
            return Text.assemble((symbol, _COLOURS[symbol]), (str(ties), _COLOURS["T"]))
        case _:
            return Text(cell[2], _COLOURS[cell[2]])
