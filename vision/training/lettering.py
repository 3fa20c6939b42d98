"""Ranks in many more styles, so that a new typeface is not taken for an unknown script."""

from dataclasses import replace

from croupier_vision.crops import Pixels
from training.chance import Dice
from training.designs import Marks
from training.glyphs import inked, penned
from training.hard_cases import HardCases

# Other skeletons than those of `glyphs.PEN`, in the same notation.
SKELETONS = {
    "A": "1,10 ~1,0 ~9,0 9,10;1,6 9,6|0.5,10 4,0 6,0 9.5,10;2,7 8,7",
    "2": "0,2.5 ~0,0 ~10,0 ~10,4.5 ~0,5.5 0,10 10,10|0.5,2 ~1,0 ~10,0 ~9,4.5 0,10 10,10 10,8",
    "3": "0.5,2.2 0.5,0 9.5,0 3.5,4.2 ~10,3.8 ~10,10 ~0,10 0,8.5|1,0 9,0 4,4 ~10,4 ~10,9.5 1,10"
    "|0.5,2 0.5,0 9.5,0 3,4.6 ~10,3.4 ~10,10 ~2,10 0,9",
    "4": "2.5,0 0,7 10,7;7.4,3.5 7.4,10|0.5,0 0.5,6.5 10,6.5;7.6,0 7.6,10",
    "5": "9,0 2,0 1,4.3 ~10,3.6 ~10,9.6 0,10|9.5,0 1,0 1,4 ~10,4 ~10,10 0,10",
    "6": "6.5,0 ~0,5.5 ~0,10 ~10,10 ~10,4 ~2.5,4 0.8,6",
    "7": "0,0 10,0 3.5,10;3,5 9,5|0,2 0,0 10,0 10,1 4,10",
    "9": "3.5,10 ~10,4.5 ~10,0 ~0,0 ~0,6 ~7.5,6 9.2,4",
    "T": "-1.2,1.8 0.6,0 0.6,10;4,5 ~4,0 ~10,0 ~10,10 ~4,10 4,5"
    "|0,0 0,10;3.5,0.8 4.3,0 9.2,0 10,0.8 10,9.2 9.2,10 4.3,10 3.5,9.2 3.5,0.8",
    "J": "0.5,0 9,0 ~9,10 ~0,10 0,7|2.5,0 9,0 ~9,10 ~0,10 0,7.5|1,0 9,0 ~9,10 ~0.5,10 0,7.5"
    "|1,0 8,0 ~8,10 0,10",
    "K": "1.5,0 1.5,10;9,0 4,5 9,10;1.5,5 4,5",
}


class Lettering(HardCases):
    """Give it art with other fonts."""

    def harder(self, dice: Dice, marks: Marks) -> Marks:
        if dice.chance(0.12):
            return self._as_near_miss(dice, marks)
        if marks.label.glyph in SKELETONS and dice.chance(0.3):
            return replace(marks, glyph=_skeleton(dice, marks.label.glyph))
        if dice.chance(0.2):
            return replace(marks, glyph=inked(dice, marks.glyph, boldness=2))
        return marks

    def _more_ranks(self, dice: Dice) -> list[Pixels]:
        skeletons = [_skeleton(dice, glyph) for glyph in SKELETONS for _ in range(30)]
        return super()._more_ranks(dice) + skeletons


def _skeleton(dice: Dice, glyph: str) -> Pixels:
    strokes, boldness = dice.choice(SKELETONS[glyph].split("|")), dice.choice((1, 1, 2))
    return penned(dice, strokes, wide=glyph in "TAK", boldness=boldness, squarest=9)
