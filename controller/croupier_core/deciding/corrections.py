"""A supervisor's word on a finished coup."""

from dataclasses import replace
from itertools import zip_longest

from croupier_core import claims
from croupier_core.angel_eye import OPENING, POSITIONS
from croupier_core.cards import Card
from croupier_core.deciding import amendments, cards, leading_shoe, matching
from croupier_core.deciding.draft import Draft, require
from croupier_core.events.shoe import DealFollowed
from croupier_core.games import GAMES
from croupier_core.games.base import Complete, Layout
from croupier_core.games.french import CARD, STAND
from croupier_core.ledger import BURNED, DISCARDED, KEPT, SURPLUS, Claim, Loan, ShoeCard, in_hand
from croupier_core.multiset import without
from croupier_core.state import Finished, Hands, Table

Dealt = tuple[str, Card]  # a hand, and the face that it got


def check(table: Table, past: Finished, hands: Hands) -> None:
    require(_is_a_coup(past, hands), "invalid/no-coup")
    coup, faces = past.result.coup, [face for _, face in _in_shoe_order(past, hands)]
    laid = [card for card in matching.match(table, past, faces) if card]
    require(past.result.free or not any(card.known_to(coup) for card in laid), "invalid/card-seen")
    require(not any(card.loan and card.place.coup != coup for card in laid), "invalid/card-lent-on")
    unheard = table.rules.shoe_leads and claims.may_have_lost_draws(table)
    require(not (unheard and any(card.place == SURPLUS for card in laid)), "not-now/card-in-doubt")
    unexplained = without(faces, filter(None, (card.shown for card in laid)))
    require(
        not any(card.shown in unexplained for card in table.ledger.lent_by(coup)),
        "invalid/card-lent-back",
    )


def lay(draft: Draft, past: Finished, hands: Hands) -> None:
    """Makes the ledger agree with these hands."""
    table, coup = draft.table, past.result.coup
    dealt = _in_shoe_order(past, hands)
    laid = matching.match(table, past, [face for _, face in dealt])
    for card in reversed(table.ledger.of_coup(coup)):
        if card not in laid:
            _give_back(draft, card)
    later = matching.cards_after(draft.table, past)
    for at, ((hand, face), known) in enumerate(zip(dealt, laid, strict=True)):
        before = next(filter(None, (*laid[at:], *later)), None)
        card = known or cards.missed(draft, past.result.shoe, before)
        later = draft.table.ledger.after(card)
        borrowed = card.place.coup != coup
        if card.place == KEPT and table.rules.shoe_leads:
            leading_shoe.warn_of_played_card(draft)
        loan = Loan(card.place, card.facing, card.person) if borrowed else card.loan
        placed = replace(card, place=in_hand(coup, hand), facing="up", loan=loan)
        if card.shown is None:  # the supervisor has not seen the shoe's reading, so it is a check
            cards.amend(draft, replace(placed, person=face, keyed=False))
        elif borrowed or card.shown != face:
            amendments.rule_face(draft, placed, face)
        else:
            cards.amend(draft, placed)
    _follow_again(draft, coup)


def _follow_again(draft: Draft, coup: int) -> None:
    """If it has the cards of a deal that was let go, the faces still to come are a check on it."""
    followed, first = draft.table.followed, draft.table.ledger.of_coup(coup)[0]
    if followed.coup is None and first.claim == Claim(followed.deal, "player", 0):
        draft.emit(DealFollowed(followed.deal, coup))


def _in_shoe_order(past: Finished, hands: Hands) -> list[Dealt]:
    order = GAMES[past.rules.game].hands
    rounds = zip_longest(*([(hand, card) for card in hands[hand]] for hand in order))
    return [entry for deal in rounds for entry in deal if entry]


def _is_a_coup(past: Finished, hands: Hands) -> bool:
    game = GAMES[past.rules.game]
    if set(hands) != set(game.hands):
        return False
    dealt = _in_shoe_order(past, hands)
    said = {hand: CARD if len(faces) == 3 else STAND for hand, faces in hands.items()}
    free = past.rules.banker_draw == "free"
    right = game.corrected(Layout(hands, choices=said, banker_free=free))
    in_order = game.allot([card for _, card in dealt], right) == tuple(hand for hand, _ in dealt)
    return in_order and game.next_step(right) == Complete()


def _give_back(draft: Draft, card: ShoeCard) -> None:
    """To where a correction took it from, if that place still waits for it."""
    table, loan = draft.table, card.loan
    if loan is None:
        cards.move(draft, DISCARDED, card)
        return
    if matching.was_missed(card):
        cards.strike(draft, card)
        return
    card = matching.as_it_lay(card)
    later = table.finished(loan.place.coup)
    in_this_coup = loan.place.coup == table.coup_id
    if loan.place in (DISCARDED, BURNED) or (later and card.id in later.result.cards):
        cards.amend(draft, card)
        return
    if not (in_this_coup and card.shown):  # it has been published, so no wager may stand on it
        card = replace(card, seen=min(card.seen or table.coup_id, table.coup_id))
    dealt_on = any(map(_was_dealt, table.ledger.after(card)))
    if in_this_coup:
        cards.amend(draft, card)
    elif dealt_on or table.shoe_has_ended(card.of_shoe):
        cards.move(draft, DISCARDED, card)
    elif table.rules.shoe_leads and claims.position_of(card) != OPENING[0]:
        cards.move(draft, DISCARDED if loan.place.coup else loan.place, card)
    else:
        cards.move(draft, KEPT, card)


def _was_dealt(card: ShoeCard) -> bool:
    """To a hand or a burn, by the table or by a leading shoe that it did not follow."""
    let_go = card.place == DISCARDED and claims.position_of(card) in POSITIONS
    return card.place.kind in ("hand", "burned") or let_go
