"""A picture of the bare felt, by which its print is wiped from a frame before that is read."""

import cv2
import numpy as np

from croupier_vision.shake import NO_SHAKE, Edges, Shake
from croupier_vision.thumbnails import Image, fine_thumbnail, gain, grey, halved, in_pixels

# Lengths are in pixels of a thumbnail.
WINDOW = (7, 7)  # Print is recognised in patches of this size.
STROKE = np.ones((7, 7), np.uint8)  # Ink is whatever is darker than its surroundings, and narrower.
INK_LEVELS = 12
PRINT_LEVELS = 6  # the least deviation in a patch that has any print
ALIKE = 0.9  # correlation

# Shares of the bare felt's edges that are where they should be.
IN_PLACE = 0.5
LOST = 0.25  # Cards, chips and arms may hide the rest.
EDGES_MIN = 100  # With fewer, the felt is too plain to be lost.
MATCHES_MIN = 8

FELT_LEVELS = 20  # how far from the felt's colour a pixel of felt may be, whatever its shade
SHADES = (0.55, 1.5)
CHANGE_LEVELS = 20
BARED_SHARE = 0.3  # of a changed patch, that must have turned to felt
PATCH_PX = 60  # A smaller area counts for nothing.
# A pale felt's weakest colour is above this level, and this share of its strongest.
PALE_LEVEL, PALE_SHARE = 80, 0.7


class View:
    """One frame, small, in the forms in which it is compared with the bare felt."""

    def __init__(self, frame: Image) -> None:
        self.colour = fine_thumbnail(frame)
        self.small = halved(grey(self.colour)).astype(np.float32)


class FeltPicture:
    """Follows the felt through shakes, knocks, zooms and changes of size and light."""

    def __init__(self, picture: Image) -> None:
        self.picture = picture  # a fine thumbnail in colour, replaced but never written to
        self.lost = False  # whether the latest view is of something else
        self._shake: Shake = NO_SHAKE
        self._place(np.eye(3), picture.shape)

    def follow(self, view: View) -> None:
        """Finds the felt in the view. Call it before either of the methods below."""
        if view.colour.shape != self._placed.shape:
            rows, columns = np.divide(view.colour.shape[:2], self._placed.shape[:2])
            self._place(np.diag([columns, rows, 1]) @ self._placement, view.colour.shape)
        shake = self._shake_of(view)
        found = _placement(self.picture, view.colour) if shake.in_place < IN_PLACE else None
        if found is not None:
            before = self._placement
            self._place(found, view.colour.shape)
            if (after := self._shake_of(view)).in_place > shake.in_place:
                shake = after
            else:
                self._place(before, view.colour.shape)
        self._shake, self.lost = shake, shake.in_place < LOST and self._edges.count >= EDGES_MIN

    def wipe(self, frame: Image, view: View) -> Image:
        """The frame with the felt's own ink painted out, in the colour of what surrounds it."""
        bare = self._shake.redo(self._grey)
        inked = cv2.morphologyEx(bare, cv2.MORPH_BLACKHAT, STROKE) > INK_LEVELS
        alike = _alike(bare.astype(np.float32), view.small).astype(np.uint8)
        # A lone patch may be a real card's pip that happens to lie on a printed one.
        showing = cv2.dilate(cv2.erode(alike, np.ones((3, 3), np.uint8)), STROKE)
        paper = cv2.morphologyEx(halved(view.colour), cv2.MORPH_CLOSE, STROKE)
        paper, mask = (
            cv2.resize(each, frame.shape[1::-1], interpolation=cv2.INTER_NEAREST)
            for each in (paper, np.where(inked, showing, 0))
        )
        return cv2.copyTo(paper, mask, frame.copy())

    def uncover(self, view: View, settled: Image) -> bool:
        """Takes in what an arm or a card hid when the picture was made. Says if there was any.

        Whatever arrives on a table hides felt, and only what leaves lays it bare. So no card is
        learned by being dealt or exposed. `settled` marks the tiles that are at rest.
        """
        before, after = halved(self._placed), halved(view.colour)
        known = cv2.warpPerspective(
            np.ones(self.picture.shape[:2], np.uint8), self._placement, self._grey.shape[::-1]
        )
        usable = cv2.erode(halved(known), STROKE) & in_pixels(settled)
        lit = cv2.convertScaleAbs(after, alpha=gain(view.small, halved(self._grey)))
        changed = usable & (np.maximum.reduce(cv2.split(cv2.absdiff(before, lit))) > CHANGE_LEVELS)
        if changed.mean() > 0.5:  # another scene
            return False
        # Opening drops the thin lines that a shake leaves along the print.
        changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        if not changed.any():
            return False
        bared = _bared(before, after, cv2.morphologyEx(changed, cv2.MORPH_CLOSE, STROKE))
        if not bared.any():
            return False
        self._take(view, cv2.dilate(bared.astype(np.uint8), STROKE))
        return True

    def _take(self, view: View, where: Image) -> None:
        size, back = self.picture.shape[1::-1], np.linalg.inv(self._placement)
        lit = cv2.convertScaleAbs(view.colour, alpha=gain(view.small, halved(self._grey)))
        mask = cv2.warpPerspective(where.repeat(2, 0).repeat(2, 1), back, size)
        self.picture = cv2.copyTo(cv2.warpPerspective(lit, back, size), mask, self.picture.copy())
        self._place(self._placement, view.colour.shape)

    def _place(self, placement: Image, shape: tuple[int, ...]) -> None:
        self._placement = placement
        self._placed = cv2.warpPerspective(
            self.picture, placement, shape[1::-1], None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )
        self._grey = grey(self._placed)
        self._edges = Edges(halved(self._grey).astype(np.float32))

    def _shake_of(self, view: View) -> Shake:
        lit = view.small * np.float32(gain(view.small, halved(self._grey)))
        return self._edges.shake_of(lit) or Shake(NO_SHAKE.terms, in_place=0)


def _alike(bare: Image, seen: Image) -> Image:
    """The centres of the patches that have print, and show it. Shadow and glare do not matter."""
    bare_mean, seen_mean = cv2.blur(bare, WINDOW), cv2.blur(seen, WINDOW)
    bare_variance = cv2.blur(bare * bare, WINDOW) - bare_mean**2
    seen_variance = cv2.blur(seen * seen, WINDOW) - seen_mean**2
    covariance = cv2.blur(bare * seen, WINDOW) - bare_mean * seen_mean
    alike: Image = (covariance > 1) & (covariance**2 > ALIKE**2 * bare_variance * seen_variance)
    return alike & (bare_variance > PRINT_LEVELS**2)


def _bared(before: Image, after: Image, changed: Image) -> Image:
    """The changed patches that something has left, and in which nothing has arrived."""
    _, patches = cv2.connectedComponents(changed)

    def count(pixels: Image) -> Image:
        return np.bincount(patches.ravel(), pixels.ravel())

    felt = _felt_colour(after)
    was_felt, is_felt = _is_felt(before, _felt_colour(before)), _is_felt(after, felt)
    area = count(changed)
    if _is_pale(felt):  # A card's paper passes for felt, so only its ink gives it away.
        bared = (area >= PATCH_PX) & (count(~is_felt) == 0)
    else:
        shown, hidden = count(is_felt & ~was_felt), count(was_felt & ~is_felt)
        bared = (shown - hidden >= np.maximum(BARED_SHARE * area, PATCH_PX)) & (hidden < PATCH_PX)
    bared[0] = False
    in_bared_patch: Image = bared[patches]
    return in_bared_patch


def _felt_colour(picture: Image) -> Image:
    """It is the commonest."""
    return np.asarray(np.median(picture[::5, ::5].reshape(-1, 3), axis=0), np.float32)


def _is_pale(felt: Image) -> bool:
    return bool(felt.min() > max(PALE_LEVEL, PALE_SHARE * felt.max()))


def _is_felt(picture: Image, felt: Image) -> Image:
    """Which pixels have the felt's colour, in any shade."""
    pixels = picture.astype(np.float32)
    along = pixels @ (felt / max(float(felt @ felt), 1))
    shade = np.clip(along, *SHADES)
    # The square of the distance from a pixel to the nearest shade.
    apart = (pixels * pixels) @ np.ones(3, np.float32) + (felt @ felt) * shade * (shade - 2 * along)
    is_felt: Image = apart < FELT_LEVELS**2
    return is_felt


def _placement(picture: Image, view: Image) -> Image | None:
    """The perspective that lays the picture over the view, by the features that they share."""
    sift = cv2.SIFT.create(600)
    (old, old_looks), (new, new_looks) = (
        sift.detectAndCompute(halved(grey(each)), None) for each in (picture, view)
    )
    if min(len(old), len(new)) < MATCHES_MIN:
        return None
    pairs = cv2.BFMatcher().knnMatch(old_looks, new_looks, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) < MATCHES_MIN:
        return None
    sources = 2 * np.array([old[match.queryIdx].pt for match in matches])
    targets = 2 * np.array([new[match.trainIdx].pt for match in matches])
    placement: Image | None
    placement, agreeing = cv2.findHomography(sources, targets, cv2.USAC_MAGSAC, 2)
    return placement if placement is not None and agreeing.sum() >= MATCHES_MIN else None
