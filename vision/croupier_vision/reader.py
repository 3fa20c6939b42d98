"""Reads the face-up cards in a picture."""

import math
from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_vision.classifier import Classifier, Corner
from croupier_vision.crops import Pixels
from croupier_vision.detector import Detector
from croupier_vision.network import MODEL
from croupier_vision.pairing import centre, pair, vote

SURE = 0.95


@dataclass(frozen=True)
class Reading:
    """One physical card."""

    card: Card
    confidence: float
    centre: tuple[float, float]  # of the card, in pixels; it decides the card's zone
    index_px: float  # length of the corner index, from the top of the rank to the foot of the suit


class CardReader:
    """Finds corner indices, reads them and pairs them into cards. For one thread at a time."""

    def __init__(self, threads: int | None = None) -> None:
        """`threads` limits OpenCV in the whole process; by default it uses every core."""
        if threads is not None:
            cv2.setNumThreads(threads)
        self._detector = Detector(MODEL)
        self._classifier = Classifier(MODEL)

    def read(self, image_bgr: Pixels, index_px: tuple[float, float] | None = None) -> list[Reading]:
        """One reading per physical card it is sure of, from left to right.

        `index_px` is the shortest and longest index to expect, and limits the scales searched.
        """
        if image_bgr.dtype != np.uint8 or image_bgr.shape[2:] != (3,):
            raise ValueError("The image must be 8-bit BGR, as load_image and OpenCV give it.")
        if index_px is not None and not 0 < index_px[0] <= index_px[1] < math.inf:
            raise ValueError(f"index_px must be two lengths, the shorter first, not {index_px}.")
        if image_bgr.size == 0:
            return []
        image = np.ascontiguousarray(image_bgr)
        poses = [candidate.pose for candidate in self._detector.find(image, index_px)]
        readings = [_reading(card) for card in pair(self._classifier.read(image, poses))]
        sure = [reading for reading in readings if reading.confidence >= SURE]
        return sorted(sure, key=lambda reading: reading.centre)


def _reading(corners: list[Corner]) -> Reading:
    card, confidence = vote(corners)
    middle = centre(corners)
    length = fmean(corner.pose.length for corner in corners)
    return Reading(card, confidence, (middle.real, middle.imag), length)
