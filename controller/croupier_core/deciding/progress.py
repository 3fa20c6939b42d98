"""What follows by itself from any change: exposure, cross-checks, the result, the backlog."""

from croupier_core import verdicts
from croupier_core.deciding import draws, leading_shoe, settings
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.holds import hold
from croupier_core.deciding.opening import deal_kept_cards
from croupier_core.deciding.results import finish, refund
from croupier_core.events.coup import CameraRead, HandExposed, KeptCardDealt, SurplusDealt
from croupier_core.events.shoe import ShoeStrayed
from croupier_core.games import game_of
from croupier_core.games.base import Choose, Complete, Draw, Reveal
from croupier_core.multiset import without
from croupier_core.reports import Drawn
from croupier_core.standing import (
    camera_counts,
    cards_complete,
    layout,
    needs_confirming,
    next_step,
)
from croupier_core.state import Dealt, Table


def advance(draft: Draft) -> None:
    while True:
        settings.catch_up(draft)
        if draft.table.hold:
            return
        coup = draft.table.coup
        if coup and not (coup.cards or coup.carried) and draft.table.shoe.stage == "playing":
            deal_kept_cards(draft)
        if draft.table.cards:
            _play(draft)
        elif _turns_on_a_known_card(draft.table):
            refund(draft)
        if not draws.release_one(draft):
            return


def _play(draft: Draft) -> None:
    _deal_surplus(draft)
    _consult_camera(draft)
    table = draft.table
    if code := _irregularity(table):
        hold(draft, code)
        return
    if _turns_on_a_known_card(table):
        refund(draft)
    if cards_complete(table) and (table.current.confirmed or not needs_confirming(table)):
        finish(draft)
        if _shoe_has_dealt_on(table):
            draft.emit(ShoeStrayed(astray=False))
        if _may_be_dealt_twice(table):
            hold(draft, "cards-waiting")


def _turns_on_a_known_card(table: Table) -> bool:
    """Until it does, the card may yet belong to the next coup, and the wagers stand."""
    coup = table.coup
    if coup is None or coup.known_card is None or coup.free:
        return False
    return len(coup.cards) > coup.known_card or isinstance(next_step(table), Draw | Choose)


def _shoe_has_dealt_on(table: Table) -> bool:
    """Then its waiting cards are not the rest of the coup that people finished without it."""
    unended = table.rules.shoe_leads and table.current.by_hand and not table.current.shoe_result
    first = table.backlog[0] if table.backlog else None
    return unended and isinstance(first, Drawn) and leading_shoe.of_a_later_coup(table, first)


def _may_be_dealt_twice(table: Table) -> bool:
    """A shoe that has lost a coup takes the cards that finish it for the next one's."""
    keyed = any(card.unheard for card in table.cards)
    waiting = (report for report in table.backlog if isinstance(report, Drawn))
    return keyed and table.current.by_hand and any(map(leading_shoe.opens_a_coup, waiting))


def _deal_surplus(draft: Draft) -> None:
    """When a ruling calls for another card, one that was set aside comes before any new one."""
    while ((table := draft.table).kept or table.surplus) and not table.rules.shoe_leads:
        step = next_step(table)
        if not isinstance(step, Draw):
            return
        if table.kept:
            index = len(table.current.hand(step.hand))
            draft.emit(KeptCardDealt(step.hand, game_of(table).face_up(table.rules, index)))
        else:
            draft.emit(SurplusDealt(Dealt(step.hand, table.surplus[0], exposed=True)))


def _consult_camera(draft: Draft) -> None:
    table = draft.table
    # Once later cards have left the shoe, the felt may be showing the next coup.
    moved_on = table.draws_waiting and not isinstance(next_step(table), Reveal)
    if not camera_counts(table) or moved_on:
        return
    seen = verdicts.merge_sight(table)
    if seen != table.current.seen:
        draft.emit(CameraRead(seen))
    for hand in game_of(table).hands:
        if _lies_face_up(draft.table, hand):
            draft.emit(HandExposed(hand, by="camera"))


def _lies_face_up(table: Table, hand: str) -> bool:
    dealt, seen = table.current.hand(hand), table.current.seen.get(hand, ())
    if len(seen) < len(dealt) or all(card.exposed for card in dealt):
        return False
    faces = [card.face for card in dealt]
    if None not in faces and not without(filter(None, faces), seen):
        return True
    # Strays and misreadings must not add up to a hand that is face down, nor come out of turn.
    lying = verdicts.in_sight(table, hand)
    last = table.history[-1].result.hands.values() if table.history else ()
    new = without(lying, (card for unswept in last for card in unswept if card))
    return bool(new) and len(lying) >= len(dealt) and next_step(table) == Reveal(hand)


def _irregularity(table: Table) -> str | None:
    """Looks at exposed faces only: a hold must not betray a concealed card."""
    coup = table.current
    if table.follows_shoe and coup.shoe_result is None and _faces_withheld(table):
        return None
    found = (
        "ruling-contradicted" if _ruling_contradicted(table) else None,
        _camera_objection(table),
        "impossible-card" if _impossible_card(table) else None,
        "wrong-draw" if _wrong_draw(table) else None,
        _shoe_objection(table),
        "out-of-cards" if _out_of_cards(table) else None,
        "extra-card" if _extra_card(table) else None,
    )
    return next((code for code in found if code and code not in coup.waived), None)


def _faces_withheld(table: Table) -> bool:
    return any(card.face is None for card in table.cards)


def _ruling_contradicted(table: Table) -> bool:
    """Only by a face given later: a ruling against the shoe's takes the coup from it."""
    return table.follows_shoe and any(card.exposed and card.overruled for card in table.cards)


def _camera_objection(table: Table) -> str | None:
    coup = table.current
    if not camera_counts(table):
        return None
    checks = [check for hand in coup.seen for check in verdicts.checks(coup, hand)]
    mismatch = any(check.verdict == "mismatch" for check in checks)
    extra = verdicts.extras(coup) > coup.overdraws and cards_complete(table)
    if (mismatch or extra) and verdicts.misplaced(coup):
        return "misplaced-card"
    return "mismatch" if mismatch else "card-on-felt" if extra else None


def _impossible_card(table: Table) -> bool:
    faces, exposed = table.faces_shown, table.shoe.exposed
    return any(exposed.get(face, 0) + faces.count(face) > table.rules.decks for face in faces)


def _wrong_draw(table: Table) -> bool:
    faces, game = table.faces_shown, game_of(table)
    if len(faces) < max(len(table.cards), 2 * len(game.hands)):
        return False
    played = layout(table)
    right = game.corrected(played)
    if game.allot(faces, right) != tuple(card.hand for card in table.cards):
        return True
    misspoke = any(right.choices.get(asked) != said for asked, said in played.choices.items())
    return misspoke and game.next_step(right) != Complete()


def _shoe_objection(table: Table) -> str | None:
    result = table.current.shoe_result
    if result is None or not table.follows_shoe or isinstance(next_step(table), Reveal):
        return None
    if not cards_complete(table):
        return "unfinished-coup"
    game = game_of(table)
    mark = game.mark({hand: verdicts.shown(table.current, hand) for hand in game.hands})
    ours = (mark.winner, mark.player_pair, mark.banker_pair) if mark else None
    theirs = (result.winner, result.player_pair, result.banker_pair)
    return None if ours == theirs else "wrong-result"


def _out_of_cards(table: Table) -> bool:
    left = table.cards_left
    return left is not None and left <= 0 and isinstance(next_step(table), Draw)


def _extra_card(table: Table) -> bool:
    """A leading shoe deals with its own overdraws; with `confirm = "auto"` they go unseen."""
    if table.rules.shoe_leads or table.shoe.stage != "playing" or table.current.confirmed:
        return False
    drawn_on = table.draws_waiting and table.rules.confirm == "dealer"
    return bool(table.surplus or drawn_on) and cards_complete(table)
