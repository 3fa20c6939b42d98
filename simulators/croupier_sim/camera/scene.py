"""Everything in front of the lens at one moment, and its picture."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_sim.camera import deck
from croupier_sim.camera.paint import Image, Point, fill, lay, stamp

# Noise and squeezes repeat after this many frames, so each frame is drawn and encoded once.
LOOP_FRAMES = 8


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
    cards: tuple[Laid, ...] = ()
    arm: Point | None = None
    glare: Point | None = None
    blur: float = 0
    noise: float = 0
    dark: bool = False
    knock: Point | None = None

    @property
    def squeezing(self) -> bool:
        return any(laid.squeezed for laid in self.cards)

    def phase(self, frame: int) -> int:
        return frame % LOOP_FRAMES if self.noise or self.squeezing else 0

    def draw(self, phase: int) -> Image:
        """The picture before the sensor adds its noise."""
        image = self.backdrop.copy()
        height, width = image.shape[:2]
        for laid in sorted(self.cards, key=lambda laid: laid.squeezed):
            if laid.squeezed:
                _draw_squeeze(image, laid, phase)
            else:
                sprite = deck.face(laid.card) if laid.face_up else deck.back()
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
        return image // 16 if self.dark else image

    def add_noise(self, image: Image, phase: int) -> Image:
        if not self.noise:
            return image
        height, width = image.shape[:2]
        grain = _grain(height, width)[7 * phase : 7 * phase + height]
        return cv2.addWeighted(image, 1, grain, self.noise / 32, -4 * self.noise)


def _draw_squeeze(image: Image, laid: Laid, phase: int) -> None:
    """The end is peeled back and eased down again, with fingers hiding the index."""
    swing = 2 * math.pi * phase / LOOP_FRAMES
    lifted = 0.22 + 0.08 * math.sin(swing)
    x, y = laid.centre
    lay(image, deck.bent(laid.card, lifted), (x, y), 4 * math.cos(swing), lift=5)
    edge = y + deck.CARD_HEIGHT * (0.5 - 2 * lifted)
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
