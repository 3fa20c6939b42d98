"""The French games' bank, stakes and tableaux, which the whole table can see."""

from collections.abc import Sequence

from croupier_core.bank import Bank
from croupier_core.deciding.banking import french_game
from croupier_core.deciding.limits import in_force
from croupier_core.games import game_of
from croupier_core.games.banque import BANCO_ATTEMPTS
from croupier_core.limits import BANK
from croupier_core.public.places import places
from croupier_core.public.types import BankView, StakeView, TableauView, WagerView
from croupier_core.roads import Mark, counts, roads
from croupier_core.situation import bank_turn
from croupier_core.state import Bet, Result, Table
from croupier_core.tableau import is_natural, is_pair

_WINNERS = {"win": "player", "lose": "banker", "tie": "tie"}


def bank_view(table: Table, bank: Bank) -> BankView:
    bets = table.coup.all_bets() if table.coup else ()
    allowed = in_force(table, BANK)
    return BankView(
        stage="held" if bank.holder else "offered" if bank.asked else "auction",
        turn=bank_turn(table),
        holder=bank.holder,
        amount=bank.amount,
        asked=next(iter(bank.asked), None),
        asking=bank.asking,
        minimum=allowed.min,
        maximum=allowed.max,
        bids=bank.bids,
        highest_bid=max(bank.bids.values(), default=None),
        stakes=tuple(_stake_view(bank, bet) for bet in bets),
        carried=bool(table.coup and table.coup.carried and table.coup.bets),
        places=places(table, bank),
        players=bank.players,
        suivi=bank.suivi,
        barred=tuple(seat for seat, lost in bank.lost_bancos.items() if lost >= BANCO_ATTEMPTS),
        cagnotte=bank.cagnotte,
        seats=table.rules.seats,
        standing=table.rules.standing,
    )


def stake_views(table: Table) -> dict[str, WagerView]:
    rules, game = table.rules, french_game(table.rules)
    return {
        wager: WagerView(
            f"{rules.game}/{wager}",
            title,
            in_force(table, wager).min,
            in_force(table, wager).max,
            {"win": 1.0},
            0.0,
            None,
            wager in game.calls,
        )
        for wager, title in game.wagers.items()
        if wager not in game.calls or rules.bank_limit == "limited"
    }


def tableau_views(table: Table, results: Sequence[Result]) -> dict[str, TableauView]:
    sides = [hand for hand in game_of(table).hands if hand not in ("player", "banker")]
    marks = {side: [_mark(result, side) for result in results] for side in sides}
    return {side: TableauView(roads(m, table.rules.tail), counts(m)) for side, m in marks.items()}


def _stake_view(bank: Bank, bet: Bet) -> StakeView:
    own = (part for part in bank.cover if (part.seat, part.bet) == (bet.client, bet.id))
    return StakeView(bet.client, bet.id, bet.wager, bet.stake, {p.hand: p.amount for p in own})


def _mark(result: Result, side: str) -> Mark:
    own, banker = (tuple(filter(None, result.hands[hand])) for hand in (side, "banker"))
    natural = is_natural(own) or is_natural(banker)
    return Mark(_WINNERS[result.outcomes[side]], is_pair(own), is_pair(banker), natural)
