"""Works out which real card each face of a correction is.

It starts from the coup as it was dealt, so that no earlier correction can mislead it. A card that
the coup gains is the one that came next in the shoe, or else one that the shoe missed.
"""

from collections.abc import Sequence
from dataclasses import replace

from croupier_core import claims
from croupier_core.cards import Card
from croupier_core.deciding.draft import require
from croupier_core.ledger import BURNED, DISCARDED, IN_SHOE, LEFT, WAITING, Cards, ShoeCard
from croupier_core.state import Finished, Table

Laid = list[ShoeCard | None]  # None stands for a card that the shoe missed


def match(table: Table, past: Finished, faces: Sequence[Card]) -> Laid:
    own = [card for card in table.ledger.of_coup(past.result.coup) if card.loan is None]
    shown = [card.shown for card in own]
    if (kept := _find_within(faces, shown)) is not None:  # some were never the coup's
        return [own[at] for at in kept]
    if shifted := _shifted(table, past, own, faces):
        return shifted
    misread = _extend(table, past, list(own[: len(faces)]), faces)
    found = _find_within(shown, faces)
    if found is None or all(card and card.seen for card in misread[len(own) :]):
        return misread
    by_turn = dict(zip(found, own, strict=True))
    laid: Laid = [by_turn.get(at) for at in range(max(found, default=-1) + 1)]
    for at in reversed(range(len(laid) - 1)):
        if laid[at] is None and (later := laid[at + 1]):
            ahead = map(as_it_lay, table.ledger.before(later)[-1:])
            dropped = (card for card in ahead if card.place == DISCARDED and card.seen)
            laid[at] = next((table.ledger[c.id] for c in dropped if c.face == faces[at]), None)
    return _extend(table, past, laid, faces)


def was_missed(card: ShoeCard) -> bool:
    """Whether only a correction says that this card left the shoe."""
    return card.loan is not None and card.loan.place == IN_SHOE


def cards_after(table: Table, past: Finished) -> Cards:
    """Every card that follows those which were dealt to the coup, in shoe order."""
    ledger, coup = table.ledger, past.result.coup
    if own := [card for card in ledger.of_coup(coup) if card.loan is None]:
        return ledger.after(own[-1])
    for turn, card in enumerate(ledger.cards):
        set_aside_since = card.place == DISCARDED and card.id > past.discarded
        undealt = card in ledger.upcoming or card.is_left_in(past.result.shoe)
        if set_aside_since or card.place.coup >= coup or undealt:
            return ledger.cards[turn:]
    return ()


def _find_within(some: Sequence[Card | None], more: Sequence[Card | None]) -> list[int] | None:
    """Where each of `some` stands in `more`, if all do and in that order."""
    turns = iter(range(len(more)))
    found = [next((at for at in turns if more[at] == face), None) for face in some]
    return None if None in found else [at for at in found if at is not None]


def _shifted(table: Table, past: Finished, own: list[ShoeCard], faces: Sequence[Card]) -> Laid:
    """The coup without some of its cards and with the next ones, if that beats misreadings."""
    shown = [card.shown for card in own]
    misreads = sum(face != was for face, was in zip(faces, shown, strict=False))
    for size in reversed(range(1, min(len(own), len(faces)))):
        kept, dropped = _find_within(faces[: size - 1], shown[:-1]), len(own) - size
        if kept is None or faces[size - 1] != shown[-1] or dropped > misreads:
            continue
        laid = _extend(table, past, [*(own[at] for at in kept), own[-1]], faces)
        # A face that only changed places is no sign of the next card, unless that is on show.
        plain = dropped < misreads and not set(faces[size:]).intersection(shown)
        if all(card and (plain or card.shown) for card in laid[size:]):
            return laid
    return []


def _extend(table: Table, past: Finished, laid: Laid, faces: Sequence[Card]) -> Laid:
    following = _following(table, past)
    for face in faces[len(laid) :]:
        card = _next_card(table, past, following, face)
        laid = [*laid, card]
        following = following[following.index(card) + 1 :] if card else following
    return laid


def _following(table: Table, past: Finished) -> list[ShoeCard]:
    following, shoe = [], past.result.shoe
    given = claims.given_by_people(table, past.result.coup)
    for card in cards_after(table, past):
        next_shoes = card.place == WAITING and table.shoe_has_ended(shoe)
        if card.of_shoe != shoe or next_shoes or claims.claim_of(card).to in claims.BURNS:
            break
        if claims.opens_a_coup(card):
            given = {}
        # It is one that people gave, or from the middle of a later coup: it did not come next.
        double = card.place == DISCARDED and claims.position_of(card) in given
        own = was_missed(card) and card.place.coup == past.result.coup
        if not (own or (double and card.id <= past.numbered)):
            following.append(card)
    return following


def _next_card(
    table: Table, past: Finished, following: Sequence[ShoeCard], face: Card
) -> ShoeCard | None:
    """Only a face that the room has seen is compared, or the outcome would tell of the others."""
    coup, own = past.result.coup, table.ledger.of_coup(past.result.coup)
    # The rest of a coup that was cut short may have left the shoe unheard.
    unheard = claims.lost_draws(table, coup) or any(map(was_missed, own))
    cut_short = past.result.status == "void" or unheard
    sure = True
    for card in following:
        lay = as_it_lay(card) if card in own else card
        if lay.place in (IN_SHOE, LEFT) and card.known_to(coup) and not past.result.free:
            return card
        if lay.place == IN_SHOE:
            return None
        if lay.place == LEFT:  # if the shoe was dealt from after all, it has a new number
            continue
        if cut_short and card.seen and not card.exposed:  # the one that was seen may be unheard
            require(card not in (*table.cards, *table.waiting), "not-now/card-face-down")
        if card.seen and face in (card.face, lay.face):
            return card
        # A later burn is passed over with the card that called for it, unless the coup took that.
        uncalled_for = card is following[0] and card.id > past.numbered and not lay.exposed
        burned = lay.place == BURNED and not uncalled_for
        thrown_out = lay.place == DISCARDED and card.known_to(coup)
        if burned or (thrown_out and not _may_have_gone_with_the_void(past, lay)):
            continue  # a ruling had it passed over
        if card.seen is None or lay.face is None or (card in own and not lay.exposed):
            # It is the rest of the coup, unless it may be a later one's, and still face down.
            secret = (
                unheard
                and table.rules.shoe_leads
                and table.rules.deal != "face-up"
                and lay.face is not None
            )
            let_go = lay.place == DISCARDED and not (claims.opens_a_coup(card) or secret)
            drawn_since = card.id > past.numbered and not let_go and card not in own
            if sure and not (cut_short and drawn_since):
                return card
            require(card not in (*table.cards, *table.ledger.upcoming), "not-now/card-face-down")
            return None
        if lay.place != DISCARDED:
            return None
        sure = False
    return None


def _may_have_gone_with_the_void(past: Finished, card: ShoeCard) -> bool:
    """Only its face could show that the coup did not have it, and wagers would be settled on it."""
    return past.result.status == "void" and not past.result.free and card.heard and not card.face


def as_it_lay(card: ShoeCard) -> ShoeCard:
    loan = card.loan
    if loan is None:
        return card
    return replace(card, place=loan.place, facing=loan.facing, person=loan.person, loan=None)
