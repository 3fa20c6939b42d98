"""Groups corner indices into physical cards.

A shoe holds eight of each card, so equal readings prove little. Each corner says where its card's
centre is; corners belong together when they point at the same spot from different corners.
Evidence is counted in log odds, of one card against two.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations, product
from statistics import fmean

import numpy as np

from croupier_core.cards import RANKS, SUITS
from croupier_vision.classifier import Corner
from croupier_vision.crops import Floats
from croupier_vision.opinion import MISREAD
from croupier_vision.styles import Style

# In index lengths: the area in which another card's centre could fall, and the least distance
# between two indices of one card.
CARD_AREA = {Style.CLASSIC: 20, Style.STUDIO: 2}
APART_MIN = {Style.CLASSIC: 0.7, Style.STUDIO: 0.3}
SKEW_MAX = 0.9  # radians, and log lengths, that perspective may put between one card's indices
WRONG_SIDE = 0.0002  # no judgement of left or right is surer than this allows
FOUR_CORNER_DECKS = 0.38  # their share in training, which the locator's answers assume


def pair(corners: Sequence[Corner]) -> list[list[Corner]]:
    """One list of corners a card. The surest pairs are joined first."""
    on_right = _sides(corners)
    evidence = {}
    for one, other in combinations(corners, 2):
        evidence[one, other] = evidence[other, one] = _same_card(one, other)
    likely = [both for both in combinations(corners, 2) if evidence[both] > 0]
    likely.sort(key=lambda both: -evidence[both] - _room(both, on_right))

    card_of = {corner: [corner] for corner in corners}
    for one, other in likely:
        first, second = card_of[one], card_of[other]
        if first is second:
            continue
        room = _room(first + second, on_right) - _room(first, on_right) - _room(second, on_right)
        if fmean(evidence[both] for both in product(first, second)) + room > 0:
            card_of.update(dict.fromkeys(first + second, first + second))

    cards = list({card[0]: card for card in card_of.values()}.values())
    for first, second in combinations(cards, 2):
        if _frame_one_card(first, second):
            first += second
            second.clear()
    return [card for card in cards if card]


def centre(corners: Sequence[Corner]) -> complex:
    weights = [1 / corner.centre_error for corner in corners]
    return complex(np.average([corner.card_centre for corner in corners], weights=weights))


def _sides(corners: Sequence[Corner]) -> dict[Corner, float]:
    """Each corner's chance of being on the right, given that a table has one kind of deck."""
    share = FOUR_CORNER_DECKS / 2
    fits = {c: (c.on_right / share, (1 - c.on_right) / (1 - share) + WRONG_SIDE) for c in corners}
    odds = math.log(FOUR_CORNER_DECKS / (1 - FOUR_CORNER_DECKS))
    odds += sum(
        c.opinion.is_index * math.log((right + left) / 2 / left)
        for c, (right, left) in fits.items()
    )
    # One index plainly on the right settles it, however many plain left ones there are.
    four_corners = max([0.5 + math.tanh(odds / 2) / 2, *(c.on_right**8 for c in corners)])
    return {c: four_corners * right / (right + left) for c, (right, left) in fits.items()}


def _same_way(one: Corner, other: Corner) -> bool:
    return (one.pose.axis / other.pose.axis).real > 0


def _room(corners: Sequence[Corner], on_right: Mapping[Corner, float]) -> float:
    """The log chance that each has a corner to itself: one left and one right at each end."""
    log_chance = 0.0
    for upright in (True, False):
        end = [on_right[c] for c in corners if _same_way(corners[0], c) == upright]
        if len(end) > 2:
            return -math.inf
        if len(end) == 2:
            log_chance += math.log(end[0] * (1 - end[1]) + end[1] * (1 - end[0]) + WRONG_SIDE)
    return log_chance


def _same_card(one: Corner, other: Corner) -> float:
    length = (one.pose.length + other.pose.length) / 2
    twist = cmath.log(one.pose.axis / other.pose.axis * (1 if _same_way(one, other) else -1))
    apart = abs(one.pose.centre - other.pose.centre) / length
    skewed = max(abs(twist.real), abs(twist.imag)) > SKEW_MAX
    if one.style is not other.style or skewed or not APART_MIN[one.style] < apart < 20:
        return -math.inf

    # The centres' disagreement follows Student's t, as the locator is now and then far out.
    variance = (one.centre_error**2 + other.centre_error**2) / length**2 / 2 + 0.01
    miss = abs(one.card_centre - other.card_centre) / length
    place = math.log(CARD_AREA[one.style] / (math.tau * variance))
    place -= 3 * math.log1p(miss**2 / (4 * variance))
    return place + _same_face(one, other) - 2 * math.log1p((abs(twist) / 0.35) ** 2)


def _same_face(one: Corner, other: Corner) -> float:
    """A misreading usually gets either the rank or the suit right, so they are weighed apart."""
    ranks = len(RANKS) * (_agreement(one.opinion.ranks, other.opinion.ranks) + MISREAD)
    suits = len(SUITS) * (_agreement(one.opinion.suits, other.opinion.suits) + MISREAD)
    return math.log(ranks * suits)


def _agreement(one: Floats, other: Floats) -> float:
    """The chance that they show the same. A smudge that one cannot make out may be anything."""
    return float(one @ other + (one[-1] + other[-1] - 2 * one[-1] * other[-1]) / len(one))


def _frame_one_card(first: list[Corner], second: list[Corner]) -> bool:
    """Whether they are the four corners of a card, parted because another lies across it."""
    corners = first + second
    if not (first and second and len(corners) == 4 and any(c.on_right > 0.9 for c in corners)):
        return False
    if fmean(_same_face(*both) for both in product(first, second)) < 0:
        return False
    for top_left, bottom_left, top_right, bottom_right in permutations(corners):
        sides = (top_left, bottom_left), (top_right, bottom_right)
        left, right = (bottom.pose.centre - top.pose.centre for top, bottom in sides)
        width = abs(top_right.pose.centre - top_left.pose.centre)
        if (
            all(_faces(top, bottom) and _faces(bottom, top) for top, bottom in sides)
            and abs(left - right) < 0.3 * abs(left)
            and 0.45 * abs(left) < width < 1.5 * abs(left)
        ):
            return True
    return False


def _faces(one: Corner, other: Corner) -> bool:
    """Whether `other` lies straight down the card's edge from `one`."""
    return abs(cmath.phase((other.pose.centre - one.pose.centre) / one.pose.axis)) < 0.3
