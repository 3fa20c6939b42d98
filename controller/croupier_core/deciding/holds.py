"""Tells the room of a hold, and says which remedies the house has for it."""

from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import (
    auto_open,
    close_betting,
    drop_if_empty,
    open_coup_for_a_ruling,
)
from croupier_core.events.coup import EntriesChanged
from croupier_core.events.table import Held, IncidentNoted, Released
from croupier_core.findings import reconcile
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import IN_SHOE, ShoeCard
from croupier_core.phrases import phrase
from croupier_core.rules import Remedy
from croupier_core.situation import can_go_on_with, opening_size
from croupier_core.state import Finding, Table


def note(draft: Draft, code: str, *cards: ShoeCard, coup: int | None = None) -> None:
    """Records what the dealer or a device has told of, as the ledger cannot show it."""
    finding = Finding(code, coup or draft.table.coup_id, tuple(card.id for card in cards))
    if finding not in draft.table.incidents:
        draft.emit(IncidentNoted(finding))


def is_held(draft: Draft) -> bool:
    """Makes the hold that the room sees the first of the findings, if there is any."""
    first, shown = next(iter(reconcile(draft.table)), None), draft.table.hold
    if shown and shown != first:
        draft.emit(Released())
        draft.clear_alerts("hold")
    if first:
        open_coup_for_a_ruling(draft)
        close_betting(draft, "hold")
    if first and first != shown:
        if draft.table.current.entries:
            draft.emit(EntriesChanged(()))
        draft.emit(Held(first))
        draft.alert(phrase(first.code), "hold")
    elif shown and not first:  # a coup that was opened only to be held gives way to one for bets
        drop_if_empty(draft)
        if not draft.table.keyed:  # or only the dealer knows whether a card is out
            auto_open(draft)
    return first is not None


def may_resume(table: Table, code: str) -> bool:
    if code in ("wrong-hand", "misplaced-card"):
        return table.rules.wrong_hand == "rebuild"
    if code == "two-cards":
        return table.rules.two_cards == "fix-order"
    if code == "equipment-changed":  # once the table file has been put right
        return can_go_on_with(table, table.next_rules or table.rules)
    if code == "twin":  # or both controllers could settle them
        return "twin" not in table.doubts
    return KINDS[code].resume != "never"


def disposals(table: Table, finding: Finding) -> tuple[Remedy, ...]:
    """The house's remedies for the card that this finding is about."""
    if finding.code not in ("extra-card", "face-up-card", "early-card"):
        return ()
    rules, card = table.rules, table.ledger.find(finding.cards[0])
    if card is None or (finding.code != "extra-card" and rules.shoe_leads and not table.keyed):
        return ("free-hand",)  # a leading shoe places the card itself, and would not follow a burn
    if finding.code == "extra-card":
        return surplus_remedies(table, card)
    drawn = card.place != IN_SHOE or table.keyed
    if finding.code == "face-up-card":
        may_move = drawn and card in table.ledger.upcoming
        stays = rules.face_up_card == "free-hand" or card not in table.ledger.upcoming
        return ("free-hand",) if stays else (rules.face_up_card,) if may_move else ()
    alone = table.cards == (card,) or (table.ledger.upcoming == (card,) and not table.kept)
    return (rules.exposed_card if drawn and alone and len(finding.cards) == 1 else "free-hand",)


def surplus_remedies(table: Table, card: ShoeCard) -> tuple[Remedy, ...]:
    """The first is what the house does with such a card unless a supervisor says otherwise."""
    rules = table.rules
    remedies: tuple[Remedy, ...] = (rules.exposed_card, "burn")
    if card.seen is None:
        remedies = (rules.surplus_card, "burn", rules.exposed_card)
    has_room = len(table.kept) < opening_size(table) - 1
    return tuple(dict.fromkeys(r for r in remedies if has_room or r not in ("keep", "free-hand")))
