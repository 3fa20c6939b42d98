"""Everything in front of the lens at one moment, and its picture."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_sim.camera import faces
from croupier_sim.camera.paint import Image, Point, fill, lay, stamp
from croupier_sim.common.decks import Design

# Noise, shaking and squeezes repeat after this many frames, so each is drawn and encoded once.
LOOP_FRAMES = 8
# Each frame's way right, way down and roll, as shares of the shake. No two are alike.
SHAKES = [
    (0.8, 0.6, 0.1), (-0.5, 0.3, -0.3), (0.3, -0.95, 0.2), (-0.7, -0.4, 0.3),
    (0.0, 1.0, -0.1), (0.6, -0.2, -0.3), (-1.0, 0.0, 0.1), (0.5, -0.4, 0.0),
]  # fmt: skip


@dataclass(frozen=True)
class Laid:
    hand: str
    card: Card
    centre: Point
    degrees: float
    face_up: bool
    squeezed: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    backdrop: Image
    design: Design
    cards: tuple[Laid, ...] = ()
    arm: Point | None = None
    glare: Point | None = None
    blur: float = 0
    noise: float = 0
    shake: float = 0
    size: tuple[int, int] | None = None
    dark: bool = False
    knock: Point | None = None

    @property
    def squeezing(self) -> bool:
        return any(laid.squeezed for laid in self.cards)

    def phase(self, frame: int) -> int:
        return frame % LOOP_FRAMES if self.noise or self.shake or self.squeezing else 0

    def draw(self, phase: int) -> Image:
        """The picture from a steady camera with a perfect sensor."""
        image = self.backdrop.copy()
        height, width = image.shape[:2]
        for laid in sorted(self.cards, key=lambda laid: laid.squeezed):
            if laid.squeezed:
                _draw_squeeze(image, laid, self.design, phase)
            else:
                sprite = faces.face(laid.card, self.design) if laid.face_up else faces.back()
                lay(image, sprite, laid.centre, laid.degrees)
        if self.arm:
            lay(image, _arm(), (self.arm[0] * width + 44, self.arm[1] * height + 250), 10, lift=9)
        if self.glare:
            spot = (self.glare[0] * width, self.glare[1] * height)
            stamp(image, _glare(), spot, (250, 255, 255))
        if self.knock:
            move = cv2.getRotationMatrix2D((width / 2, height / 2), 2, 1)
            move[:, 2] += (self.knock[0] * width, self.knock[1] * height)
            image = cv2.warpAffine(image, move, (width, height), borderValue=(24, 34, 58))
        if self.blur:
            image = cv2.GaussianBlur(image, (0, 0), self.blur)
        if self.size:
            method = cv2.INTER_AREA if self.size[0] < width else cv2.INTER_CUBIC
            image = cv2.resize(image, self.size, interpolation=method)
        return image // 16 if self.dark else image

    def expose(self, image: Image, phase: int) -> Image:
        """One frame of a drawing, with its shake and its noise."""
        height, width = image.shape[:2]
        if self.shake:
            right, down, roll = (self.shake * share for share in SHAKES[phase])
            degrees = math.degrees(roll / (width / 2))
            move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
            move[:, 2] += np.array([right, down])
            image = cv2.warpAffine(image, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
        if self.noise:
            grain = _grain(height, width)[7 * phase : 7 * phase + height]
            image = cv2.addWeighted(image, 1, grain, self.noise / 32, -4 * self.noise)
        return image


def _draw_squeeze(image: Image, laid: Laid, design: Design, phase: int) -> None:
    """The end is peeled back and eased down again, with fingers hiding the index."""
    swing = 2 * math.pi * phase / LOOP_FRAMES
    lifted = 0.22 + 0.08 * math.sin(swing)
    x, y = laid.centre
    lay(image, faces.bent(laid.card, design, lifted), (x, y), 4 * math.cos(swing), lift=5)
    edge = y + faces.CARD_HEIGHT * (0.5 - 2 * lifted)
    left = _arm()[:, ::-1]
    lay(image, left, (x - 150, edge + 292), -14, lift=9)
    lay(image, _arm(), (x + 160, edge + 292), 14, lift=9)


@cache
def _arm() -> Image:
    """A hand and sleeve reaching up the picture, as a BGRA sprite."""
    outline = np.zeros((760, 220), np.uint8)
    for knuckle, tip in [
        ((72, 140), (66, 40)),
        ((103, 135), (102, 24)),
        ((133, 140), (138, 36)),
        ((158, 155), (174, 74)),
        ((78, 225), (22, 146)),
    ]:
        cv2.line(outline, knuckle, tip, 255, 31, cv2.LINE_AA)
    cv2.ellipse(outline, (114, 186), (63, 82), 0, 0, 360, 255, -1, cv2.LINE_AA)
    fill(outline, [(72, 230), (156, 230), (160, 300), (68, 300)], 255)
    roundness = 0.6 + 0.4 * cv2.GaussianBlur(outline, (0, 0), 7)[..., None] / 255
    colour = (roundness * (140, 172, 222)).astype(np.uint8)
    for shape, cloth in [
        ([(62, 286), (166, 286), (170, 318), (58, 318)], (232, 232, 232)),
        ([(54, 314), (174, 314), (200, 759), (28, 759)], (38, 32, 30)),
    ]:
        fill(colour, shape, cloth)
        fill(outline, shape, 255)
    return np.dstack([colour, outline])


@cache
def _glare() -> Image:
    y, x = np.ogrid[-160:160, -220:220]
    strength: Image = 330 * np.exp(-((x / 95) ** 2) - (y / 68) ** 2)
    return strength.clip(0, 255).astype(np.uint8)


@lru_cache(maxsize=1)
def _grain(height: int, width: int) -> Image:
    """Noise of deviation 32 about 128, with spare rows so that each phase can start lower."""
    shape = (height + 7 * LOOP_FRAMES, width, 3)
    grain = 128 + 32 * np.random.default_rng(0).standard_normal(shape, np.float32)
    return np.clip(grain, 0, 255).astype(np.uint8)
