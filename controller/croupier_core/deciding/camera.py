"""Takes the camera's sight into the coup, and out again when a supervisor overrules it."""

from dataclasses import replace

from croupier_core import claims, verdicts
from croupier_core.deciding import cards
from croupier_core.deciding.draft import Draft
from croupier_core.events.coup import CameraOverruled, CameraRead, HandExposed
from croupier_core.games import game_of
from croupier_core.games.base import Reveal
from croupier_core.ledger import Cards, ShoeCard
from croupier_core.multiset import common, either, without
from croupier_core.situation import camera_counts, cards_complete, next_step, now, opening_size
from croupier_core.state import Hands, Table


def consult(draft: Draft) -> None:
    table = draft.table
    if not (table.uses_camera and table.cards) or table.ledger.lent_by(table.coup_id):
        return
    # Once later cards have left the shoe, the felt may be showing the next coup.
    dealt_on = any(claims.claim_of(card).to != "overdraw" for card in table.waiting)
    if dealt_on and not (isinstance(next_step(table), Reveal) or _still_lies(table)):
        return
    if (seen := verdicts.merge_sight(table)) != table.current.seen:
        draft.emit(CameraRead(seen))
    for hand in game_of(table).hands if camera_counts(table) else ():
        if _lies_face_up(draft.table, hand):
            draft.emit(HandExposed(hand, by="camera"))
            down = (card for card in table.hand(hand) if not card.exposed)
            cards.amend(draft, *(replace(c, facing="up" if c.face else "sighted") for c in down))


def notice_cards_set_aside(draft: Draft) -> None:
    """One is seen if its face is on the felt, or a card too many is. A hold does not hide it."""
    table = draft.table
    unseen = _unseen_cards_set_aside(table)
    for hand in game_of(table).hands if unseen else ():
        seen = (card for card in unseen if _may_have_lain_in(table, hand, card))
        cards.amend(draft, *(replace(card, seen=now(table)) for card in seen))


def doubt_cards_set_aside(draft: Draft) -> None:
    """In a void coup, no face will come to show that the camera saw only the hands' own cards."""
    table = draft.table
    if any(verdicts.strangers(table, hand) for hand in table.current.seen):
        withheld = (card for card in _unseen_cards_set_aside(table) if not card.face)
        cards.amend(draft, *(replace(card, seen=now(table)) for card in withheld))


def overrule(draft: Draft, moved: Cards = ()) -> None:
    """Dismisses what it saw that the hands do not show, and the `moved` cards' old places."""
    _dismiss(draft, _strangers(draft.table), moved)


def overrule_zones(draft: Draft) -> None:
    """Dismisses only the coup's own cards. A face that no hand shows is another finding."""
    table = draft.table
    faces = [card.shown for card in table.cards if card.shown]
    _dismiss(draft, {hand: common(seen, faces) for hand, seen in _strangers(table).items()})


def _strangers(table: Table) -> Hands:
    judged = (h for h in game_of(table).hands if all(card.shown for card in table.hand(h)))
    return {hand: verdicts.strangers(table, hand) for hand in judged}


def _dismiss(draft: Draft, sightings: Hands, moved: Cards = ()) -> None:
    table = draft.table
    if not table.rules.camera:
        return
    coup, seen, dismissed = table.current, {}, {}
    for hand in game_of(table).hands:
        wrong = sightings.get(hand, ())
        seen[hand] = without(coup.seen.get(hand, ()), wrong)
        left = [card.shown for card in moved if card.shown and card.hand == hand]
        dismissed[hand] = (*coup.dismissed.get(hand, ()), *either(wrong, left))
    draft.emit(CameraOverruled(seen, dismissed))


def _unseen_cards_set_aside(table: Table) -> Cards:
    if not (table.uses_camera and table.ledger.upcoming):
        return ()
    if table.rules.shoe_leads:
        extra = tuple(card for card in table.waiting if claims.claim_of(card).to == "overdraw")
    else:
        extra = table.waiting if cards_complete(table) and _still_lies(table) else ()
    return tuple(card for card in table.kept + table.surplus + extra if card.seen is None)


def _may_have_lain_in(table: Table, hand: str, card: ShoeCard) -> bool:
    """If its face is withheld, it may be any card that the camera saw beside the hand."""
    lying, dealt = verdicts.in_sight(table, hand), table.hand(hand)
    if len(lying) > len(dealt):
        return True
    if card.face:
        return card.face in without(lying, filter(None, (each.face for each in dealt)))
    strangers = verdicts.strangers(table, hand) if table.coup else ()
    if table.hold and without(lying, (*strangers, *verdicts.shown(table, hand))):
        return True  # a held coup keeps no record of what the camera sees
    if all(each.shown for each in dealt):
        return bool(strangers)
    gone = len(without(strangers, lying))
    replaced = gone + len(lying) > len(dealt)
    return bool(gone) and (replaced or not all(each.exposed for each in dealt))


def _still_lies(table: Table) -> bool:
    """Whether the felt shows this coup's opening cards or more, allowing for one misread."""
    found, stale = 0, table.felt.stale or {}
    for hand in game_of(table).hands:  # a sighting that a supervisor has overruled counts too
        lying = without(table.felt.cards.get(hand, ()), stale.get(hand, ()))
        found += len(common(verdicts.shown(table, hand), lying))
    return found >= max(len(table.cards), opening_size(table)) - 1


def _lies_face_up(table: Table, hand: str) -> bool:
    """Only the very faces expose a card whose face is known, so strays can publish nothing."""
    dealt = table.hand(hand)
    faces = [card.face for card in dealt if not card.exposed]
    if not faces or len(table.current.seen.get(hand, ())) < len(dealt):
        return False
    turned = without(verdicts.strangers(table, hand), verdicts.missing(table))
    if without(filter(None, faces), turned):
        return False
    if None not in faces:
        return True
    lying = verdicts.in_sight(table, hand)
    last = table.history[-1].result.hands.values() if table.history else ()
    new = without(lying, (card for unswept in last for card in unswept if card))
    return bool(new) and len(lying) >= len(dealt) and next_step(table) == Reveal(hand)
