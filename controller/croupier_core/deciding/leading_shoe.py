"""A shoe that leads: it names each card's position, runs the burn and gives its own result."""

from croupier_core.cards import Card
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.holds import hold, may_have_lost_draws
from croupier_core.deciding.opening import (
    auto_open,
    begin_dealing,
    close_betting,
    discard_surplus,
    enter_play,
    start_shoe,
)
from croupier_core.deciding.reader import burn_count
from croupier_core.events.coup import CardDealt, ShoeRead, ShoeRuled
from croupier_core.events.shoe import (
    BurnSet,
    CardBurned,
    CardsMissed,
    KeptCardsDiscarded,
    ReportQueued,
    ShoeRemoved,
    ShoeStrayed,
    SurplusDiscarded,
    SurplusDrawn,
    SurplusKept,
)
from croupier_core.games import game_of
from croupier_core.reports import (
    Burned,
    Drawn,
    FaceGiven,
    OverdrawDiscarded,
    OverdrawKept,
    Overdrawn,
    PoweredUp,
    Report,
    SequenceGap,
    ShoeResult,
)
from croupier_core.standing import cards_complete
from croupier_core.state import Dealt, Table

Position = tuple[str | None, int | None]
OPENING = (("player", 0), ("banker", 0), ("player", 1), ("banker", 1))
POSITIONS: tuple[Position, ...] = (*OPENING, ("player", 2), ("banker", 2))


def can_take(table: Table, report: Report) -> bool:
    if not table.cards:  # a misfit that was ruled on waits until people have finished the coup
        return not (table.coup and table.coup.by_hand and "out-of-order" in table.coup.waived)
    if table.current.by_hand:
        if isinstance(report, Drawn):
            return not of_a_later_coup(table, report)
        return isinstance(report, Overdrawn | OverdrawDiscarded | FaceGiven | ShoeResult)
    return table.current.shoe_result is None


def of_a_later_coup(table: Table, draw: Drawn) -> bool:
    """Whether the shoe names a position that it has already passed in this coup."""
    lost = may_have_lost_draws(table)  # then the shoe dealt the unheard ones too
    dealt = sum(lost or not card.unheard for card in table.cards) + len(table.surplus)
    return opens_a_coup(draw) or (draw.hand, draw.index) in POSITIONS[:dealt]


def opens_a_coup(report: Report) -> bool:
    if isinstance(report, Drawn):
        return (report.hand, report.index) == OPENING[0]
    return isinstance(report, OverdrawKept | Burned)


def take(draft: Draft, report: Report) -> None:
    table = draft.table
    if table.cards and opens_a_coup(report) and not _repeats_kept_card(table, report):
        _misfit(draft, report, "unfinished-coup")
        return
    by_hand = bool(table.cards) and table.current.by_hand
    match report:
        case FaceGiven() if by_hand:
            pass
        case OverdrawDiscarded() if by_hand and not cards_complete(table):
            pass  # the coup needs it, whatever the shoe thinks
        case ShoeResult() if by_hand:
            draft.emit(ShoeRuled(report))  # it decides nothing, but the shoe's coup is over
        case Drawn(card) if by_hand:
            draft.emit(SurplusDrawn(card))  # until it is keyed in, like the overdraw of a ruling
        case Drawn():
            _drawn(draft, report)
        case FaceGiven():
            _face_given(draft, report)
        case ShoeResult():
            _result(draft, report)
        case Burned():
            _burned(draft, report)
        case Overdrawn(card):
            close_betting(draft, "card")
            draft.emit(SurplusDrawn(card))
        case OverdrawDiscarded(card) if table.surplus:
            draft.emit(SurplusDiscarded(card))
        case OverdrawKept() if table.shoe.overdraw_played and not table.surplus:
            draft.alert("kept-card", "The shoe has kept a card that was played. End its coup.")
        case OverdrawKept(card) if not table.kept and not table.cards:
            # After the last hand, only a card that is really drawn puts the shoe in play again.
            if table.shoe.stage != "ended" or table.shoe.removed:
                enter_play(draft)
            if not draft.table.surplus:  # it was overdrawn while we were not listening
                draft.emit(SurplusDrawn(None))
            draft.emit(SurplusKept(card))
        case PoweredUp() if table.cards:
            hold(draft, "shoe-restarted")
        case PoweredUp() if table.shoe.stage == "ended" and not table.shoe.removed:
            draft.emit(ShoeRemoved())
        case SequenceGap() if table.cards or table.bets_stand:
            hold(draft, "sequence-gap")
        case SequenceGap():
            close_betting(draft, "card")  # what was lost may have been a card
            draft.alert("sequence-gap", "Messages from the shoe were lost between coups.")


def _repeats_kept_card(table: Table, report: Report) -> bool:
    return isinstance(report, OverdrawKept) and len(table.cards) == 1


def _misfit(draft: Draft, report: Report, code: str) -> None:
    draft.emit(ReportQueued(report, first=True))
    hold(draft, code)


def _positions(table: Table) -> list[Position]:
    hands = [card.hand for card in table.cards] or ["player"] * len(table.kept[:1])
    return [(hand, hands[:at].count(hand)) for at, hand in enumerate(hands)]


def _skipped(table: Table, position: Position) -> list[Position] | None:
    """The positions that must have been dealt before this one. None if it cannot come next."""
    dealt = _positions(table)
    if position not in POSITIONS or any(p in dealt for p in POSITIONS[POSITIONS.index(position) :]):
        return None
    return [p for p in OPENING[: POSITIONS.index(position)] if p not in dealt]


def _vouched(table: Table) -> bool:
    """Lost draws are made up only on a supervisor's word that the layout is right."""
    return may_have_lost_draws(table) and not table.shoe.voided  # or they could be the last coup's


def _deal_to(draft: Draft, position: Position, card: Card | None) -> bool:
    skipped = _skipped(draft.table, position)
    if skipped is None or (skipped and not _vouched(draft.table)):
        return False
    if not draft.table.cards:
        discard_surplus(draft)
    begin_dealing(draft)
    game, rules = game_of(draft.table), draft.table.rules
    for hand, index in (*skipped, position):
        face = card if (hand, index) == position else None
        draft.emit(CardDealt(Dealt(str(hand), face, exposed=game.face_up(rules, index or 0))))
    return True


def _drawn(draft: Draft, report: Drawn) -> None:
    if opens_a_coup(report) and draft.table.kept:
        draft.alert("kept-card", "The shoe did not deal the card that it had kept.")
        draft.emit(KeptCardsDiscarded())
    if _deal_to(draft, (report.hand, report.index), report.card):
        return
    if draft.table.cards or draft.table.bets_stand:
        _misfit(draft, report, "out-of-order")
        return
    close_betting(draft, "card")
    draft.emit(SurplusDrawn(report.card))
    draft.emit(SurplusDiscarded())
    _missed_coup(draft)


def _face_given(draft: Draft, report: FaceGiven) -> None:
    position = (report.hand, report.index)
    if position not in _positions(draft.table) or not draft.table.cards:
        if not (_vouched(draft.table) and _deal_to(draft, position, report.card)):
            _stray(draft, report)
        return
    earlier = draft.table.current.hand(report.hand)[report.index].shoe
    if earlier is None:
        draft.emit(ShoeRead(report.hand, report.index, report.card))
    elif earlier != report.card:
        hold(draft, "face-changed")


def _result(draft: Draft, report: ShoeResult) -> None:
    if not draft.table.cards:
        _stray(draft, report)
        return
    draft.emit(ShoeRuled(report))
    if report.winner is None:
        hold(draft, "ended-by-force")


def _stray(draft: Draft, report: Report) -> None:
    table = draft.table
    last_coups = table.shoe.voided and not may_have_lost_draws(table)
    if table.cards or (table.bets_stand and not last_coups):
        _misfit(draft, report, "out-of-order")
        return
    _missed_coup(draft)
    if isinstance(report, ShoeResult):
        draft.emit(ShoeStrayed(astray=False))


def _missed_coup(draft: Draft) -> None:
    """The shoe is in a coup whose start we did not hear, or which we have ended without it."""
    shoe = draft.table.shoe
    if shoe.voided:
        return
    if shoe.stage != "absent" and not shoe.partial:
        draft.emit(CardsMissed())
    draft.emit(ShoeStrayed(astray=True))
    draft.alert("missed-coup", "The start of this coup was not heard. It will have no result.")


def _burned(draft: Draft, report: Burned) -> None:
    close_betting(draft, "card")
    stage = draft.table.shoe.stage
    if stage in ("absent", "ended") or (report.first and stage != "turning"):
        start_shoe(draft, burn=True, partial=not report.first)
    draft.emit(CardBurned(report.card))
    if report.first:
        draft.emit(BurnSet(burn_count(report.card) if report.card else 1, report.card))
    else:
        counted = max(draft.table.shoe.burn_left - 1, 0)
        draft.emit(BurnSet(counted if report.left is None else report.left))
    auto_open(draft)
