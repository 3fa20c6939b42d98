"""Glyphs that come close to a rank without being one, which teach the model where a rank ends."""

import cv2
import numpy as np
from PIL import ImageFont

from croupier_vision.crops import Floats, Pixels
from croupier_vision.styles import GLYPHS
from training.art import Art, font_files, lettered, trimmed
from training.chance import Dice
from training.glyphs import inked, rank_glyph

FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "FreeSans", "FreeSerif", "FreeSerifBold")
# Unicode blocks. Greek, Coptic, Chinese, Japanese and Korean are kept out for testing.
BLOCKS = {
    "Cyrillic": (0x400, 0x4C0),
    "Armenian": (0x531, 0x587),
    "Bengali": (0x985, 0x9BA),
    "Tamil": (0xB85, 0xBBA),
    "Malayalam": (0xD05, 0xD3A),
    "Lao": (0xE81, 0xEAF),
    "Georgian": (0x10A0, 0x10F7),
    "Ethiopic": (0x1200, 0x1280),
    "Cherokee": (0x13A0, 0x13F5),
    "Runic": (0x16A0, 0x16EB),
    "Operators": (0x2212, 0x22C0),
    "Tifinagh": (0x2D30, 0x2D66),
}
TOO_ALIKE = 0.76  # correlation with any true rank


class NearMisses:
    def __init__(self, art: Art) -> None:
        self._art, dice = art, Dice(0)
        self._ranks = np.array([_outline(rank_glyph(art, dice, glyph)) for glyph in GLYPHS * 150])
        letters = "".join(chr(code) for block in BLOCKS.values() for code in range(*block))
        self._letters = [
            mask
            for path in font_files()
            if path.stem in FONTS
            for mask in lettered(ImageFont.truetype(path, 88), letters, letters).values()
        ]

    def glyph(self, dice: Dice) -> Pixels:
        while True:
            mask = dice.choice(self._letters) if dice.chance(0.55) else self._mutant(dice)
            if mask.size and (self._ranks @ _outline(mask)).max() < TOO_ALIKE:
                # A flat sign is not stretched to a rank's height.
                spare = max(0, round(mask.shape[1] * dice.uniform(0.7, 1.1)) - len(mask)) // 2
                flat = spare > len(mask) / 4
                return np.pad(mask, ((spare, spare), (0, 0))) if flat else inked(dice, mask, 1)

    def _mutant(self, dice: Dice) -> Pixels:
        """Parts of two ranks, or one that is folded or turned over."""
        one, other = (
            cv2.resize(rank_glyph(self._art, dice, dice.choice(GLYPHS)), (48, 64)) for _ in range(2)
        )
        row = dice.randint(20, 48)
        mutants = (
            np.vstack([one[:row], other[row:]]),
            np.hstack([one[:, :24], other[:, 24:]]),
            np.hstack([one[:, :24], one[:, 23::-1]]),
            np.hstack([one[:, :23:-1], one[:, 24:]]),
            np.vstack([one[:32], one[31::-1]]),
            one[::-1],
            np.full((dice.randint(5, 9), 48), 255, np.uint8),
        )
        return trimmed(dice.choices(mutants, (5, 2, 2, 2, 1, 2, 0.3))[0])


def _outline(mask: Pixels) -> Floats:
    """Coarse enough that a change of weight or of serifs hardly shows."""
    small = cv2.resize(mask, (16, 20), interpolation=cv2.INTER_AREA).astype(np.float32)
    levels = cv2.GaussianBlur(np.pad(small, 1), (0, 0), 0.9).ravel()
    levels -= levels.mean()
    return np.asarray(levels / (np.linalg.norm(levels) + 1e-6))
