"""Takes and gives back bets. The order of the table's own events decides what was in time."""

from difflib import get_close_matches

from croupier_core.commands import CancelBet, CommissionDue, PlaceBet
from croupier_core.deciding.draft import Draft, Refused, current_coup, require, require_no_twin
from croupier_core.deciding.seats import check_stake, paying_seat
from croupier_core.events.betting import BetCancelled, BetPlaced, CommissionCalled
from croupier_core.inputs import Request
from croupier_core.state import Bet, Coup, Table
from croupier_core.wagers import BANKER_RULES, Offer

BETS_PER_TERMINAL_MAX = 100


def place_bet(draft: Draft, command: PlaceBet, request: Request) -> None:
    table = draft.table
    seat = paying_seat(table, request, command.seat)
    coup = _open_for_bets(table, command.coup)
    require(command.stake > 0, "bad-stake/stake")
    own = coup.bets.get(seat, ())
    # Two consoles may both enter one seat's chips.
    unique = all(bet.id != request.id for bet in own)
    require(unique, "id-reused/bet")
    require(len(own) < BETS_PER_TERMINAL_MAX, "too-many-bets", count=BETS_PER_TERMINAL_MAX)
    if table.bank:
        check_stake(table, table.bank, seat, command.wager, command.stake)
    else:
        _check_limits(table, _offer(table, command.wager), own, command.stake)
    draft.emit(BetPlaced(coup.id, Bet(seat, request.id, command.wager, command.stake)))


def cancel_bet(draft: Draft, command: CancelBet, request: Request) -> None:
    table = draft.table
    seat = paying_seat(table, request, command.seat)
    coup = _open_for_bets(table, command.coup)
    own = coup.bets.get(seat, ())
    bet = next((bet for bet in own if bet.id == command.bet), None)
    if bet is None:
        raise Refused("unknown-bet")
    if not table.bank:
        _check_limits(table, table.rules.offers[bet.wager], own, -bet.stake)
    draft.emit(BetCancelled(coup.id, bet))


def commission_due(draft: Draft, command: CommissionDue, request: Request) -> None:
    client = command.client or request.client
    if request.role == "terminal":
        require(client == request.client, "forbidden/commission")
    require_no_twin(draft.table)
    require(client in draft.table.debts, "nothing-owed")
    draft.emit(CommissionCalled(client, draft.table.debts[client]))


def _open_for_bets(table: Table, coup_id: int) -> Coup:
    coup = current_coup(table, coup_id)
    require(coup.betting, "betting-closed")
    return coup


def is_open(offer: Offer, table: Table) -> bool:
    return offer.last_coup is None or table.shoe.coups < offer.last_coup


def _offer(table: Table, wager: str) -> Offer:
    offers = table.rules.offers
    if offer := offers.get(wager):
        require(is_open(offer, table), "wager-closed", wager=wager, coup=offer.last_coup or 0)
        return offer
    close = get_close_matches(wager[:40].lower(), offers, 1)
    if close:
        raise Refused("unknown-wager/close", name=close[0])
    raise Refused("unknown-wager", names=", ".join(offers))


def _check_limits(table: Table, offer: Offer, own: tuple[Bet, ...], change: int) -> None:
    total = sum(bet.stake for bet in own if bet.wager == offer.wager) + change
    wager, least, most = offer.wager, offer.min, offer.max
    require(not 0 < total < least, "below-minimum/wager", wager=wager, least=least, most=most)
    require(total <= most, "above-maximum/wager", wager=wager, least=least, most=most)
    if (limit := table.rules.differential) is not None:
        gap = sum(_side(wager) * stake for wager, stake in table.current.staked.items())
        require(abs(gap + _side(offer.wager) * change) <= limit, "differential", limit=limit)


def _side(wager: str) -> int:
    return 1 if wager == "player" else -1 if wager in BANKER_RULES.values() else 0
