"""The finished coups that can still be changed, and how."""

from dataclasses import dataclass
from typing import Literal

from croupier_core.deciding.rulings import was_taken_back
from croupier_core.public.types import ResultView
from croupier_core.public.views import result_view
from croupier_core.state import Finished, Table

Change = Literal["cards", "outcome", "void"]


@dataclass(frozen=True)
class PastCoup:
    """`changes` are what a supervisor may do: `correct` its cards or its outcome, or `void` it."""

    result: ResultView
    changes: tuple[Change, ...]


def past_coups(table: Table) -> tuple[PastCoup, ...]:
    """Newest first."""
    return tuple(
        PastCoup(result_view(past.result), _changes(table, past))
        for past in reversed(table.history)
    )


def _changes(table: Table, past: Finished) -> tuple[Change, ...]:
    result = past.result
    if result.status == "void" and was_taken_back(table, past):
        return ()
    dealt = any(result.hands.values())
    applies: dict[Change, bool] = {
        "cards": dealt,
        "outcome": not dealt and past.rules.source == "results",
        "void": result.status != "void",
    }
    return tuple(change for change, open_ in applies.items() if open_)
