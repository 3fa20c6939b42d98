"""Each player's place at a French table, so that no page has to work out a rule or a sum."""

from croupier_core.bank import Bank
from croupier_core.deciding import Refused
from croupier_core.deciding.banking import french_game
from croupier_core.deciding.seats import check_post, least_post
from croupier_core.games.banque import SIDES
from croupier_core.public.types import PlaceView
from croupier_core.situation import bank_turn
from croupier_core.state import Table


def places(table: Table, bank: Bank) -> dict[str, PlaceView]:
    return {seat: _place(table, bank, seat) for seat in (*table.rules.seats, *table.rules.standing)}


def _place(table: Table, bank: Bank, seat: str) -> PlaceView:
    rules, game = table.rules, french_game(table.rules)
    offered = () if seat == bank.holder else game.wagers
    wagers = tuple([wager for wager in offered if not game.objection(bank, rules, seat, wager)])
    bets = table.coup.bets.get(seat, ()) if table.coup else ()
    if not bets:
        return PlaceView(wagers, _least(table, bank, seat), 0, False, False, ())
    parts = [part for part in bank.cover if part.seat == seat]
    counted = [bet for bet in bets if any(part.bet == bet.id for part in parts)] or bets
    staked = sum(part.amount for part in parts) or sum(bet.stake for bet in bets)
    if bank.cover:
        hands = {part.hand for part in parts}
    else:
        hands = {side for bet in bets for side in game.sides(bet.wager)}
    return PlaceView(
        wagers,
        least=None,
        staked=staked,
        refused=bool(bank.cover) and not parts,
        banco=staked >= bank.amount and any(bet.wager in game.calls for bet in counted),
        sides=tuple(side for side in SIDES if side in hands),
    )


def _least(table: Table, bank: Bank, seat: str) -> int | None:
    if bank.holder or table.coup:
        return None
    least = least_post(table, bank, seat)
    try:  # whether the seat has that much is its own affair
        check_post(table, seat, least, bank_turn(table))
    except Refused:
        return None
    return least
