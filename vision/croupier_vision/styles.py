"""The two styles of card face, and what the network that reads each of them answers."""

from enum import Enum

from croupier_core.cards import RANKS, SUITS
from croupier_vision.crops import INDEX_VIEW, STUDIO_VIEW, View


class Style(Enum):
    CLASSIC = "classic"  # a rank above a pip, in two or four corners
    STUDIO = "studio"  # a huge rank beside a pip, and a barcode

    @property
    def view(self) -> View:
        return STUDIO_VIEW if self is Style.STUDIO else INDEX_VIEW

    def unit_px(self, index_px: float) -> float:
        """The unit of distances on the felt: a classic index, on a card of this one's size."""
        return index_px * 0.42 if self is Style.STUDIO else index_px


# What is printed, and the rank that it stands for: English (T is "10"), French and German.
RANK_OF = {rank: rank for rank in RANKS} | {"1": "A", "V": "J", "D": "Q", "R": "K", "B": "J"}
GLYPHS = "".join(RANK_OF)

# The outputs. The glyphs and the suits each end with one more class, for "none of these".
GLYPH = slice(0, len(GLYPHS) + 1)
SUIT = slice(GLYPH.stop, GLYPH.stop + len(SUITS) + 1)  # by its shape
IS_RED, IS_INDEX = SUIT.stop, SUIT.stop + 1
CORRECTION = slice(IS_INDEX + 1, IS_INDEX + 7)  # a shift, a twist and a skew
FEATURES = slice(CORRECTION.stop, None)  # the last convolution's, which a house deck is told by
