"""Makes a house deck from labelled looks, and marks it on looks that it has not seen."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice, zip_longest

import numpy as np

from croupier_core.cards import DECK, RANKS, SUITS, Card
from croupier_vision.crops import Floats, Pixels, Pyramid
from croupier_vision.house import CUTTINGS_A_CARD, Face, HouseDeck, pose_in_cutting
from croupier_vision.house_classifier import HouseClassifier
from croupier_vision.network import MODEL, Network
from croupier_vision.opinion import SURE, Opinion, general_opinion, vote
from croupier_vision.styles import Style

LOOKS_NEEDED = 4  # of each card: every other one is learned from, and the rest mark the result
SUSPECT_LEAD = 0.25  # of another rank or suit over a card's own, where a perfect likeness is 1

Outputs = Mapping[Card, Sequence[Floats]]  # for each look at a card, a row an index


@dataclass(frozen=True)
class Marks:
    looks: int
    read: int
    wrong: int


@dataclass(frozen=True)
class Outcome:
    deck: HouseDeck | None  # None when it is refused
    before: Marks
    after: Marks
    refusal: str | None
    suspects: tuple[Card, ...]  # their pictures do not fit their labels


def learn(looks: Mapping[Card, Sequence[Face]], present: HouseDeck | None = None) -> Outcome:
    """`present` is the deck in use, which the new one must not fall behind."""
    styles = Counter(face.style for faces in looks.values() for face in faces)
    style = max(Style, key=styles.__getitem__)
    usable = {
        card: [face for face in looks.get(card, ()) if face.style is style and face.cuttings]
        for card in DECK
    }
    if few := tuple(card for card, faces in usable.items() if len(faces) < 2):
        nothing = Marks(0, 0, 0)
        return Outcome(None, nothing, nothing, _deal_again("were not seen clearly", few), few)

    # It is marked as it will be used: after a trip through its file.
    chosen = {card: _chosen(faces[::2]) for card, faces in usable.items()}
    deck = HouseDeck(style, chosen)
    stored = HouseDeck.from_bytes(deck.to_bytes())
    network = Network(MODEL / f"{style.value}.onnx")
    outputs = {card: [_outputs(face, network) for face in usable[card][1::2]] for card in DECK}
    coloured = any(Pyramid(cutting).coloured for each in chosen.values() for cutting in each)

    old = HouseClassifier(present, network).opinion if present and present.style is style else None
    before = _marks(outputs, partial(old or general_opinion, coloured=coloured))
    after = _marks(outputs, partial(HouseClassifier(stored, network).opinion, coloured=coloured))
    suspects = _suspects(stored, outputs, network)
    refusal = _refusal(before, after, suspects)
    return Outcome(None if refusal else deck, before, after, refusal, suspects)


def _chosen(faces: Sequence[Face]) -> list[Pixels]:
    """The clearest index of each look, then the next clearest, the newest looks first."""
    ranked = zip_longest(*(face.cuttings for face in reversed(faces)))
    cuttings = [cutting for level in ranked for cutting in level if cutting is not None]
    return list(islice(cycle(cuttings), CUTTINGS_A_CARD))


def _outputs(face: Face, network: Network) -> Floats:
    pose, view = pose_in_cutting(face.style), face.style.view
    return network.run_crops([Pyramid(cutting).crop(pose, view) for cutting in face.cuttings])


def _marks(outputs: Outputs, opinion: Callable[[Floats], Opinion]) -> Marks:
    votes = [
        (card, *vote([opinion(index) for index in look]))
        for card, looks in outputs.items()
        for look in looks
    ]
    right = [read == card for card, read, confidence in votes if confidence >= SURE]
    return Marks(len(votes), sum(right), len(right) - sum(right))


def _suspects(deck: HouseDeck, outputs: Outputs, network: Network) -> tuple[Card, ...]:
    """Cards that look more like another rank or suit, to a classifier that has not seen them.

    A wrong label is learned as readily as a right one, so only the other cards can expose it.
    """
    suspects = set()
    for fold in range(len(SUITS)):
        left_out = [c for c in DECK if (RANKS.index(c.rank) + SUITS.index(c.suit)) % 4 == fold]
        others = {card: each for card, each in deck.cuttings.items() if card not in left_out}
        house = HouseClassifier(HouseDeck(deck.style, others), network)
        for card in left_out:
            ranks, suits = house.likeness(np.vstack(outputs[card]).mean(axis=0))
            own = ranks[RANKS.index(card.rank)], suits[SUITS.index(card.suit)]
            if max(ranks.max() - own[0], suits.max() - own[1]) > SUSPECT_LEAD:
                suspects.add(card)
    return tuple(card for card in DECK if card in suspects)


def _refusal(before: Marks, after: Marks, suspects: Sequence[Card]) -> str | None:
    again = "Improve the light or the focus, and deal the deck again."
    if suspects:
        return _deal_again("do not look like the rest of their rank and suit", suspects)
    if after.wrong:
        return f"The new deck misread {after.wrong} of {after.looks} looks. {again}"
    if after.read < max(before.read, 1):
        return (
            f"The new deck read {after.read} looks, and the camera now reads {before.read}. {again}"
        )
    return None


def _deal_again(fault: str, cards: Sequence[Card]) -> str:
    return f"These cards {fault}: {' '.join(cards)}. Deal them again, with nothing over them."
