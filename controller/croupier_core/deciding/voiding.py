"""What becomes of the cards that lie ahead of a coup when it is voided."""

from dataclasses import replace

from croupier_core import claims
from croupier_core.deciding import camera, cards
from croupier_core.deciding.draft import Draft
from croupier_core.events.shoe import DealFollowed
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import DISCARDED, KEPT, Cards
from croupier_core.phrases import phrase
from croupier_core.reports import OverdrawDiscarded
from croupier_core.situation import cards_complete, now, opening_size
from croupier_core.state import Table


def clear_cards(draft: Draft, *, discard_waiting: bool) -> None:
    camera.doubt_cards_set_aside(draft)
    table = draft.table
    if table.hold and table.hold.code == "cards-waiting":
        _merge_with_keyed_cards(draft)
    elif discard_waiting or _waiting_cards_are_its_own(table) or (table.keyed and not table.cards):
        discard_waiting_cards(draft)
    elif _has_extra_cards(table):  # nobody has said whether they lie face down
        extra = table.surplus + table.waiting
        cards.move(draft, KEPT, *(replace(card, seen=card.seen or now(table)) for card in extra))
    elif table.keyed:  # or they would be taken for the next coup's keyed cards
        cards.move(draft, DISCARDED, *_not_yet_keyed(table))
    if _may_have_laid_kept_cards(draft.table):
        cards.move(draft, DISCARDED, *draft.table.kept)
        draft.alert(phrase("kept-card/void"))


def discard_waiting_cards(draft: Draft) -> None:
    """A kept card goes with them, as it opened the coup that they were dealt to."""
    table = draft.table
    # The shoe will say what becomes of an overdraw.
    dealt = [c for c in claims.waiting_of_this_shoe(table) if claims.claim_of(c).to != "overdraw"]
    thrown = [each.card for each in table.queue if isinstance(each.report, OverdrawDiscarded)]
    cards.move(draft, DISCARDED, *dealt, *(card for card in table.waiting if card.id in thrown))
    if dealt and not table.cards:
        cards.move(draft, DISCARDED, *table.kept)
    if dealt and table.rules.shoe_leads:
        draft.emit(DealFollowed(max(claims.claim_of(dealt[-1]).deal, table.followed.deal), None))


def _merge_with_keyed_cards(draft: Draft) -> None:
    """The supervisor says that they finished the last coup, so they are the shoe's word on it."""
    table = draft.table
    waiting, unheard = table.waiting, claims.unheard_in_last_coup(table)
    keyed = [card for card in unheard if card.keyed and card.id > waiting[0].id]
    discard_waiting_cards(draft)
    for card, heard in zip(keyed, waiting, strict=False):
        if draft.table.ledger[heard.id].place == DISCARDED:
            cards.amend(draft, replace(card, shoe=heard.shoe, heard=True))
            cards.strike(draft, heard)


def _not_yet_keyed(table: Table) -> Cards:
    """The waiting cards that the shoe dealt to this coup."""
    if table.rules.shoe_leads:
        return tuple(c for c in table.waiting if claims.is_ours(table, claims.claim_of(c).deal))
    return () if cards_complete(table) else table.waiting


def _waiting_cards_are_its_own(table: Table) -> bool:
    hold = table.hold
    return hold is not None and hold.coup == table.coup_id and KINDS[hold.code].discards_waiting


def _has_extra_cards(table: Table) -> bool:
    """A whole further deal is the next coup's, and goes on waiting."""
    too_few = len(table.kept + table.surplus + table.waiting) < opening_size(table)
    return too_few and table.hold is not None and table.hold.code == "extra-card"


def _may_have_laid_kept_cards(table: Table) -> bool:
    """A card reader does not see a kept card being laid, and the room may now have seen it."""
    if table.rules.shoe_leads or table.cards or table.waiting or not table.kept:
        return False
    unheard = claims.may_have_lost_draws(table)
    return unheard or (table.bets_stand and not any(card.seen for card in table.kept))
