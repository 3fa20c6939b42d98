"""The table, the scoreboard and a result, as everybody may see them."""

from croupier_core import situation
from croupier_core.cards import Card
from croupier_core.deciding.bets import is_open
from croupier_core.deciding.limits import in_force
from croupier_core.games import game_of
from croupier_core.limits import Limits, Notice
from croupier_core.public.bank import bank_view, stake_views, tableau_views
from croupier_core.public.hands import hand_view, readings
from croupier_core.public.holds import hold_view
from croupier_core.public.offers import offers
from croupier_core.public.prompts import prompt
from croupier_core.public.types import (
    BoardEntry,
    BoardView,
    Inventory,
    NoticeView,
    Phase,
    PlayView,
    ResultView,
    StateView,
    WagerView,
)
from croupier_core.roads import Mark, counts, roads
from croupier_core.state import Result, Table
from croupier_core.wagers import WAGERS, Offer

_NO_MARK = Mark("tie")


def play_view(table: Table) -> PlayView:
    hands = game_of(table).hands
    return PlayView(
        coup=table.coup.id if table.coup else None,
        phase=_phase(table),
        hands={hand: hand_view(_faces(table, hand)) for hand in hands},
        readings={hand: readings(table, hand) for hand in hands},
        prompt=prompt(table),
    )


def state_view(table: Table, play: PlayView | None = None) -> StateView:
    """Give its `play` if that has been worked out already."""
    coup, shoe, play = table.coup, table.shoe, play or play_view(table)
    return StateView(
        game=table.rules.game,
        phase=play.phase,
        coup=play.coup,
        shoe=shoe.number or None,
        number=shoe.coups + bool(coup),
        hands=play.hands,
        readings=play.readings,
        prompt=play.prompt,
        hold=hold_view(table, table.hold) if table.hold else None,
        alerts=table.alerts,
        last_result=result_view(table.history[-1].result) if table.history else None,
        offers=offers(table),
        betting_seconds=(coup.betting_seconds or None) if coup and coup.betting else None,
        closed_wagers=tuple(n for n, o in table.rules.offers.items() if not is_open(o, table)),
        burn_card=shoe.burn_card,
        cut_card=shoe.cut,
        last_hand=shoe.coups_left == 1 and shoe.stage == "playing",
        free_hand=situation.is_free_hand(table),
        paused=table.paused,
        by_hand=table.keyed,
        without_camera=table.without_camera,
        dealer=table.dealer,
        cards=inventory(table),
        bank=bank_view(table, table.bank) if table.bank else None,
        dues=table.dues,
        closed=table.period.closed,
        notices=tuple(map(notice_view, table.notices)),
    )


def result_view(result: Result) -> ResultView:
    mark = result.mark or _NO_MARK
    return ResultView(
        coup=result.coup,
        shoe=result.shoe,
        number=result.number,
        revision=result.revision,
        status=result.status,
        hands={hand: hand_view(cards) for hand, cards in result.hands.items()},
        winner=result.mark.winner if result.mark else None,
        outcomes=result.outcomes,
        player_pair=mark.player_pair,
        banker_pair=mark.banker_pair,
        natural=mark.natural,
        checked_by=result.checked_by,
        free_hand=result.free,
        without_camera=result.without_camera,
        dues=result.dues,
    )


def board_view(table: Table) -> BoardView:
    rules = table.rules
    results = [
        past.result
        for past in table.history
        if past.result.shoe == table.shoe.number
        and past.rules.game == rules.game  # another may be adopted once the shoe has ended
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
        money=rules.money,
        wagers=stake_views(table)
        if table.bank
        else {name: _wager_view(o, in_force(table, name)) for name, o in rules.offers.items()},
        differential=rules.differential,
        notice_seconds=rules.notice_seconds,
    )


def notice_view(notice: Notice) -> NoticeView:
    wagers = {name: override.limits for name, override in notice.wagers.items()}
    return NoticeView(wagers, notice.seconds_left)


def inventory(table: Table) -> Inventory:
    count = table.ledger.count
    return Inventory(
        drawn=table.cards_drawn,
        burned=count("burned"),
        played=count("hand") - len(table.cards),
        discarded=count("discarded"),
        on_table=len(table.cards) + count("surplus", "kept"),
        waiting=count("waiting"),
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
        return situation.public_faces(table, hand)
    hands = game_of(table).hands
    return (None,) * len(table.kept[hands.index(hand) :: len(hands)])


def _board_entry(result: Result) -> BoardEntry:
    mark = result.mark or _NO_MARK
    return BoardEntry(
        coup=result.coup,
        number=result.number,
        revision=result.revision,
        winner=result.mark.winner if result.mark else None,
        outcomes=result.outcomes,
        totals={hand: hand_view(cards).total for hand, cards in result.hands.items()},
        player_pair=mark.player_pair,
        banker_pair=mark.banker_pair,
        natural=mark.natural,
    )


def _wager_view(offer: Offer, limits: Limits) -> WagerView:
    return WagerView(
        rule=offer.rule,
        title=WAGERS[offer.rule].title,
        min=limits.min,
        max=limits.max,
        pays={line: float(odds) for line, odds in offer.pays.items()},
        commission=float(offer.commission),
        last_coup=offer.last_coup,
        call=False,
    )
