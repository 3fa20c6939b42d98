"""The test that both statistical rules use, which may be looked at after every coup.

Each coup gives a factor whose mean, if all is fair, is at most 1. The Shiryaev-Roberts sum is
S = (S + 1) * factor: the evidence for a change at any earlier coup. As S less the number of coups
is then a supermartingale, the chance that S reaches A within n fair coups is at most n / A. That
also holds for the mean of several such sums, each tuned to another kind of departure.
"""

from collections.abc import Iterable, Sequence


def weigh(sums: Sequence[float], factors: Iterable[float]) -> list[float]:
    return [(each + 1) * factor for each, factor in zip(sums, factors, strict=True)]


def strength(sums: Sequence[float]) -> float:
    return sum(sums) / len(sums)
