"""The scoreboard's roads, as a pure function of one shoe's results."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

ROWS = 6
TAILS = ("keep-right", "drop")
LETTERS = {"player": "P", "banker": "B", "tie": "T"}

# How many of the big road's columns each derived road looks back.
_LOOK_BACK = {"big_eye_boy": 1, "small_road": 2, "cockroach_pig": 3}

_Place = tuple[int, int]  # column, row


@dataclass(frozen=True)
class Mark:
    """What the scoreboard keeps of one coup."""

    winner: str
    player_pair: bool = False
    banker_pair: bool = False
    natural: bool = False

    def __post_init__(self) -> None:
        if self.winner not in LETTERS:
            raise ValueError(f"{self.winner!r} is not a winner. Use player, banker or tie.")


def counts(marks: Sequence[Mark]) -> dict[str, int]:
    return {
        **{winner: sum(mark.winner == winner for mark in marks) for winner in LETTERS},
        "player_pair": sum(mark.player_pair for mark in marks),
        "banker_pair": sum(mark.banker_pair for mark in marks),
        "natural": sum(mark.natural for mark in marks),
        "coups": len(marks),
    }


def roads(marks: Sequence[Mark], tail: str = "keep-right") -> dict[str, Any]:
    """Every road, ready for JSON. docs/roads.md describes the keys."""
    if tail not in TAILS:
        raise ValueError(f"{tail[:20]!r} is not a kind of tail. Use {' or '.join(TAILS)}.")
    outcomes = "".join(LETTERS[mark.winner] for mark in marks)
    wins = outcomes.replace("T", "")
    columns = _runs(wins)
    ties = _ties(outcomes)
    places = _lay_out(wins, tail)
    derived = {road: _derive(columns, back) for road, back in _LOOK_BACK.items()}
    return {
        "outcomes": outcomes,
        "columns": columns,
        "ties": ties,
        "grid": _grid(places, wins),
        **derived,
        "ask": {letter: _ask(wins + letter) for letter in "BP"},
        "cells": {
            "bead_plate": _bead_cells(marks),
            "big_road": _big_road_cells(marks, places, ties),
            **{road: _derived_cells(colours, tail) for road, colours in derived.items()},
        },
    }


def _runs(symbols: str) -> list[str]:
    return ["".join(run) for _, run in groupby(symbols)]


def _ties(outcomes: str) -> list[int]:
    """The ties that follow each win. Those that open the shoe go to the first."""
    leading, *ties = map(len, outcomes.replace("P", "B").split("B"))
    if ties:
        ties[0] += leading
    return ties


def _lay_out(symbols: str, tail: str) -> list[_Place]:
    """Where each symbol is drawn: a run goes down, and turns right when it is blocked."""
    taken: dict[_Place, None] = {}  # A set that keeps its order.
    start = 0
    for run in _runs(symbols):
        while (start, 0) in taken:
            start += 1
        column, row = start, 0
        for _ in run:
            taken[column, row] = None
            may_descend = column == start or tail == "drop"
            if may_descend and row + 1 < ROWS and (column, row + 1) not in taken:
                row += 1
            else:
                column += 1
    return list(taken)


def _grid(places: Sequence[_Place], wins: str) -> list[str]:
    width = max((column + 1 for column, _ in places), default=0)
    rows = [["."] * width for _ in range(ROWS)]
    for (column, row), letter in zip(places, wins, strict=True):
        rows[row][column] = letter
    return ["".join(row) for row in rows]


def _colour(columns: Sequence[str], column: int, depth: int, back: int) -> str:
    """What one big-road mark adds to a derived road: `r`, `b` or nothing.

    It goes by the runs' lengths, never by where a dragon tail happens to be drawn.
    """
    if depth == 0:
        if column <= back:
            return ""
        return "r" if len(columns[column - 1]) == len(columns[column - 1 - back]) else "b"
    if column < back:
        return ""
    return "b" if len(columns[column - back]) == depth else "r"


def _derive(columns: Sequence[str], back: int) -> str:
    return "".join(
        _colour(columns, column, depth, back)
        for column, run in enumerate(columns)
        for depth in range(len(run))
    )


def _ask(wins: str) -> str:
    """What the last of these wins adds to each derived road."""
    columns = _runs(wins)
    column, depth = len(columns) - 1, len(columns[-1]) - 1
    return "".join(_colour(columns, column, depth, back) or "-" for back in _LOOK_BACK.values())


def _flags(mark: Mark) -> str:
    return "b" * mark.banker_pair + "p" * mark.player_pair + "n" * mark.natural


def _bead_cells(marks: Sequence[Mark]) -> list[list[int | str]]:
    return [
        [*divmod(index, ROWS), LETTERS[mark.winner], _flags(mark)]
        for index, mark in enumerate(marks)
    ]


def _big_road_cells(
    marks: Sequence[Mark], places: Sequence[_Place], ties: Sequence[int]
) -> list[list[int | str]]:
    wins = [mark for mark in marks if mark.winner != "tie"]
    if marks and not wins:
        return [[0, 0, "T", "", len(marks)]]
    return [
        [*place, LETTERS[mark.winner], _flags(mark), tie_count]
        for place, mark, tie_count in zip(places, wins, ties, strict=True)
    ]


def _derived_cells(colours: str, tail: str) -> list[list[int | str]]:
    places = _lay_out(colours, tail)
    return [[*place, colour] for place, colour in zip(places, colours, strict=True)]
