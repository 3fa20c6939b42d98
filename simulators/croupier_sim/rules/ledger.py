"""What the seats should be paid, by the simulators' own rules."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Bet(NamedTuple):
    coup: int
    wager: str
    stake: int


class Payout(NamedTuple):
    returned: int  # the stake included
    owed: int = 0  # deferred commission


class Ledger:
    """How each coup pays, from the cards that the dealer dealt. It hears nothing from the table."""

    def __init__(self) -> None:
        self.coups: dict[int, Callable[[Bet], Payout]] = {}

    def void(self, coup: int) -> None:
        self.coups[coup] = lambda bet: Payout(bet.stake)

    def payouts(self, seat: str, bets: Mapping[str, Bet]) -> dict[str, Payout]:
        """By bet id, for the coups that are over."""
        return {id: self.coups[b.coup](b) for id, b in bets.items() if b.coup in self.coups}

    def banked(self, seat: str) -> int:
        """Paid to the seat out of banks, less what it posted."""
        return 0

    def house_win(self, lost_by_bets: int) -> int:
        return lost_by_bets
