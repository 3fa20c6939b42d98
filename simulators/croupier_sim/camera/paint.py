"""Brushes shared by the cards, the cloth and the nuisances. Colours are blue, green, red."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
Colour = tuple[int, int, int]
Point = tuple[float, float]


def lettering(text: str, height: int, width: int | None = None) -> Image:
    """A mask that the text fills exactly, condensed to `width` if it is wider."""
    mask = np.zeros((200, 110 * len(text) + 40), np.uint8)
    cv2.putText(mask, text, (20, 140), cv2.FONT_HERSHEY_DUPLEX, 4, 255, 8, cv2.LINE_AA)
    x, y, w, h = cv2.boundingRect(mask)
    natural = round(w * height / h)
    size = (min(natural, width or natural), height)
    return cv2.resize(mask[y : y + h, x : x + w], size, interpolation=cv2.INTER_AREA)


def plain(width: int, height: int, colour: Colour) -> Image:
    """As `np.full` gives, in a twentieth of the time."""
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0, width, height), colour, -1)


def fill(image: Image, points: Any, colour: Colour | int) -> None:
    cv2.fillPoly(image, [np.round(points).astype(np.int32)], colour, cv2.LINE_AA)


def rounded_box(image: Image, inset: int, radius: int, colour: Colour | int) -> None:
    height, width = image.shape[:2]
    near, right, bottom = inset + radius, width - 1 - inset - radius, height - 1 - inset - radius
    corners = np.array([(near, near), (right, near), (right, bottom), (near, bottom)])
    fill(image, corners, colour)
    cv2.polylines(image, [corners], True, colour, 2 * radius, cv2.LINE_AA)


def stamp(image: Image, mask: Image, centre: Point, ink: Colour | Image) -> None:
    """Paints a colour, or a picture of the mask's size, through a mask. It may overhang."""
    height, width = mask.shape
    x, y = round(centre[0] - width / 2), round(centre[1] - height / 2)
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + width, image.shape[1]), min(y + height, image.shape[0])
    if left >= right or top >= bottom:
        return
    part = np.s_[top - y : bottom - y, left - x : right - x]
    under = image[top:bottom, left:right]
    over = ink[part] if isinstance(ink, np.ndarray) else plain(right - left, bottom - top, ink)
    cover = mask[part].astype(np.float32) / 255
    under[:] = cv2.blendLinear(over, under, cover, 1 - cover)


def lay(image: Image, sprite: Image, centre: Point, degrees: float, lift: int = 2) -> None:
    """Lays a BGRA sprite on the picture, with the shadow of a thing `lift` pixels above it."""
    height, width = sprite.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    size = (np.abs(turn[:, :2]) @ (width, height)).astype(int) + 6 * lift
    turn[:, 2] += (size - (width, height)) / 2
    turned = cv2.warpAffine(sprite, turn, (size[0], size[1]))
    outline = turned[..., 3]
    if lift:
        shadow = cv2.blur(outline // 3, (2 * lift + 1, 2 * lift + 1))
        stamp(image, shadow, (centre[0] + lift, centre[1] + lift), (0, 0, 0))
    stamp(image, outline, centre, cv2.cvtColor(turned, cv2.COLOR_BGRA2BGR))
