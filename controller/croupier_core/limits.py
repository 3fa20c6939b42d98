"""Limits that a supervisor has set. They lie over the rules, which stay the table file's."""

from collections.abc import Mapping
from dataclasses import dataclass

from croupier_core.wagers import Offer

AMOUNT_MAX = 10**12
NOTICE_SECONDS_MAX = 24 * 3600
BANK = "bank"  # in a French game, the banker's money as a wager: in limits, and in reports


@dataclass(frozen=True)
class Limits:
    min: int
    max: int


@dataclass(frozen=True)
class Override:
    """It lasts while the table file has the wager as it was `filed` when these were set."""

    limits: Limits
    filed: Offer | None


@dataclass(frozen=True)
class Notice:
    """Limits to come. No wager is in two. With no time left, it waits for the coup to end."""

    id: int
    wagers: Mapping[str, Override]
    seconds_left: int
