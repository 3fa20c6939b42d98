"""What light and a cheap camera do to a scene."""

import cv2
import numpy as np

from croupier_vision.crops import Pixels
from training.chance import Dice


def photograph(dice: Dice, image: Pixels, index: float, *, grey: bool) -> bytes:
    """The scene as a JPEG. Blur is bounded by `index`, so that the labels stay fair."""
    image = _soften(dice, _light(dice, image), index)
    side = len(image)
    if dice.chance(0.7):
        noise: Pixels = dice.noise(side, side)
        if dice.chance(0.5):
            noise = cv2.resize(noise[: side // 2, : side // 2], (side, side))
        level = dice.spread(1, 9) * (0.3 + min(0.7, cv2.mean(image)[1] / 150))
        image = cv2.addWeighted(image, 1, noise, level, 0, dtype=cv2.CV_8U)
    if dice.chance(0.35):
        amount, soft = dice.uniform(0.3, 1.5), cv2.GaussianBlur(image, (0, 0), dice.uniform(0.8, 2))
        image = cv2.addWeighted(image, 1 + amount, soft, -amount, 0)
    if dice.chance(0.06):
        for _ in range(round(side * side * dice.spread(0.0005, 0.006))):
            image[dice.randrange(side), dice.randrange(side)] = dice.choice((0, 255))
    if grey:
        image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, dice.randint(40, 95)))[
        1
    ].tobytes()


def _light(dice: Dice, image: Pixels) -> Pixels:
    side = len(image)
    exposure = dice.uniform(0.65, 1.2) if dice.chance(0.65) else dice.uniform(0.22, 0.7)
    warmth = dice.gauss(0.03, 0.12)
    cast = np.array([1 - warmth * 1.3, 1 + dice.gauss(0, 0.035), 1 + warmth * 0.6], np.float32)
    gain = np.exp(cv2.resize(dice.noise(3, 3)[..., 0] * dice.uniform(0, 0.22), (48, 48)))
    if dice.chance(0.25):
        shadow = cv2.resize(dice.noise(4, 4)[..., 0], (48, 48), interpolation=cv2.INTER_CUBIC)
        gain *= 1 - np.clip(shadow * dice.spread(1, 10), 0, 1) * dice.uniform(0.2, 0.55)
    if dice.chance(0.3):
        glare = cv2.resize(dice.noise(4, 4)[..., 0], (48, 48), interpolation=cv2.INTER_CUBIC)
        wash = np.clip(glare * 0.5 + 0.3, 0, 1) * dice.uniform(0.2, 0.72)
        wash = cv2.resize((wash * 255).astype(np.uint8), (side, side))
        image = cv2.add(image, cv2.multiply(~image, cv2.merge([wash] * 3), scale=1 / 255))
    field = np.clip(gain[..., None] * cast * exposure * 128, 0, 255).astype(np.uint8)
    image = cv2.multiply(image, cv2.resize(field, (side, side)), scale=1 / 128)
    tones = (np.arange(256) / 255) ** dice.spread(0.75, 1.45) * 255
    return cv2.LUT(image, tones.astype(np.uint8))


def _soften(dice: Dice, image: Pixels, index: float) -> Pixels:
    if index > 22 and dice.chance(0.15):
        streak = np.zeros((9, 9), np.float32)
        reach = min(4, round(index * dice.uniform(0.03, 0.06)))
        x, y = dice.randint(-reach, reach), dice.randint(-reach, reach)
        cv2.line(streak, (4 - x, 4 - y), (4 + x, 4 + y), 1)
        image = cv2.filter2D(image, -1, streak / streak.sum())
    elif dice.chance(min(0.8, index / 36)):
        image = cv2.GaussianBlur(image, (0, 0), dice.uniform(0.35, 0.3 + index * 0.024))
    if dice.chance(0.5):
        luma, *chroma = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
        span, colour = dice.choice((3, 3, 5)), dice.uniform(0.5, 1.25)
        chroma = [
            cv2.convertScaleAbs(cv2.blur(plane, (span, span)), None, colour, 128 * (1 - colour))
            for plane in chroma
        ]
        image = cv2.cvtColor(cv2.merge([luma, *chroma]), cv2.COLOR_YCrCb2BGR)
    return image
