"""What chance gives on a wager, by the pay table that its table had."""

from fractions import Fraction
from functools import lru_cache

from croupier.history.records import PayTable
from croupier_core.odds import edges
from croupier_core.wagers import Offer


def as_offer(rule: str, pays: tuple[tuple[str, str], ...], commission: str) -> Offer:
    """A pay table's fields, with limits that mean nothing."""
    lines = {line: Fraction(odds) for line, odds in pays}
    return Offer(rule, rule, lines, Fraction(commission), 1, 1, None)


def edge(pay_table: PayTable, decks: int) -> float:
    """The house's, as a share of the stake."""
    return _edge(pay_table.rule, tuple(pay_table.pays.items()), pay_table.commission, decks)


@lru_cache(maxsize=1024)
def _edge(rule: str, pays: tuple[tuple[str, str], ...], commission: str, decks: int) -> float:
    offer = as_offer(rule, pays, commission)
    return float(edges({rule: offer}, decks)[rule] / 100)
