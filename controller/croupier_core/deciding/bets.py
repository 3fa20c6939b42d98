"""Takes and gives back bets. The order of the table's own events decides what was in time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Self

from croupier_core.commands import ID_LENGTH_MAX
from croupier_core.deciding import funding, limits
from croupier_core.deciding.banking import french_game
from croupier_core.deciding.declaring import Filled, TableCommand, accepted
from croupier_core.deciding.draft import Draft, Refused, current_coup, require, require_no_twin
from croupier_core.deciding.seats import check_stake, paying_seat
from croupier_core.events.betting import BetCancelled, BetPlaced, CommissionCalled
from croupier_core.inputs import Request
from croupier_core.situation import pays_in_chips
from croupier_core.state import Bet, Coup, Table, by_wager
from croupier_core.wagers import BANKER_RULES, Offer

BETS_PER_TERMINAL_MAX = 100


@dataclass(frozen=True)
class PlaceBet(TableCommand):
    """Stakes minor units on a wager. The command's id becomes the bet's.

    In a French game played with chips, the croupier sends it and names the `seat`.
    """

    type = "place_bet"
    roles = ("terminal", "dealer")
    stakes = True
    rank = 21
    coup: Filled[int]
    wager: str
    stake: int
    seat: Filled[str | None] = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        seat = paying_seat(draft.table, request, self.seat)
        _place(draft, request, self.coup, (Bet(seat, request.id, self.wager, self.stake),))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        """One for each seat whose chips the croupier could enter on some wager."""
        rules, coup = table.rules, table.coup
        if coup and coup.betting and pays_in_chips(table):
            least = {w: limits.in_force(table, w).min for w in french_game(rules).wagers}
            for seat in (*rules.seats, *rules.standing):
                stakes = (cls(coup.id, wager, stake, seat) for wager, stake in least.items())
                yield from islice(accepted(table, stakes), 1)


@dataclass(frozen=True)
class CancelBet(TableCommand):
    """Takes back a bet, by its id, while betting is open."""

    type = "cancel_bet"
    roles = ("terminal", "dealer")
    coup: int
    bet: str
    seat: str | None = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        _cancel(draft, paying_seat(draft.table, request, self.seat), self.coup, (self.bet,))


@dataclass(frozen=True)
class SlipBet:
    """Its `id` is never used again, as a command's is not."""

    id: str
    wager: str
    stake: int


@dataclass(frozen=True)
class PlaceBets(TableCommand):
    """Takes a whole slip, or none of it. A refusal's `args` name the `wager` and the `limit`."""

    type = "place_bets"
    roles = ("terminal",)
    stakes = True
    slip = True
    coup: int
    bets: tuple[SlipBet, ...]

    def carry_out(self, draft: Draft, request: Request) -> None:
        seat = paying_seat(draft.table, request, None)
        require(self.bets, "invalid/no-bets")
        named = all(0 < len(bet.id) <= ID_LENGTH_MAX for bet in self.bets)
        require(named, "invalid/bet-id", count=ID_LENGTH_MAX)
        bets = tuple(Bet(seat, bet.id, bet.wager, bet.stake) for bet in self.bets)
        _place(draft, request, self.coup, bets)


@dataclass(frozen=True)
class CancelBets(TableCommand):
    """Takes back all of these bets, by their ids, or none."""

    type = "cancel_bets"
    roles = ("terminal",)
    slip = True
    coup: int
    bets: tuple[str, ...]

    def carry_out(self, draft: Draft, request: Request) -> None:
        require(self.bets, "invalid/no-bets")
        _cancel(draft, paying_seat(draft.table, request, None), self.coup, self.bets)


@dataclass(frozen=True)
class CommissionDue(TableCommand):
    """Calls in deferred commission: a terminal's own, or that of the terminal named `client`."""

    type = "commission_due"
    roles = ("terminal", "dealer", "wallet")
    client: str | None = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        client = self.client or request.client
        if request.role == "terminal":
            require(client == request.client, "forbidden/commission")
        require_no_twin(draft.table)
        require(client in draft.table.debts, "nothing-owed")
        draft.emit(CommissionCalled(client, draft.table.debts[client]))


def check_bets(table: Table, bets: Sequence[Bet], reserved: Sequence[Bet] = ()) -> None:
    """Whether the rules and the limits allow one seat all of these, on top of any `reserved`."""
    seat = bets[0].client
    own = [*table.current.bets.get(seat, ()), *(bet for bet in reserved if bet.client == seat)]
    for bet in bets:
        require(bet.stake > 0, "bad-stake/stake")
        # Two consoles may both enter one seat's chips.
        require(all(other.id != bet.id for other in own), "id-reused/bet")
        require(len(own) < BETS_PER_TERMINAL_MAX, "too-many-bets", count=BETS_PER_TERMINAL_MAX)
        if table.bank:
            check_stake(table, table.bank, bet, own)
        else:
            _check_offered(table, bet.wager)
        own.append(bet)
    if not table.bank:
        _check_limits(table, own, by_wager(bets), reserved)


def accept_bets(draft: Draft, bets: Sequence[Bet]) -> None:
    for bet in bets:
        draft.emit(BetPlaced(draft.table.current.id, bet))


def is_open(offer: Offer, table: Table) -> bool:
    return offer.last_coup is None or table.shoe.coups < offer.last_coup


def _place(draft: Draft, request: Request, coup: int, bets: tuple[Bet, ...]) -> None:
    table = draft.table
    require(not table.period.closed, "betting-closed/table")
    _open_for_bets(table, coup)
    check_bets(table, bets, [bet for each in table.reserved.values() for bet in each.bets])
    funding.require_funds(table, bets[0].client, sum(bet.stake for bet in bets), bets)
    if table.rules.money == "wallet":
        funding.reserve_bets(draft, request.id, bets, slip=request.command.slip)
    else:
        accept_bets(draft, bets)


def _cancel(draft: Draft, seat: str, coup: int, ids: Sequence[str]) -> None:
    table = draft.table
    own = _open_for_bets(table, coup).bets.get(seat, ())
    funding.require_unlocked(table, seat)  # somebody else may be at its terminal
    gone = [bet for bet in own if bet.id in ids]
    require(len(gone) == len(set(ids)), "unknown-bet")
    if not table.bank:
        changes = {wager: -stake for wager, stake in by_wager(gone).items()}
        _check_limits(table, [bet for bet in own if bet not in gone], changes)
    for bet in gone:
        draft.emit(BetCancelled(coup, bet))


def _open_for_bets(table: Table, coup_id: int) -> Coup:
    coup = current_coup(table, coup_id)
    require(coup.betting, "betting-closed")
    return coup


def _check_offered(table: Table, wager: str) -> None:
    offers = table.rules.offers
    if offer := offers.get(wager):
        require(is_open(offer, table), "wager-closed", wager=wager, coup=offer.last_coup or 0)
    elif close := get_close_matches(wager[:40].lower(), offers, 1):
        raise Refused("unknown-wager/close", wager=wager[:40], name=close[0])
    else:
        raise Refused("unknown-wager", wager=wager[:40], names=", ".join(offers))


def _check_limits(
    table: Table, own: Sequence[Bet], changes: Mapping[str, int], reserved: Sequence[Bet] = ()
) -> None:
    """`own` is what the seat would have after these `changes`."""
    totals = by_wager(own)
    for wager in changes:
        allowed = limits.in_force(table, wager)
        least, most = allowed.min, allowed.max
        if 0 < totals[wager] < least:
            raise Refused("below-minimum/wager", wager=wager, limit=least, least=least, most=most)
        if totals[wager] > most:
            raise Refused("above-maximum/wager", wager=wager, limit=most, least=least, most=most)
    if (limit := table.rules.differential) is not None:
        gap = _gap(table.current.staked) + _gap(by_wager(reserved)) + _gap(changes)
        widening = [wager for wager, stake in changes.items() if _side(wager) * stake * gap > 0]
        if abs(gap) > limit and widening:
            raise Refused("differential", wager=widening[0], limit=limit)


def _gap(stakes: Mapping[str, int]) -> int:
    return sum(_side(wager) * stake for wager, stake in stakes.items())


def _side(wager: str) -> int:
    return 1 if wager == "player" else -1 if wager in BANKER_RULES.values() else 0
