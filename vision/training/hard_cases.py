"""Odd ranks, and near misses that are no rank: between them they show where a rank ends."""

import re
from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np
from PIL import ImageFont

from croupier_vision.crops import Floats, Pixels
from croupier_vision.styles import GLYPHS
from training.art import Art, font_files, lettered, trimmed
from training.chance import Dice
from training.designs import Marks
from training.glyphs import inked, pen_strokes, penned, rank_glyph

FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "FreeSans", "FreeSerif", "FreeSerifBold")
# Unicode blocks. Chinese, Japanese and Korean are kept out for testing. So is Greek, but some of
# these letters look just like its own.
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


# The tails that card makers give a Q, in the pen's notation.
LOOP = "1.5,5 ~1.5,0 ~8.5,0 ~8.5,9.6 ~1.5,9.6 1.5,5"
TAILS = (
    "-0.5,7.2 ~4,6 ~6,10 10.5,10",
    "-0.5,7.6 ~5,7.2 ~8,9.6 10.5,9.8",
    "-0.5,7.8 ~3,6.8 ~6,8 ~8,10.2 11,9.8",
    "0,7.5 ~6,7.5 ~8.5,9 10.5,9",
    "4.5,6 10,10.5",
    "3.5,9 ~5,11.2 ~9,11.2 10.5,10",
)


class HardCases:
    def __init__(self, art: Art) -> None:
        self.art, dice = art, Dice(0)
        ranks = [rank_glyph(art, dice, glyph) for glyph in GLYPHS * 150]
        ranks += self._more_ranks(dice)
        self._ranks = np.array([_outline(mask) for mask in ranks])
        letters = "".join(chr(code) for block in BLOCKS.values() for code in range(*block))
        self._letters = [
            mask
            for path in font_files()
            if path.stem in FONTS
            for mask in lettered(ImageFont.truetype(path, 88), letters, letters).values()
        ]

    def harder(self, dice: Dice, marks: Marks) -> Marks:
        if marks.label.suit == "C" and dice.chance(0.35):
            marks = replace(marks, pip=_run_together(dice, marks.pip))
        if dice.chance(0.25):
            return self._as_near_miss(dice, marks)
        if marks.label.glyph and dice.chance(0.55):
            return replace(marks, glyph=_odd_rank(dice, marks.label.glyph))
        return marks

    def _more_ranks(self, dice: Dice) -> list[Pixels]:
        return [_odd_rank(dice, glyph) for glyph in GLYPHS * 30]

    def _as_near_miss(self, dice: Dice, marks: Marks) -> Marks:
        return replace(marks, glyph=self._near_miss(dice), label=replace(marks.label, glyph=None))

    def _near_miss(self, dice: Dice) -> Pixels:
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
            cv2.resize(rank_glyph(self.art, dice, dice.choice(GLYPHS)), (48, 64)) for _ in range(2)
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


def _odd_rank(dice: Dice, glyph: str) -> Pixels:
    """Penned with every point a little out of place."""
    tailed = glyph == "Q" and dice.chance(0.75)
    strokes = f"{LOOP};{dice.choice(TAILS)}" if tailed else pen_strokes(dice, glyph)
    # Equal numbers move alike, so that stems stay upright and loops stay closed.
    moves: dict[str, float] = defaultdict(lambda: dice.gauss(0, 0.22))
    strokes = re.sub(r"-?[\d.]+", lambda n: f"{float(n[0]) + moves[n[0]]:.3f}", strokes)
    return penned(dice, strokes, wide=glyph in "TAKV", boldness=1, squarest=9)


def _run_together(dice: Dice, club: Pixels) -> Pixels:
    """The notches between the leaves are filled, and only the round tip is unlike a spade's."""
    club = np.pad(cv2.resize(club, (60, 64)), 30)
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (dice.randint(13, 41),) * 2)
    club[:72] = cv2.morphologyEx(club, cv2.MORPH_CLOSE, brush)[:72]
    return trimmed(club)


def _outline(mask: Pixels) -> Floats:
    """Coarse enough that a change of weight or of serifs hardly shows."""
    small = cv2.resize(mask, (16, 20), interpolation=cv2.INTER_AREA).astype(np.float32)
    levels = cv2.GaussianBlur(np.pad(small, 1), (0, 0), 0.9).ravel()
    levels -= levels.mean()
    return np.asarray(levels / (np.linalg.norm(levels) + 1e-6))
