"""The result and the counts, for a display whose MQTT client takes 256 bytes at most."""

from dataclasses import dataclass

from croupier_core.games.banque import SIDES
from croupier_core.public.types import BoardView, Phase, ResultView, StateView
from croupier_core.roads import LETTERS

_COUNTED = ("banker", "player", "tie", "banker_pair", "player_pair", "natural")
_SIDE_LETTERS = {"win": "P", "lose": "B", "tie": "T"}


@dataclass(frozen=True)
class SignView:
    """The shoe's latest result, which is coup `number`, or 0 before the first.

    `winners` is `B`, `P`, `T` or `V` for a void; Banque has a letter for the right, then the left.
    `totals` end with the banker's. `flags` has `b` and `p` for pairs, `n` for a natural,
    and `c` while the table is closed.
    `counts` has, for each letter's place, the shoe's B, P, T, banker pairs, player pairs, naturals.
    """

    phase: Phase
    shoe: int | None
    number: int
    winners: str
    totals: tuple[int, ...]
    flags: str
    counts: tuple[tuple[int, ...], ...]


def sign_view(state: StateView, board: BoardView) -> SignView:
    tallies = [side.counts for side in board.tableaux.values()] or [board.counts]
    counts = tuple(tuple(tally[name] for name in _COUNTED) for tally in tallies)
    last, closed = state.last_result, "c" * state.closed  # a field of its own would not fit
    # New settings may change the game as soon as its shoe has ended.
    if last is None or last.shoe != state.shoe or last.hands.keys() != state.hands.keys():
        return SignView(state.phase, state.shoe, 0, "", (), closed, counts)
    void = last.status == "void"
    winners = "V" * len(counts) if void else _winners(last)
    totals = tuple(hand.total for hand in last.hands.values() if hand.total is not None)
    flags = "b" * last.banker_pair + "p" * last.player_pair + "n" * last.natural + closed
    return SignView(
        state.phase, state.shoe, last.number, winners, () if void else totals, flags, counts
    )


def _winners(result: ResultView) -> str:
    if result.winner:
        return LETTERS[result.winner]
    return "".join(_SIDE_LETTERS[result.outcomes[side]] for side in SIDES)
