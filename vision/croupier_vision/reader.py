"""Reads the face-up cards in a picture."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from croupier_core.cards import Card


@dataclass(frozen=True)
class Reading:
    """One physical card."""

    card: Card
    confidence: float
    centre: tuple[float, float]  # of the card, in pixels; it decides the card's zone
    index_px: float  # length of the corner index, from the top of the rank to the foot of the suit


class CardReader:
    def __init__(self, threads: int | None = None) -> None:
        self._threads = threads

    def read(
        self, image_bgr: NDArray[Any], index_px: tuple[float, float] | None = None
    ) -> list[Reading]:
        """One reading per physical card it is sure of; `index_px` limits the scales searched."""
        raise NotImplementedError("The model is not trained yet.")
