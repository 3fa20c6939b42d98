"""What follows by itself from any change: one step at a time, for as long as nothing is amiss."""

from croupier_core.deciding import (
    camera,
    doubles,
    doubting,
    draws,
    holds,
    limits,
    reader,
    results,
    settings,
)
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import close_betting, deal_kept_cards
from croupier_core.events.coup import CoupTakenOver
from croupier_core.situation import cards_complete, needs_confirming


def advance(draft: Draft) -> None:
    while True:
        camera.notice_cards_set_aside(draft)
        if was_held := draft.table.hold is not None:
            draws.take_under_a_hold(draft)
        else:
            camera.consult(draft)
        if holds.is_held(draft):
            return
        if not was_held and not any(step(draft) for step in _STEPS):
            return


def _take_over(draft: Draft) -> bool:
    table = draft.table
    if due := bool(table.coup and table.by_hand and not table.coup.by_hand):
        draft.emit(CoupTakenOver())
    return due


def _open_with_kept_cards(draft: Draft) -> bool:
    table, coup = draft.table, draft.table.coup
    ready = coup is not None and not (coup.betting or coup.carried or table.cards)
    if due := bool(ready and table.kept and table.shoe.stage == "playing"):
        deal_kept_cards(draft)
    return due


def _finish(draft: Draft) -> bool:
    table = draft.table
    if due := bool(table.cards) and cards_complete(table) and not needs_confirming(table):
        results.finish(draft, confirmed=False)
    return due


def _close_on_a_waiting_card(draft: Draft) -> bool:
    table = draft.table
    if due := bool(table.coup and table.coup.betting and table.waiting):
        close_betting(draft, "card")
    return due


_STEPS = (
    settings.catch_up,
    _take_over,
    results.fix_stakes,
    doubting.close_in_doubt,
    _open_with_kept_cards,
    reader.play_on_from_cards_set_aside,
    doubles.resolve,
    _finish,
    draws.take_next,
    _close_on_a_waiting_card,
    limits.apply_due,
)
