"""Sums of money by key. `Counter` takes several times as long to make and to compare."""

from collections.abc import Mapping
from typing import TypeVar

_K = TypeVar("_K")


def same_sums(one: Mapping[_K, int], other: Mapping[_K, int]) -> bool:
    """A sum of nothing is as good as none."""
    return not any(amount for _, amount in one.items() ^ other.items())
