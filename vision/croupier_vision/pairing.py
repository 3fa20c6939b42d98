"""Groups corner indices into physical cards.

A shoe holds eight of each card, so equal readings prove little. Each corner says where its card's
centre is; corners belong together when they point at the same spot from different corners.
"""

import cmath
import math
from collections.abc import Sequence
from itertools import combinations, product
from statistics import fmean

import numpy as np

from croupier_core.cards import DECK, RANKS, SUITS, Card
from croupier_vision.classifier import Corner

CARD_AREA = 20  # in square index lengths, roughly
SKEW_MAX = 0.7  # radians that perspective may put between one card's indices
MISREAD = 0.003  # no reading is surer than this allows
WRONG_SIDE = 0.0002  # nor is any judgement of left or right


def pair(corners: Sequence[Corner]) -> list[list[Corner]]:
    """One list of corners a card. The surest pairs are joined first."""
    evidence = {}
    for one, other in combinations(corners, 2):
        evidence[one, other] = evidence[other, one] = _same_card(one, other)
    card_of = {corner: [corner] for corner in corners}
    likely = [both for both in combinations(corners, 2) if evidence[both] > 0]
    for one, other in sorted(likely, key=lambda both: -evidence[both] - _room(both)):
        first, second = card_of[one], card_of[other]
        if first is second:
            continue
        room = _room(first + second) - _room(first) - _room(second)
        if fmean(evidence[both] for both in product(first, second)) + room > 0:
            card_of.update(dict.fromkeys(first + second, first + second))
    return list({card[0]: card for card in card_of.values()}.values())


def vote(corners: Sequence[Corner]) -> tuple[Card, float]:
    """The card that one card's corners show, and the confidence. Any firm dissent spoils it."""
    votes = np.sum([c.is_index * np.log(c.chances + MISREAD / len(DECK)) for c in corners], axis=0)
    # Corners share a deck and a light, so they tend to make the same mistakes.
    odds = np.exp(votes / math.sqrt(sum(corner.is_index**2 for corner in corners)))
    is_card = 1 - math.prod(1 - corner.is_index for corner in corners)
    return DECK[int(odds.argmax())], float(odds.max() / odds.sum()) * is_card


def centre(corners: Sequence[Corner]) -> complex:
    weights = [1 / corner.centre_error for corner in corners]
    return complex(np.average([corner.card_centre for corner in corners], weights=weights))


def _same_way(one: Corner, other: Corner) -> bool:
    return (one.pose.axis / other.pose.axis).real > 0


def _room(corners: Sequence[Corner]) -> float:
    """The log chance that each has a corner to itself: one left and one right at each end."""
    log_chance = 0.0
    for upright in (True, False):
        end = [c.on_right for c in corners if _same_way(corners[0], c) == upright]
        if len(end) > 2:
            return -math.inf
        if len(end) == 2:
            log_chance += math.log(end[0] * (1 - end[1]) + end[1] * (1 - end[0]) + WRONG_SIDE)
    return log_chance


def _same_card(one: Corner, other: Corner) -> float:
    """The log odds that two corners are on one card rather than on two."""
    length = (one.pose.length + other.pose.length) / 2
    twist = cmath.log(one.pose.axis / other.pose.axis * (1 if _same_way(one, other) else -1))
    apart = abs(one.pose.centre - other.pose.centre) / length
    if abs(twist.imag) > SKEW_MAX or abs(twist.real) > 0.6 or apart < 0.7:
        return -math.inf

    # The centres' disagreement follows Student's t, as the locator is now and then far out.
    variance = (one.centre_error**2 + other.centre_error**2) / length**2 / 2 + 0.01
    miss = abs(one.card_centre - other.card_centre) / length
    place = math.log(CARD_AREA / (math.tau * variance)) - 3 * math.log1p(miss**2 / (4 * variance))
    return place + _same_face(one, other) - (twist.imag / 0.3) ** 2 / 2


def _same_face(one: Corner, other: Corner) -> float:
    """A misreading usually gets either the rank or the suit right, so they are weighed apart."""
    first, second = (corner.chances.reshape(len(SUITS), len(RANKS)) for corner in (one, other))
    ranks = len(RANKS) * (first.sum(axis=0) @ second.sum(axis=0) + MISREAD)
    suits = len(SUITS) * (first.sum(axis=1) @ second.sum(axis=1) + MISREAD)
    return math.log(ranks * suits)
