"""The table, the scoreboard and a result, as everybody may see them."""

from croupier_core import standing, verdicts
from croupier_core.cards import Card, total
from croupier_core.games import game_of
from croupier_core.public.bank import bank_view, stake_views, tableau_views
from croupier_core.public.offers import offers
from croupier_core.public.prompts import prompt
from croupier_core.public.types import (
    BoardEntry,
    BoardView,
    HandView,
    Inventory,
    Phase,
    Reading,
    ResultView,
    StateView,
    WagerView,
)
from croupier_core.roads import Mark, counts, roads
from croupier_core.state import Result, Table
from croupier_core.wagers import WAGERS, Offer

_NO_MARK = Mark("tie")


def state_view(table: Table) -> StateView:
    coup, shoe, game = table.coup, table.shoe, game_of(table)
    return StateView(
        game=table.rules.game,
        phase=_phase(table),
        coup=coup.id if coup else None,
        shoe=shoe.number or None,
        number=shoe.coups + bool(coup),
        hands={hand: _hand_view(_faces(table, hand)) for hand in game.hands},
        readings={hand: _readings(table, hand) for hand in game.hands},
        prompt=prompt(table),
        hold=table.hold,
        alerts=table.alerts,
        last_result=result_view(table.history[-1].result) if table.history else None,
        offers=offers(table),
        betting_seconds=(coup.betting_seconds or None) if coup and coup.betting else None,
        burn_card=shoe.burn_card,
        cut_card=shoe.cut,
        last_hand=shoe.coups_left == 1 and shoe.stage == "playing",
        free_hand=coup.free if coup else table.free_hand,
        paused=table.paused,
        by_hand=table.keyed,
        without_camera=table.without_camera,
        dealer=table.dealer,
        cards=inventory(table),
        bank=bank_view(table, table.bank) if table.bank else None,
    )


def result_view(result: Result) -> ResultView:
    mark = result.mark or _NO_MARK
    return ResultView(
        coup=result.coup,
        shoe=result.shoe,
        number=result.number,
        revision=result.revision,
        status=result.status,
        hands={hand: _hand_view(cards) for hand, cards in result.hands.items()},
        winner=result.mark.winner if result.mark else None,
        outcomes=result.outcomes,
        player_pair=mark.player_pair,
        banker_pair=mark.banker_pair,
        natural=mark.natural,
        checked_by=result.checked_by,
        free_hand=result.free,
        without_camera=result.without_camera,
    )


def board_view(table: Table) -> BoardView:
    rules = table.rules
    results = [
        past.result
        for past in table.history
        if past.result.shoe == table.shoe.number
        and past.result.status != "void"
        and (rules.free_hand_on_roads or not past.result.free)
    ]
    marks = [result.mark for result in results if result.mark]
    return BoardView(
        shoe=table.shoe.number or None,
        partial=table.shoe.partial,
        results=tuple(map(_board_entry, results)),
        roads=roads(marks, rules.tail),
        counts=counts(marks),
        tableaux=tableau_views(table, results),
        betting=rules.betting,
        wagers=stake_views(table)
        if table.bank
        else {name: _wager_view(offer) for name, offer in rules.offers.items()},
        differential=rules.differential,
    )


def inventory(table: Table) -> Inventory:
    shoe = table.shoe
    return Inventory(
        drawn=shoe.drawn,
        burned=shoe.burned,
        played=shoe.played,
        discarded=shoe.discarded,
        on_table=len(table.cards) + len(table.surplus) + len(table.kept),
        waiting=table.draws_waiting,
        left=table.cards_left,
    )


def _phase(table: Table) -> Phase:
    if table.hold:
        return "held"
    if table.coup and table.coup.betting:
        return "betting"
    if table.shoe.stage in ("turning", "unread", "burning"):
        return "burning"
    if table.coup:
        return "dealing"
    return "shoe-ended" if table.shoe.stage == "ended" else "ready"


def _faces(table: Table, hand: str) -> tuple[Card | None, ...]:
    if table.cards:
        return standing.public_faces(table.current, hand)
    hands = game_of(table).hands
    return (None,) * len(table.kept[hands.index(hand) :: len(hands)])


def _hand_view(cards: tuple[Card | None, ...]) -> HandView:
    return HandView(cards, _total(cards))


def _total(cards: tuple[Card | None, ...]) -> int | None:
    return total(filter(None, cards)) if cards and None not in cards else None


def _readings(table: Table, hand: str) -> tuple[Reading, ...]:
    if table.coup is None:
        return ()
    return tuple(
        Reading(
            verdict=check.verdict if table.uses_camera else None,
            shoe=card.shoe if card.exposed else None,
            camera=check.camera,
            person=card.person if card.exposed else None,
        )
        for card, check in zip(
            table.coup.hand(hand), verdicts.checks(table.coup, hand), strict=True
        )
    )


def _board_entry(result: Result) -> BoardEntry:
    mark = result.mark or _NO_MARK
    return BoardEntry(
        coup=result.coup,
        number=result.number,
        revision=result.revision,
        winner=result.mark.winner if result.mark else None,
        outcomes=result.outcomes,
        totals={hand: _total(cards) for hand, cards in result.hands.items()},
        player_pair=mark.player_pair,
        banker_pair=mark.banker_pair,
        natural=mark.natural,
    )


def _wager_view(offer: Offer) -> WagerView:
    return WagerView(
        title=WAGERS[offer.rule].title,
        min=offer.min,
        max=offer.max,
        pays={line: float(odds) for line, odds in offer.pays.items()},
        commission=float(offer.commission),
        last_coup=offer.last_coup,
    )
