"""What the console and the office are told of the table's chips. It is never published."""

from dataclasses import dataclass

from croupier_core.state import Table


@dataclass(frozen=True)
class PeriodView:
    """The present period of play or, at a table that is `closed`, the last one.

    A count is null if nobody made it. `expected` is the closing count of the period before, and
    `difference` is how far the `opening` was above it. `win` is drop + closing - opening + credits
    - fills, once all are known. Only a table that `has_chips` takes counts, fills and credits.
    """

    number: int
    closed: bool
    expected: int | None
    opening: int | None
    fills: int
    credits: int
    closing: int | None
    drop: int | None
    difference: int
    win: int | None
    has_chips: bool


def period_view(table: Table) -> PeriodView:
    period, has_chips = table.period, table.rules.betting == "chips"
    return PeriodView(
        **vars(period), difference=period.difference, win=period.win, has_chips=has_chips
    )
