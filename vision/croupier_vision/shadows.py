"""Tells cards that are printed on the felt from real ones, where the picture allows it.

A real card stands a little off the cloth, and leaves a thin dark line along the edge that faces
away from the lamp. Flat light hides that, so the other cards must first show which edge it is.
"""

import math
from collections.abc import Sequence
from statistics import fmean

import cv2
import numpy as np

from croupier_vision.classifier import Corner
from croupier_vision.crops import Pixels
from croupier_vision.pairing import centre

Indices = list[Corner]  # of one card

SMALL = 0.7  # of the other cards' size
REACH_PX = 70  # Larger cards are shrunk to this, from centre to index.
SHADOW_PX, CLOTH_PX = np.arange(0, 4), np.arange(5, 9)  # outwards from the paper
SHADOW_LEVEL = 0.6  # of the cloth's brightness
CLOTH_LEVEL_MIN = 35  # On a darker cloth, no shadow would show.
DIRECTIONS = 12
EDGE_PX_MIN = 15
NO_SHADOW, PLAIN_SHADOW = 0.1, 0.5  # shares of an edge


def without_print(image: Pixels, cards: Sequence[Indices]) -> list[Indices]:
    """Only a card that is small, or shows one index as in a fan, comes under suspicion."""
    usual = max((_reach(card) for card in cards if len(card) > 1), default=0)
    sound = [card for card in cards if len(card) > 1 and _reach(card) >= SMALL * usual]
    if len(sound) in (0, len(cards)):
        return list(cards)
    edge, shadowed = np.sum([_edges(image, card) for card in sound], axis=0)
    lee = (edge >= EDGE_PX_MIN) & (shadowed >= PLAIN_SHADOW * edge)

    def is_print(card: Indices) -> bool:
        edge, shadowed = _edges(image, card)[:, lee].sum(axis=1)
        return bool(edge >= EDGE_PX_MIN and shadowed < NO_SHADOW * edge)

    return [card for card in cards if card in sound or not (lee.any() and is_print(card))]


def _reach(card: Indices) -> float:
    return fmean(abs(corner.pose.centre - centre(card)) for corner in card)


def _edges(image: Pixels, card: Indices) -> Pixels:
    """For each direction, how much edge faces it over plain cloth, and how much is shadowed."""
    pose, middle = card[0].pose, centre(card)
    reach = max(_reach(card), 2 * pose.length)
    left, top = (max(0, round(part - 1.5 * reach)) for part in (middle.real, middle.imag))
    scale = min(1, REACH_PX / reach)
    area = cv2.warpAffine(
        image,
        scale * np.array([[1.0, 0, -left], [0, 1, -top]]),
        (round(3 * reach * scale),) * 2,
        borderMode=cv2.BORDER_CONSTANT,
    )
    paper = _paper(area, (pose.centre - complex(left, top)) * scale, pose.length * scale)
    light = np.pad(area.max(axis=2), CLOTH_PX[-1] + 1).astype(np.float32)

    outlines, _ = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    counts = np.zeros((2, DIRECTIONS))
    for outline in outlines:
        points = outline[:, 0] @ np.array([1, 1j]) + (CLOTH_PX[-1] + 1) * (1 + 1j)
        along = np.roll(points, -4) - np.roll(points, 4)
        outwards = 1j * along / (np.abs(along) + 1e-6)
        inside, near, cloth = (
            light[np.round(spots.imag).astype(int), np.round(spots.real).astype(int)]
            for steps in ([-2], SHADOW_PX, CLOTH_PX)
            for spots in [points + np.outer(steps, outwards)]
        )
        level = cloth.mean(axis=0)
        plain = (np.abs(along) > 7) & (np.ptp(cloth, axis=0) < 0.3 * level)
        plain &= (level > CLOTH_LEVEL_MIN) & (level < 0.7 * inside[0])
        dark = near.min(axis=0) < SHADOW_LEVEL * level
        direction = np.round(np.angle(outwards) / math.tau * DIRECTIONS).astype(int) % DIRECTIONS
        counts += [
            np.bincount(direction[each], minlength=DIRECTIONS) for each in (plain, plain & dark)
        ]
    # Neighbouring directions share a light.
    return np.asarray(counts + np.roll(counts, 1, axis=1) + np.roll(counts, -1, axis=1))


def _paper(area: Pixels, index: complex, length: float) -> Pixels:
    """A mask of the white that an index is printed on, and of all that joins it."""
    rows, columns = np.indices(area.shape[:2])
    near = np.abs(columns + 1j * rows - index) < 0.35 * length
    whiteness = area.min(axis=2)
    white = whiteness > 0.7 * whiteness[near].max(initial=0)
    _, patches = cv2.connectedComponents(white.astype(np.uint8))
    return np.isin(patches, patches[near & white]).astype(np.uint8)
