"""Compares the camera with the shoe. The camera gives each zone's cards in no order.

Only exposed faces are ever compared, so a verdict says nothing about a concealed card.
"""

from dataclasses import dataclass
from typing import Literal

from croupier_core.cards import Card
from croupier_core.multiset import common, either, without
from croupier_core.state import Hands, Table

Verdict = Literal["pending", "unsure", "match", "mismatch"]


@dataclass(frozen=True)
class Check:
    camera: Card | None
    verdict: Verdict


_UNSURE, _PENDING = Check(None, "unsure"), Check(None, "pending")


def shown(table: Table, hand: str) -> tuple[Card, ...]:
    return tuple(filter(None, (card.shown for card in table.hand(hand))))


def strangers(table: Table, hand: str) -> tuple[Card, ...]:
    """What the camera has seen in a hand's zone that the hand does not show."""
    return without(table.current.seen.get(hand, ()), shown(table, hand))


def checks(table: Table, hand: str) -> tuple[Check, ...]:
    """One check a card. Where no face is shown yet, the camera's reading is provisional."""
    coup = table.current
    cards, seen = table.hand(hand), list(coup.seen.get(hand, ()))
    if not seen:  # as for every card just drawn, when time counts most
        return tuple([_UNSURE if card.shown else _PENDING for card in cards])
    others = strangers(table, hand)
    found: dict[int, Check] = {}
    for card in cards:
        if card.shown and card.shown in seen:
            seen.remove(card.shown)
            found[card.id] = Check(card.shown, "match")
    if blanks := [card for card in cards if not card.shown]:
        if hand not in coup.muddled and not coup.dismissed and len(others) <= len(blanks):
            found |= {c.id: Check(face, "pending") for c, face in zip(blanks, others, strict=False)}
    else:
        # A card that a supervisor has looked at is the least likely to be the wrong one.
        looked_at = {card for finding in table.ruled for card in finding.cards}
        unseen = sorted((c for c in cards if c.id not in found), key=lambda c: c.id in looked_at)
        found |= {c.id: Check(face, "mismatch") for c, face in zip(unseen, others, strict=False)}
    return tuple(found.get(card.id, _UNSURE if card.shown else _PENDING) for card in cards)


def all_match(table: Table) -> bool:
    hands = {card.hand for card in table.cards}
    return all(check.verdict == "match" for hand in hands for check in checks(table, hand))


def extras(table: Table) -> int:
    """How many more cards the camera has seen than were dealt."""
    zones = table.current.seen.items()
    return sum(max(0, len(seen) - len(table.hand(hand))) for hand, seen in zones)


def misplaced(table: Table) -> bool:
    """Whether a card that is missing from its own zone lies in another."""
    lost = missing(table)
    return any(card in lost for hand in table.current.seen for card in strangers(table, hand))


def missing(table: Table) -> tuple[Card, ...]:
    """The shown cards that the camera has not seen in their own zones."""
    seen = table.current.seen
    return tuple(card for hand in seen for card in without(shown(table, hand), seen[hand]))


def in_sight(table: Table, hand: str) -> tuple[Card, ...]:
    """What lies in a hand's zone now, but for cards of an earlier coup and dismissed ones."""
    dismissed = table.coup.dismissed.get(hand, ()) if table.coup else ()
    ignored = (*(table.felt.stale or {}).get(hand, ()), *dismissed)
    return without(table.felt.cards.get(hand, ()), ignored)


def merge_sight(table: Table) -> Hands:
    """The coup's seen cards, brought up to date with the felt.

    A card that vanishes stays seen, as it may be covered or swept, until another takes its place.
    """
    coup = table.current
    fresh = {hand: in_sight(table, hand) for hand in table.felt.cards}
    gone = {hand: without(coup.seen.get(hand, ()), cards) for hand, cards in fresh.items()}
    merged = dict(coup.seen)
    for hand, cards in fresh.items():
        seen = coup.seen.get(hand, ())
        # A sweep pushes verified cards through the other zones.
        swept = [c for o in fresh if o != hand for c in common(gone[o], _own(table, o, hand))]
        seen += without(without(cards, seen), without(swept, without(shown(table, hand), seen)))
        over = max(0, len(seen) - len(table.hand(hand)))
        # Strangers give way first: a stray card that has been taken away leaves no trace.
        strays = common(gone[hand], without(seen, shown(table, hand)))
        if _only_face_down_cards_are_blank(table, hand):
            over = max(over, len(strays))
        seen = without(seen, either(strays, gone[hand])[:over])
        merged[hand] = without(seen, _replaced(table, hand, seen, cards))
    return merged


def _replaced(
    table: Table, hand: str, seen: tuple[Card, ...], lying: tuple[Card, ...]
) -> tuple[Card, ...]:
    """Shown cards that vanished as strangers came. A hand with blanks has room for both."""
    own = shown(table, hand)
    if len(own) == len(table.hand(hand)):
        return ()
    others = without(common(seen, lying), own)
    return common(without(seen, lying), own)[: len(others)]


def _own(table: Table, hand: str, other: str) -> tuple[Card, ...]:
    """The cards of `hand` that must not be taken for those of `other`."""
    turned = all(card.exposed for card in table.hand(hand))
    if turned and not all(card.exposed for card in table.hand(other)):  # its faces may be withheld
        return either(shown(table, hand), table.current.seen.get(hand, ()))
    return shown(table, hand)


def _only_face_down_cards_are_blank(table: Table, hand: str) -> bool:
    blanks = [card for card in table.hand(hand) if not card.shown]
    return bool(blanks) and not any(card.exposed for card in blanks)


def stale_in_sight(table: Table, sight: Hands) -> Hands:
    """The cards of a new sight that are left from an earlier coup, and so verify nothing."""
    stale = table.felt.stale
    if stale is None:
        return sight
    if not table.cards and _may_be_set_aside(table, without(_all(sight), _all(stale))):
        return _never_out_of_sight(stale, sight)
    # Until the next card is drawn, the last coup's may come back from under a hand.
    last = table.history[-1].result.hands.values() if table.history and not table.cards else ()
    returning = [card for cards in last for card in cards if card]
    return {
        hand: common(cards, either(stale.get(hand, ()), returning)) for hand, cards in sight.items()
    }


def _may_be_set_aside(table: Table, arrivals: tuple[Card, ...]) -> bool:
    """A kept or surplus card whose face is withheld may be any."""
    faces = [card.face for card in table.kept + table.surplus]
    return bool(faces) and len(without(arrivals, filter(None, faces))) <= faces.count(None)


def _never_out_of_sight(before: Hands, sight: Hands) -> Hands:
    """The cards that were there before, in the same zone or pushed into another."""
    found = {hand: common(cards, before.get(hand, ())) for hand, cards in sight.items()}
    for hand, cards in sight.items():
        found[hand] += common(without(cards, found[hand]), without(_all(before), _all(found)))
    return found


def _all(hands: Hands) -> tuple[Card, ...]:
    return tuple(card for cards in hands.values() for card in cards)


def stale_after_coup(table: Table, hands: tuple[str, ...]) -> Hands:
    coup, felt = table.current, table.felt
    if felt.cards and not any(felt.cards.values()) and any(coup.seen.values()):
        return {}  # already swept
    if table.waiting:  # the felt may show the next coup by now
        return {hand: either(shown(table, hand), coup.seen.get(hand, ())) for hand in hands}
    return {hand: either(shown(table, hand), felt.cards.get(hand, ())) for hand in hands}
