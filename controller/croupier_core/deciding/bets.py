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
    require(command.stake > 0, "A stake is a whole number of minor units above zero.", "bad-stake")
    own = coup.bets.get(seat, ())
    # Two consoles may both enter one seat's chips.
    unique = all(bet.id != request.id for bet in own)
    require(unique, "That seat has a bet with this id. Send it with another.", "id-reused")
    require(
        len(own) < BETS_PER_TERMINAL_MAX,
        f"A terminal may have {BETS_PER_TERMINAL_MAX} bets on a coup. Place larger ones.",
        "too-many-bets",
    )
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
        raise Refused("unknown-bet", "You have no such bet on this coup. A snapshot lists yours.")
    if not table.bank:
        _check_limits(table, table.rules.offers[bet.wager], own, -bet.stake)
    draft.emit(BetCancelled(coup.id, bet))


def commission_due(draft: Draft, command: CommissionDue, request: Request) -> None:
    client = command.client or request.client
    if request.role == "terminal":
        require(client == request.client, "A terminal may call in only its own.", "forbidden")
    require_no_twin(draft.table)
    require(client in draft.table.debts, "No commission is owed by that terminal.", "nothing-owed")
    draft.emit(CommissionCalled(client, draft.table.debts[client]))


def _open_for_bets(table: Table, coup_id: int) -> Coup:
    coup = current_coup(table, coup_id)
    require(coup.betting, "Betting is closed. Wait for the next coup.", "betting-closed")
    return coup


def _offer(table: Table, wager: str) -> Offer:
    offers = table.rules.offers
    if offer := offers.get(wager):
        require(
            offer.last_coup is None or table.shoe.coups < offer.last_coup,
            f"{wager} is offered only up to coup {offer.last_coup} of a shoe.",
            "wager-closed",
        )
        return offer
    close = get_close_matches(wager[:40].lower(), offers, 1)
    hint = f"Did you mean {close[0]}?" if close else f"It offers {', '.join(offers)}."
    raise Refused("unknown-wager", f"This table has no such wager. {hint}")


def _check_limits(table: Table, offer: Offer, own: tuple[Bet, ...], change: int) -> None:
    total = sum(bet.stake for bet in own if bet.wager == offer.wager) + change
    limits = f"Your total on {offer.wager} must be from {offer.min} to {offer.max}."
    require(total == 0 or total >= offer.min, limits, "below-minimum")
    require(total <= offer.max, limits, "above-maximum")
    if (limit := table.rules.differential) is not None:
        gap = sum(_side(wager) * stake for wager, stake in table.current.staked.items())
        require(
            abs(gap + _side(offer.wager) * change) <= limit,
            f"Player and Banker stakes may differ by {limit} at most at this table.",
            "differential",
        )


def _side(wager: str) -> int:
    return 1 if wager == "player" else -1 if wager in BANKER_RULES.values() else 0
