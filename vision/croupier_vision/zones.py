"""Which part of the frame to read, and whose card is whose."""

import math
from collections.abc import Mapping

from croupier_vision.messages import Zone

# A card's far corner is at most this many index lengths from its centre.
CARD_REACH = 3.5
UNCALIBRATED_MARGIN = 0.2  # of the frame's longer side


def zone_at(zones: Mapping[str, Zone], x: float, y: float) -> str | None:
    """The zone holding a point given in shares; where zones overlap, the one centred nearest."""
    distances = {
        name: math.dist((x, y), ((left + right) / 2, (top + bottom) / 2))
        for name, (left, top, right, bottom) in zones.items()
        if left <= x <= right and top <= y <= bottom
    }
    return min(distances, key=distances.__getitem__, default=None)


def reading_box(
    zones: Mapping[str, Zone], width: int, height: int, index_px: tuple[float, float] | None
) -> tuple[int, int, int, int]:
    """One box around all the zones, wide enough to hold any card centred in them.

    Reading each zone by itself would show a card across an edge twice.
    """
    margin = CARD_REACH * index_px[1] if index_px else UNCALIBRATED_MARGIN * max(width, height)
    lefts, tops, rights, bottoms = zip(*zones.values(), strict=True)
    return (
        max(0, math.floor(min(lefts) * width - margin)),
        max(0, math.floor(min(tops) * height - margin)),
        min(width, math.ceil(max(rights) * width + margin)),
        min(height, math.ceil(max(bottoms) * height + margin)),
    )
