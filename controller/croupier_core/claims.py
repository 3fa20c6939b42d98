"""What the shoe has said that the table has yet to take, and how that lies against the coup."""

from itertools import takewhile

from croupier_core.angel_eye import OPENING, POSITIONS, Position
from croupier_core.cards import Card
from croupier_core.games.base import Draw
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import DISCARDED, IN_SHOE, KEPT, WAITING, Cards, Claim, ShoeCard
from croupier_core.reports import (
    CutCardOut,
    FaceGiven,
    OverdrawDiscarded,
    OverdrawKept,
    ShoeResult,
)
from croupier_core.situation import cards_complete, is_burning, next_step
from croupier_core.state import Queued, Table

Item = ShoeCard | Queued
BURNS = ("first-burn", "burn")
_NO_CLAIM = Claim(0, "")


def claim_of(card: ShoeCard) -> Claim:
    return card.claim or _NO_CLAIM


def position_of(card: ShoeCard) -> Position:
    claim = claim_of(card)
    return claim.to, claim.index


def positions(cards: Cards) -> list[Position]:
    """Where these cards of one coup lie, whatever the shoe said."""
    hands = [card.hand for card in cards]
    return [(hand, hands[:at].count(hand)) for at, hand in enumerate(hands)]


def next_up(table: Table) -> Item | None:
    """The oldest of the waiting cards and the queued reports."""
    waiting = table.waiting
    if table.queue and all(card.id != table.queue[0].behind for card in waiting):
        return table.queue[0]
    return waiting[0] if waiting else None


def waiting_of_this_shoe(table: Table) -> Cards:
    """From a burn on, the cards that wait are a new shoe's."""
    return tuple(takewhile(lambda card: claim_of(card).to not in BURNS, table.waiting))


def waiting_as(table: Table, position: Position, face: Card) -> ShoeCard | None:
    """The next waiting card, if it is that one. By position alone it may be a later coup's."""
    card = next(iter(table.waiting), None)
    named = card and position_of(card) == position and is_ours(table, claim_of(card).deal)
    return card if card and named and table.rules.deal == "face-up" and card.shoe == face else None


def given_by_people(table: Table, coup: int) -> dict[Position, ShoeCard]:
    """Those of its cards that were ruled or keyed in, and are tied to no report of the shoe's."""
    cards = table.ledger.of_coup(coup)
    if all(card.heard for card in cards):
        return {}
    lying = zip(cards, positions(cards), strict=True)
    return {at: card for card, at in lying if card.person and not (card.heard or card.loan)}


def doubles(table: Table) -> list[tuple[ShoeCard, ShoeCard]]:
    """Each such card of the followed coup, with the untaken one that the shoe put there."""
    coup = table.followed.coup or 0
    given = given_by_people(table, coup)
    if not given or is_void(table, coup):
        return []
    return [
        (given[position_of(card)], card)
        for card in table.ledger.after(table.ledger.of_coup(coup)[0])
        if card.place in (WAITING, DISCARDED) and claim_of(card).deal == table.followed.deal
        if position_of(card) in given
    ]


def is_void(table: Table, coup: int) -> bool:
    past = table.finished(coup)
    return past is not None and past.result.status == "void"


def is_face_in_doubt(table: Table, item: Queued) -> bool:
    """Whether only the rest of its deal's faces can show which coup it is of."""
    followed = isinstance(item.report, FaceGiven) and item.deal == table.followed.deal
    return followed and bool(doubles(table))


def is_ours(table: Table, deal: int) -> bool:
    """Whether that deal of the Angel Eye's is the coup in progress, or has a kept card to be."""
    if table.kept and not table.cards:
        return claim_of(table.kept[0]).deal == deal
    return table.followed.deal == deal and table.followed.coup == table.coup_id


def is_spent(table: Table, deal: int) -> bool:
    """Whether the table has ended that deal's coup, or missed it."""
    return deal <= table.followed.deal and not is_ours(table, deal)


def just_let_go(table: Table) -> Cards:
    """The discarded cards of the shoe's latest deal, unless it may have dealt unheard since."""
    eye = table.eye
    latest = eye.deal if eye.passed else eye.deal - 1
    own = (card for card in table.ledger.at(DISCARDED) if claim_of(card).deal == latest)
    return tuple(card for card in own if card.claim and not eye.silent)


def opens_a_coup(item: Item) -> bool:
    if isinstance(item, Queued):
        return isinstance(item.report, OverdrawKept)
    return position_of(item) == OPENING[0] or claim_of(item).to in BURNS


def lost_draws(table: Table, coup: int | None = None) -> bool:
    """Whether a supervisor has vouched for the coup although draws may have gone unheard."""
    coup = coup or table.coup_id
    return any(each.coup == coup and KINDS[each.code].lost_draws for each in table.ruled)


def may_have_lost_draws(table: Table) -> bool:
    """Whether that has yet to be ruled on."""
    return any(KINDS[each.code].lost_draws for each in table.incidents)


def unheard_in_last_coup(table: Table) -> Cards:
    """The cards that only people gave it, even if a correction has since dropped them."""
    last = table.last_dealt
    own = table.ledger.of_coup(last.result.coup) if last else ()
    if not (last and own):
        return ()
    dropped = (c for c in table.ledger.after(own[0]) if c.place == DISCARDED and c.keyed)
    return tuple(card for card in (*own, *dropped) if card.id <= last.numbered and not card.heard)


def skipped(table: Table, position: Position) -> list[Position] | None:
    """The unheard draws that came before this one. None if it cannot come next."""
    dealt = positions(table.cards) or [*OPENING[: len(table.kept)]]
    if position not in POSITIONS or any(p in dealt for p in POSITIONS[POSITIONS.index(position) :]):
        return None
    missing: list[Position] = [p for p in OPENING[: POSITIONS.index(position)] if p not in dealt]
    return None if missing and not lost_draws(table) else missing


def card_meant(table: Table, face: FaceGiven) -> ShoeCard | None:
    """The followed deal's card at that position, even if a ruling has moved it since."""
    coup, position = table.followed.coup or 0, (face.hand, face.index)
    cards = table.ledger.of_coup(coup)
    first = next(iter((table.ledger.lent_by(coup) if coup else ()) + cards), None)
    for card in (first, *table.ledger.after(first)) if first else ():
        if position_of(card) == position and claim_of(card).deal <= table.followed.deal:
            return card
    lying = zip(cards, positions(cards), strict=True)
    return next((card for card, at in lying if at == position and not card.claim), None)


def fits(table: Table, item: Item) -> bool:
    """For a coup that follows the shoe: whether this can be the next thing said of it."""
    if opens_a_coup(item):
        return not table.cards
    if isinstance(item, ShoeCard):
        lands = skipped(table, position_of(item)) is not None
        return claim_of(item).to == "overdraw" or (lands and is_ours(table, claim_of(item).deal))
    report = item.report
    if not isinstance(report, FaceGiven | ShoeResult):
        return True
    if not is_ours(table, item.deal):  # harmless only if it is surely the end of an earlier coup
        return is_spent(table, item.deal) and not (table.cards or lost_draws(table))
    if isinstance(report, ShoeResult):
        return bool(table.cards)
    unheard = lost_draws(table) and skipped(table, (report.hand, report.index)) is not None
    return unheard or card_meant(table, report) is not None


def is_due(table: Table, item: Item) -> bool:
    """Whether its turn has come. If not, it waits for the dealer."""
    if isinstance(item, Queued) and isinstance(item.report, CutCardOut):
        # After the shoe's result, it came between coups.
        return table.shoe_result is None or not (table.follows_shoe or cards_complete(table))
    if isinstance(item, Queued) and is_face_in_doubt(table, item):
        return False
    if table.follows_shoe:
        return not table.cards or table.shoe_result is None
    if table.rules.shoe_leads:
        return _is_due_by_hand(table, item)
    if table.by_hand or table.rules.source == "manual":
        return isinstance(item, Queued)
    if is_burning(table):
        return table.shoe.stage != "unread"
    return isinstance(next_step(table), Draw)


def _is_due_by_hand(table: Table, item: Item) -> bool:
    """The dealer keys in each card first, so that the shoe's word is a check on it."""
    if isinstance(item, Queued):
        match item.report:
            case OverdrawKept():
                return not table.cards
            case FaceGiven() as face if is_ours(table, item.deal):
                card = card_meant(table, face)
                return bool(card and card.face) or cards_complete(table)
        later = table.followed.coup == table.coup_id and item.deal > table.followed.deal
        return not later or isinstance(item.report, OverdrawDiscarded)
    claim = claim_of(item)
    if claim.to in BURNS:
        return not table.cards
    if claim.to == "overdraw":  # it calls the cards of a ruling's burn that too
        return not is_burning(table) and (not table.cards or cards_complete(table))
    if item.claim and is_spent(table, claim.deal):
        return bool(table.cards)  # or else it may be this coup's first
    return cards_complete(table) and is_ours(table, claim.deal) and _may_be_keyed(table, item)


def card_to_key(table: Table, position: Position) -> ShoeCard | None:
    """The card, already out or seen, that the dealer is keying in. None if it is a new one."""
    card = next((each for each in table.cards_to_come if each.place != KEPT), None)
    if card is None or card.place != WAITING or claim_of(card).to in ("", "overdraw"):
        return card
    if not _may_be_keyed(table, card):
        return next(iter(table.ledger.at(IN_SHOE)), None)
    earlier = (claim_of(each).deal for each in reversed(table.ledger.before(card)) if each.claim)
    after_lost_frames = next(earlier, None) != claim_of(card).deal
    ahead = POSITIONS.index(position_of(card)) > POSITIONS.index(position)
    return None if ahead and after_lost_frames else card


def _may_be_keyed(table: Table, card: ShoeCard) -> bool:
    """Not if the shoe is on another coup, nor if people have already filled that position."""
    claim = claim_of(card)
    fresh = not (table.cards and is_spent(table, claim.deal))
    unmatched = table.followed.coup != table.coup_id and fresh
    if claim.to in BURNS or not (unmatched or is_ours(table, claim.deal)):
        return False
    lying = zip(table.cards, positions(table.cards), strict=True)
    return not any(at == position_of(card) and not each.claim for each, at in lying)
