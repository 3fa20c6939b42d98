"""Compares the camera with the shoe. The camera gives each zone's cards in no order.

Only exposed faces are ever compared, so a verdict says nothing about a concealed card.
"""

from dataclasses import dataclass
from typing import Literal

from croupier_core.cards import Card
from croupier_core.multiset import common, either, without
from croupier_core.state import Coup, Hands, Table

Verdict = Literal["pending", "unsure", "match", "mismatch"]


@dataclass(frozen=True)
class Check:
    camera: Card | None
    verdict: Verdict


_UNSURE, _PENDING = Check(None, "unsure"), Check(None, "pending")


def shown(coup: Coup, hand: str) -> tuple[Card, ...]:
    return tuple(filter(None, (card.shown for card in coup.hand(hand))))


def checks(coup: Coup, hand: str) -> tuple[Check, ...]:
    """One check a card. Where no face is shown yet, the camera's reading is provisional."""
    cards, seen = coup.hand(hand), list(coup.seen.get(hand, ()))
    if not seen:  # as for every card just drawn, when time counts most
        return tuple([_UNSURE if card.shown else _PENDING for card in cards])
    strangers = list(without(seen, shown(coup, hand)))
    blanks = sum(card.shown is None for card in cards)
    trusted = hand not in coup.muddled and "camera" not in coup.waived
    can_fill = trusted and len(strangers) <= blanks
    found = []
    for card in cards:
        if card.shown is None:
            found.append(Check(strangers.pop(0) if can_fill and strangers else None, "pending"))
        elif card.shown in seen:
            seen.remove(card.shown)
            found.append(Check(card.shown, "match"))
        elif strangers and not blanks:
            found.append(Check(strangers.pop(0), "mismatch"))
        else:
            found.append(_UNSURE)
    return tuple(found)


def all_match(coup: Coup) -> bool:
    hands = {card.hand for card in coup.cards}
    return all(check.verdict == "match" for hand in hands for check in checks(coup, hand))


def extras(coup: Coup) -> int:
    """How many more cards the camera has seen than were dealt."""
    return sum(max(0, len(seen) - len(coup.hand(hand))) for hand, seen in coup.seen.items())


def misplaced(coup: Coup) -> bool:
    """Whether a card that is missing from its own zone lies in another."""
    missing = [c for hand in coup.seen for c in without(shown(coup, hand), coup.seen[hand])]
    strangers = [c for hand in coup.seen for c in without(coup.seen[hand], shown(coup, hand))]
    return bool(set(missing) & set(strangers))


def in_sight(table: Table, hand: str) -> tuple[Card, ...]:
    """What lies in a hand's zone now, but for cards of an earlier coup."""
    return without(table.felt.cards.get(hand, ()), (table.felt.stale or {}).get(hand, ()))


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
        swept = [c for o in fresh if o != hand for c in common(gone[o], _own(coup, o, hand))]
        seen += without(without(cards, seen), without(swept, without(shown(coup, hand), seen)))
        over = max(0, len(seen) - len(coup.hand(hand)))
        # Strangers give way first: a stray card that has been taken away leaves no trace.
        strays = common(gone[hand], without(seen, shown(coup, hand)))
        if _only_face_down_cards_are_blank(coup, hand):
            over = max(over, len(strays))
        merged[hand] = without(seen, either(strays, gone[hand])[:over])
    return merged


def _own(coup: Coup, hand: str, other: str) -> tuple[Card, ...]:
    """The cards of `hand` that must not be taken for those of `other`."""
    turned = all(card.exposed for card in coup.hand(hand))
    if turned and not all(card.exposed for card in coup.hand(other)):
        return either(shown(coup, hand), coup.seen.get(hand, ()))  # its faces may be withheld
    return shown(coup, hand)


def _only_face_down_cards_are_blank(coup: Coup, hand: str) -> bool:
    blanks = [card for card in coup.hand(hand) if not card.shown]
    return bool(blanks) and not any(card.exposed for card in blanks)


def stale_in_sight(table: Table, sight: Hands) -> Hands:
    """The cards of a new sight that are left from an earlier coup, and so verify nothing."""
    stale = table.felt.stale
    if stale is None:
        return sight
    # Until the next card is drawn, the last coup's may come back from under a hand.
    last = table.history[-1].result.hands.values() if table.history and not table.cards else ()
    returning = [card for cards in last for card in cards if card]
    return {
        hand: common(cards, either(stale.get(hand, ()), returning)) for hand, cards in sight.items()
    }


def stale_after_coup(table: Table, hands: tuple[str, ...]) -> Hands:
    coup, felt = table.current, table.felt
    if felt.cards and not any(felt.cards.values()) and any(coup.seen.values()):
        return {}  # already swept
    if table.draws_waiting:  # the felt may show the next coup by now
        return {hand: either(shown(coup, hand), coup.seen.get(hand, ())) for hand in hands}
    return {hand: either(shown(coup, hand), felt.cards.get(hand, ())) for hand in hands}
