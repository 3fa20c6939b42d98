"""Reads the face-up cards in a picture."""

import math
from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_vision.classifier import Classifier, Corner
from croupier_vision.crops import Pixels, Pyramid
from croupier_vision.detector import Detector
from croupier_vision.house import Face, HouseDeck, cutting_view
from croupier_vision.network import MODEL
from croupier_vision.opinion import SURE, is_card, vote, vote_apart
from croupier_vision.pairing import centre, pair
from croupier_vision.shadows import without_print
from croupier_vision.styles import Style

Lengths = tuple[float, float] | None

# A V is a jack in French but a queen in Dutch, so the rest of the deck has to tell.
FRENCH_ONLY = "1DR"
CLEAR = 0.7  # the least chance of being an index, or a card, that is worth a thought


@dataclass(frozen=True)
class Reading:
    """One physical card."""

    card: Card
    confidence: float
    centre: tuple[float, float]  # of the card, in pixels; it decides the card's zone
    index_px: float  # length of the corner index, from the top of the rank to the foot of the suit
    needs_french_deck: bool = False  # it is this card only if the deck is French
    proves_french_deck: bool = False  # it shows that the deck is French
    style: Style = Style.CLASSIC

    @property
    def unit_px(self) -> float:
        return self.style.unit_px(self.index_px)


class CardReader:
    """Finds corner indices, reads them and pairs them into cards. For one thread at a time."""

    def __init__(self, threads: int | None = None, deck: HouseDeck | None = None) -> None:
        """`threads` limits OpenCV in the whole process; by default it uses every core."""
        if threads is not None:
            cv2.setNumThreads(threads)
        self._detector = Detector(MODEL)
        self._classifier = Classifier(MODEL, deck)

    def read(self, image_bgr: Pixels, index_px: Lengths = None) -> list[Reading]:
        """One reading per physical card it is sure of, from left to right.

        `index_px` is the shortest and longest index to expect, and limits the scales searched.
        """
        _, cards = self._cards(image_bgr, index_px)
        return _readings(cards)

    def faces(self, image_bgr: Pixels, index_px: Lengths = None) -> list[Face]:
        """Every face-up card, read or not, from left to right."""
        return _faces(*self._cards(image_bgr, index_px))

    def read_with_faces(self, image_bgr: Pixels) -> tuple[list[Reading], list[Face]]:
        """Both from one search, for every length of index."""
        picture, cards = self._cards(image_bgr, None)
        return _readings(cards), _faces(picture, cards)

    def _cards(self, image_bgr: Pixels, index_px: Lengths) -> tuple[Pyramid, list[list[Corner]]]:
        if image_bgr.dtype != np.uint8 or image_bgr.shape[2:] != (3,):
            raise ValueError("The image must be 8-bit BGR, as load_image and OpenCV give it.")
        if index_px is not None and not 0 < index_px[0] <= index_px[1] < math.inf:
            raise ValueError(f"index_px must be two lengths, the shorter first, not {index_px}.")
        image = np.ascontiguousarray(image_bgr)
        picture = Pyramid(image)
        candidates = self._detector.find(image, index_px) if image.size else []
        candidates = self._detector.look_closer(image, candidates)
        cards = pair(self._classifier.read(picture, candidates))
        cards = [each for each in cards if is_card([c.opinion for c in each]) > CLEAR]
        return picture, without_print(image, cards)


def _readings(cards: list[list[Corner]]) -> list[Reading]:
    sure = [each for each in map(_reading, cards) if each.confidence >= SURE]
    if any(map(_could_be_dutch, cards)) and not any(each.proves_french_deck for each in sure):
        sure = [each for each in sure if not each.needs_french_deck]
    return sorted(sure, key=lambda reading: reading.centre)


def _faces(picture: Pyramid, cards: list[list[Corner]]) -> list[Face]:
    return sorted((_face(picture, each) for each in cards), key=lambda face: face.centre)


def _reading(corners: list[Corner]) -> Reading:
    card, confidence = vote([corner.opinion for corner in corners])
    glyph = _glyph(corners)
    return Reading(
        card,
        confidence,
        *_place(corners),
        needs_french_deck=glyph == "V",
        proves_french_deck=glyph is not None and glyph in FRENCH_ONLY,
        style=corners[0].style,
    )


def _face(picture: Pyramid, corners: list[Corner]) -> Face:
    style = corners[0].style
    ranked = sorted(corners, key=lambda corner: -corner.opinion.is_index)
    clear = [corner for corner in ranked if corner.opinion.is_index > CLEAR]
    cuttings = tuple(picture.crop(corner.pose, cutting_view(style)) for corner in clear)
    votes = vote_apart([corner.opinion for corner in corners])
    rank, suit = (name if chance >= SURE else None for name, chance in votes)
    return Face(*_place(corners), style, cuttings, rank, suit)


def _place(corners: list[Corner]) -> tuple[tuple[float, float], float]:
    middle = centre(corners)
    return (middle.real, middle.imag), fmean(corner.pose.length for corner in corners)


def _glyph(corners: list[Corner]) -> str | None:
    return max(corners, key=lambda corner: corner.opinion.firmness).opinion.glyph


def _could_be_dutch(corners: list[Corner]) -> bool:
    unknown = fmean(corner.opinion.ranks[-1] for corner in corners) > 0.5
    return unknown or _glyph(corners) == "B"
