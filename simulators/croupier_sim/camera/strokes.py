"""The simulator's own lettering, as the paths of a pen. No font that trains the model has it."""

from functools import cache

import cv2
import numpy as np

from croupier_sim.camera.paint import Image
from croupier_sim.common.decks import Pen

# Points are x,y in a box 100 each way. Bars part the strokes, and ~ curves one through its points.
_OVAL = "~ 50,0 85,14 100,50 85,86 50,100 15,86 0,50 15,14 50,0"
_B = "14,0 14,100 | ~ 14,0 56,0 88,11 88,36 56,47 14,47 | ~ 14,47 60,47 96,60 96,87 60,100 14,100"
_K = "16,0 16,100 | 82,0 16,60 | 42,40 86,100"
PATHS = {
    "0": _OVAL,
    "1": "20,20 54,0 54,100",
    "2": "~ 4,24 20,5 52,0 86,9 94,32 66,57 24,78 2,100 | 2,100 100,100",
    "3": "8,0 92,0 42,40 | ~ 42,40 80,46 100,70 82,94 48,100 16,95 0,80",
    "4": "74,100 74,0 0,70 100,70",
    "5": "90,0 16,0 8,46 | ~ 8,46 48,36 86,45 100,69 82,94 46,100 16,95 0,82",
    "6": "~ 88,9 54,0 16,14 0,54 12,89 50,100 86,92 100,69 86,46 52,39 18,47 1,66",
    "7": "0,0 100,0 | ~ 100,0 58,48 36,100",
    "8": "~ 50,0 82,7 92,23 80,40 50,46 20,40 8,23 18,7 50,0"
    " | ~ 50,46 86,54 100,73 86,93 50,100 14,93 0,73 14,54 50,46",
    "9": "~ 12,91 46,100 84,86 100,46 88,11 50,0 14,8 0,31 14,54 48,61 82,53 99,34",
    "A": "12,100 50,0 88,100 | 26,68 74,68",
    "B": _B,
    "D": "14,0 14,100 | ~ 14,0 50,0 88,16 100,50 88,84 50,100 14,100",
    "H": "16,0 16,100 | 84,0 84,100 | 16,49 84,49",
    "J": "76,0 76,68 | ~ 76,68 68,92 40,100 12,92 4,70",
    "K": _K,
    "Q": "~ 48,0 82,12 96,45 82,78 48,90 14,78 0,45 14,12 48,0 | ~ 42,64 62,78 78,96 100,100",
    "R": "14,0 14,100 | ~ 14,0 54,0 86,12 86,40 54,52 14,52 | 50,52 88,100",
    "V": "12,0 50,100 88,0",
    "\N{CYRILLIC CAPITAL LETTER TE}": "0,0 100,0 | 50,0 50,100",
    "\N{CYRILLIC CAPITAL LETTER VE}": _B,
    "\N{CYRILLIC CAPITAL LETTER KA}": _K,
    "Д": "30,0 82,0 82,82 | ~ 30,0 28,46 12,82 | 0,100 0,82 100,82 100,100",
    "Δ": "0,100 50,0 100,100 0,100",
    "Θ": _OVAL + " | 34,50 66,50",
    "Σ": "96,0 2,0 56,49 0,100 100,100",
    "Ω": "0,100 32,100 | 68,100 100,100 | ~ 32,100 26,78 2,46 14,12 50,0 86,12 98,46 74,78 68,100",
    "一": "0,52 100,48",
    "二": "16,20 84,18 | 0,86 100,84",
    "三": "10,6 90,4 | 20,50 80,48 | 0,98 100,96",
    "四": "2,96 2,8 98,8 98,96 | 2,86 98,86 | ~ 38,8 36,40 20,62 | ~ 62,8 62,46 68,58 84,58",
    "五": "10,2 90,2 | 46,2 30,98 | 14,46 76,46 72,98 | 0,98 100,98",
    "六": "44,0 54,16 | 0,32 100,32 | ~ 36,54 24,78 6,100 | ~ 64,54 80,76 94,100",
    "七": "0,48 100,32 | ~ 38,0 38,60 40,92 58,100 88,98 96,76",
    "八": "~ 36,8 28,58 0,100 | ~ 62,2 72,56 100,100",
    "九": "~ 38,0 32,58 0,100 | 4,30 68,30 | ~ 68,30 67,76 72,98 94,98 100,78",
    "十": "0,44 100,44 | 50,0 50,100",
    "兵": "78,0 22,10 22,68 | 22,34 90,34 | 66,34 66,68 | 0,68 100,68"
    " | 36,82 10,100 | 64,82 90,100",
    "后": "88,0 18,10 | ~ 18,10 16,60 0,100 | 18,34 100,34 | 40,100 40,60 90,60 90,100"
    " | 40,94 90,94",
    "王": "8,2 92,2 | 14,48 86,48 | 0,98 100,98 | 50,2 50,98",
}
_B_SERIFS = "-8,0 14,0 | -8,100 14,100"
_K_SERIFS = "0,0 30,0 | 70,0 98,0 | 0,100 30,100 | 74,100 100,100"
SERIFS = {
    "1": "18,100 90,100",
    "2": "100,100 100,84",
    "3": "8,0 8,14",
    "4": "52,100 96,100",
    "7": "0,0 0,16",
    "A": "-2,100 26,100 | 74,100 102,100",
    "B": _B_SERIFS,
    "D": _B_SERIFS,
    "H": "2,0 30,0 | 70,0 98,0 | 2,100 30,100 | 70,100 98,100",
    "J": "46,0 104,0",
    "K": _K_SERIFS,
    "R": "-8,0 14,0 | -8,100 32,100 | 84,100 104,100",
    "V": "-2,0 26,0 | 74,0 102,0",
    "\N{CYRILLIC CAPITAL LETTER TE}": "0,0 0,20 | 100,0 100,20 | 26,100 74,100",
    "\N{CYRILLIC CAPITAL LETTER VE}": _B_SERIFS,
    "\N{CYRILLIC CAPITAL LETTER KA}": _K_SERIFS,
    "Д": "16,0 98,0",
}
_NIB = 48  # pixels across, on the sheet that is shrunk to make the mask


@cache
def written(text: str, size: tuple[int, int], pen: Pen) -> Image:
    """A mask of this width and height with one character in it, or a 10."""
    width, height = size
    if text == "10":
        nought = round(0.58 * width)
        one = _drawn("50,0 50,100", (round(0.3 * width), height), pen)
        space = np.zeros((height, width - nought - one.shape[1]), np.uint8)
        return np.hstack([one, space, _drawn(PATHS["0"], (nought, height), pen)])
    serifs = f" | {SERIFS[text]}" if pen.serifs and text in SERIFS else ""
    return _drawn(PATHS[text] + serifs, size, pen)


def _drawn(path: str, size: tuple[int, int], pen: Pen) -> Image:
    """A round nib on a stretched sheet becomes an oval one when the sheet is shrunk."""
    strokes = [_points(stroke) for stroke in path.split("|")]
    every = np.vstack([*strokes, (0, 0), (100, 100)])
    low, high = every.min(axis=0), every.max(axis=0)
    extent = np.round(_NIB * np.divide(size, size[1]) / (pen.upright, pen.level)).astype(int)
    sheet = np.zeros(extent[::-1], np.uint8)
    lines = [_NIB / 2 + (each - low) / (high - low) * (extent - _NIB) for each in strokes]
    cv2.polylines(sheet, [np.round(line).astype(np.int32) for line in lines], False, 255, _NIB)
    return cv2.resize(sheet, size, interpolation=cv2.INTER_AREA)


def _points(stroke: str) -> Image:
    points = np.array([point.split(",") for point in stroke.replace("~", "").split()], float)
    if "~" not in stroke:
        return points
    # The four-point scheme puts a new point between each two, on a smooth curve through them all.
    closed = (points[0] == points[-1]).all()
    for _ in range(3):
        ends = points[[-2, 1]] if closed else 2 * points[[0, -1]] - points[[1, -2]]
        wide = np.vstack([ends[0], points, ends[1]])
        between = (9 * (wide[1:-2] + wide[2:-1]) - wide[:-3] - wide[3:]) / 16
        points = np.insert(points, range(1, len(points)), between, axis=0)
    return points
