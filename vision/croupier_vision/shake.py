"""Measures how far a shaking camera has displaced one thumbnail from another, and undoes it."""

from dataclasses import dataclass

import cv2
import numpy as np

from croupier_vision.thumbnails import TILE_PX, Image

# Lengths are in pixels of a thumbnail.
SHAKE_MAX = 1.6  # between two frames. Anything more is a movement.
ROWS = 10  # A rolling shutter takes each row at its own moment, so this many sway separately.
SLOPE_MIN = 3  # grey levels a pixel
STIFFNESS = 0.5  # how strongly a row is tied to the next, in edges
# Each round of the fit listens only to the edges that lie about this near to where it put them.
ROUNDS = (1.5, 0.7, 0.3, 0.15)
IN_PLACE = 0.35

_BEND = np.kron(np.eye(2), np.diff(np.eye(ROWS), axis=0))
_PRIOR = 0.01 * np.eye(2 * ROWS + 2)
_PRIOR[:-2, :-2] += STIFFNESS * _BEND.T @ _BEND
_PRIOR[-2:, -2:] += STIFFNESS * np.eye(2)


@dataclass(frozen=True)
class Shake:
    terms: Image  # each row's shift across, then down; then the stretch and the roll
    in_place: float  # the share of the edges that it puts in place

    @property
    def size(self) -> float:
        return float(np.abs(self.terms).max())

    def undo(self, fine: Image) -> Image:
        """The thumbnail that the shaken picture would have given from the reference's place."""
        return _sampled(fine, self.terms)

    def redo(self, fine: Image) -> Image:
        """The thumbnail that the reference would have given with this shake."""
        return _sampled(fine, -self.terms)


NO_SHAKE = Shake(np.zeros(2 * ROWS + 2, np.float32), in_place=1)


class Edges:
    """The sharpest point of each tile of a reference picture, which is all that the fit reads."""

    def __init__(self, reference: Image) -> None:
        smooth = _smooth(reference)
        across = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, scale=1 / 8)
        down = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, scale=1 / 8)
        slopes = cv2.magnitude(across, down)
        y, x = _steepest(slopes)
        self.count = len(x)
        self._x, self._y = x.astype(np.float32), y.astype(np.float32)
        self._levels, self._slopes = smooth[y, x], slopes[y, x]
        self._tiles = y // TILE_PX, x // TILE_PX
        height, width = reference.shape
        rows, side = _row_shares(height)[y], _sides(width)[x, None]
        none = np.zeros((len(x), ROWS + 1), np.float32)
        self._across = np.hstack([rows, none[:, 1:], side, none[:, :1]])
        self._down = np.hstack([none[:, 1:], rows, none[:, :1], side])
        # How far each term moves each edge, at right angles to itself.
        pull = self._across * across[y, x, None] + self._down * down[y, x, None]
        self._pull = pull / self._slopes[:, None]

    def shake_of(self, picture: Image, trust: Image | None = None) -> Shake | None:
        """None if the view has moved by more than a shake. `trust` weighs each tile's edge."""
        if not self.count:
            return NO_SHAKE
        smooth, terms = _smooth(picture), NO_SHAKE.terms
        say = 1 if trust is None else trust[self._tiles] / trust[self._tiles].mean()
        for near in ROUNDS:
            misses = self._misses(smooth, terms)
            weights = say / (1 + (misses / near) ** 2) ** 2
            weighted = self._pull.T * weights.astype(np.float32)
            step = np.linalg.solve(
                weighted @ self._pull + _PRIOR, weighted @ misses + _PRIOR @ terms
            )
            terms = (terms - step).astype(np.float32)
        if np.mean(np.abs(self._pull @ terms) > SHAKE_MAX) > 0.25:
            return None
        in_place = float(np.mean(np.abs(self._misses(smooth, terms)) < IN_PLACE))
        return Shake(np.clip(terms, -SHAKE_MAX, SHAKE_MAX), in_place)

    def _misses(self, smooth: Image, terms: Image) -> Image:
        x, y = self._x + self._across @ terms, self._y + self._down @ terms
        found = cv2.remap(smooth, x[None], y[None], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        misses: Image = (found[0] - self._levels) / self._slopes
        return misses


def _smooth(picture: Image) -> Image:
    return cv2.GaussianBlur(picture, (5, 5), 1.1)


def _steepest(slopes: Image) -> tuple[Image, Image]:
    rows, columns = (side // TILE_PX for side in slopes.shape)
    tiles = slopes.reshape(rows, TILE_PX, columns, TILE_PX).swapaxes(1, 2)
    row, column = np.nonzero(tiles[:, :, 1::2, 1::2].reshape(rows, columns, -1).max(2) > SLOPE_MIN)
    y, x = np.divmod(tiles[row, column].reshape(-1, TILE_PX**2).argmax(axis=1), TILE_PX)
    return TILE_PX * row + y, TILE_PX * column + x


def _row_shares(height: int) -> Image:
    """How much of each swaying row's shift each row of pixels takes."""
    apart = np.linspace(0, ROWS - 1, height)[:, None] - np.arange(ROWS)
    return np.asarray(np.maximum(1 - np.abs(apart), 0), np.float32)


def _sides(width: int) -> Image:
    return np.linspace(-1, 1, width, dtype=np.float32)


def _sampled(fine: Image, terms: Image) -> Image:
    height, width = (side // 2 for side in fine.shape)
    rows, sides = _row_shares(height), _sides(width)
    across, down, (stretch, roll) = np.split(terms, [ROWS, 2 * ROWS])
    x = (rows @ across)[:, None] + (np.arange(width, dtype=np.float32) + stretch * sides)
    y = (rows @ down + np.arange(height, dtype=np.float32))[:, None] + roll * sides
    return cv2.remap(fine, 2 * x, 2 * y, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
