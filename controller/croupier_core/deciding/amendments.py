"""A supervisor's word on the coup in progress: which cards it has, and where each belongs."""

from collections.abc import Sequence
from dataclasses import replace

from croupier_core import claims, commands
from croupier_core.cards import DECK, Card
from croupier_core.deciding import camera, cards, holds, lost_frames, reader
from croupier_core.deciding.draft import Draft, require
from croupier_core.deciding.opening import deal_kept_cards
from croupier_core.events.bank import ChoicesRuled
from croupier_core.events.coup import CoupTakenOver
from croupier_core.events.table import Answered
from croupier_core.findings import contradiction, is_wrongly_drawn
from croupier_core.games import game_of
from croupier_core.games.base import Complete, Layout
from croupier_core.games.french import CARD
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import DISCARDED, KEPT, SURPLUS, Cards, ShoeCard, in_hand
from croupier_core.rules import Remedy
from croupier_core.situation import layout, may_show_shoes_reading, next_step, now, opening_size
from croupier_core.state import Finding, Table

HAND_SIZE_MAX = 3
_EVERY_VALUE = DECK[:10]


def rule_face(draft: Draft, card: ShoeCard, face: Card) -> None:
    """It overrules the shoe's reading if that was on show. If not, the shoe's will check it."""
    on_show = card.shoe and may_show_shoes_reading(draft.table, card)
    cards.amend(draft, card := replace(card, person=face, keyed=False))
    if on_show:
        draft.emit(Answered(contradiction(card)))


def put_cards(draft: Draft, ruled: Sequence[commands.CardAt], finding: Finding) -> Cards:
    """Takes these readings. If a reading was the finding, it also takes what follows from them.

    Gives the cards that are then left over.
    """
    if ruled and not draft.table.cards:
        deal_kept_cards(draft)
    for each in ruled:
        _put_card(draft, each, finding)
    # After lost draws, a card that seems misdealt may only follow one that is still to be added.
    settled = ruled and finding.cards and not claims.lost_draws(draft.table)
    return lay_again(draft) if settled else ()


def lay_again(draft: Draft) -> Cards:
    """Gives each card to the hand that shoe order says, if the shown faces settle which that is."""
    table, game = draft.table, game_of(draft.table)
    dealt, played = table.cards, layout(table)
    opening = [card.shown for card in dealt[: opening_size(table)]]
    if len(opening) < opening_size(table) or None in opening:
        return ()
    right = replace(game.corrected(played), concealed=frozenset())
    if _punters_draw_differently(table, right):  # the banker answered about other cards
        right = replace(right, choices={q: a for q, a in right.choices.items() if q != "banker"})
    allotments = {game.allot([c.shown or any_ for c in dealt], right) for any_ in _EVERY_VALUE}
    hands = allotments.pop()
    misplaced = hands != tuple(card.hand for card in dealt)
    if allotments or not (misplaced or is_wrongly_drawn(table)):
        return ()
    draft.emit(Answered(Finding("wrong-draw", table.coup_id)))
    if right.choices != table.current.choices:
        draft.emit(ChoicesRuled(right.choices))
    for card, hand in zip(dealt, hands, strict=False):
        cards.amend(draft, replace(card, place=in_hand(table.coup_id, hand)))
    cards.move(draft, SURPLUS, *dealt[len(hands) :])
    camera.overrule(draft, tuple(card for card in dealt if card != draft.table.ledger[card.id]))
    if table.follows_shoe:
        draft.emit(CoupTakenOver())
    return dealt[len(hands) :]


def clear_left_over(draft: Draft, left_over: Cards) -> Remedy | None:
    """Does as the house does with those that the coup turns out not to need."""
    while left_over and reader.play_on_from_cards_set_aside(draft):
        pass
    table, remedy = draft.table, None
    spare = [card for card in table.surplus if any(card.id == each.id for each in left_over)]
    if not spare or (next_step(table) != Complete() and not layout(table).concealed):
        return None
    for card in spare:
        remedy = "burn" if table.rules.shoe_leads else holds.surplus_remedies(draft.table, card)[0]
        dispose(draft, card, "burn" if remedy == "burn-by-value" and card != spare[-1] else remedy)
    return remedy


def dispose(draft: Draft, card: ShoeCard, remedy: Remedy) -> None:
    if remedy == "burn-by-value":
        reader.burn_by_value(draft, card, DISCARDED)
    elif remedy == "free-hand":
        cards.move(draft, KEPT, replace(card, seen=card.seen or now(draft.table)))
    else:
        cards.move(draft, KEPT if remedy == "keep" else DISCARDED, card)


def _put_card(draft: Draft, ruled: commands.CardAt, finding: Finding) -> None:
    """Replaces a reading, or adds a card that the shoe missed."""
    table, hands = draft.table, game_of(draft.table).hands
    hand = table.hand(ruled.hand)
    require(
        ruled.hand in hands and 0 <= ruled.index <= min(len(hand), HAND_SIZE_MAX - 1),
        "invalid/place",
    )
    if ruled.index < len(hand):
        rule_face(draft, hand[ruled.index], ruled.card)
        return
    require(_may_add_a_card(table, finding), "invalid/card-already-out")
    dealt = len(table.cards)
    require(
        dealt >= opening_size(table) or ruled.hand == hands[dealt % len(hands)], "invalid/order"
    )
    # A leading shoe named Banker's third card itself, so Player's lost one came before it.
    named = table.rules.shoe_leads and claims.lost_draws(table) and ruled.hand == "player"
    bankers_third = table.hand("banker")[2:] if named else ()
    if waiting := claims.waiting_as(table, (ruled.hand, ruled.index), ruled.card):
        card = waiting
    elif table.rules.shoe_leads and not bankers_third:
        card = lost_frames.lost_card(draft)
    else:
        card = cards.unheard(draft, before=next(iter(bankers_third), None))
    cards.deal(draft, replace(card, person=ruled.card, keyed=False), ruled.hand)


def _may_add_a_card(table: Table, finding: Finding) -> bool:
    """Not if it could be one that is already out, which would then be dealt again."""
    if table.kept or finding.code == "extra-card":
        return False
    if table.surplus or (table.waiting and not table.rules.shoe_leads):
        return KINDS[finding.code].lost_draws
    return not table.waiting or claims.lost_draws(table)


def _punters_draw_differently(table: Table, right: Layout) -> bool:
    punters = (hand for hand in game_of(table).hands if hand != "banker")
    return any((right.choices.get(h) == CARD) != (len(right.faces[h]) == 3) for h in punters)
