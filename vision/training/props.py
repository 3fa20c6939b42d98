"""Everything on a table that is not a card: cloth, print, chips, fingers and captions."""

import cmath
import math

import cv2
import numpy as np

from croupier_vision.crops import Pixels
from training.art import Art
from training.brushes import blank, stamp
from training.chance import Colour, Dice


def backdrop(art: Art, dice: Dice, side: int, index: float) -> Pixels:
    kind = dice.random()
    if kind < 0.25:
        source = dice.choice(art.photographs if dice.chance(0.8) else art.courts)
        span = dice.randint(60, min(source.shape[:2]))
        top, left = (dice.randint(0, extent - span) for extent in source.shape[:2])
        patch = source[top : top + span, left : left + span, dice.sample(range(3), 3)]
        image = cv2.resize(patch, (side, side))
    else:
        grey = dice.uniform(170, 250) if kind < 0.42 else dice.spread(2, 40)
        image = blank(side, side, (grey, grey, grey) if kind < 0.6 else dice.colour())
        for _ in range(dice.randint(0, 2)):
            # Stretched noise passes for wood grain, and fine noise for carpet or felt.
            noise = dice.noise(round(dice.spread(3, side)), round(dice.spread(3, side)))
            grain = cv2.resize(noise[..., :1] * dice.spread(2, 28), (side, side))
            image = cv2.add(image, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
    for _ in range(dice.choice((0, 0, 1, 3, 8))):
        _line_work(dice, image)
    for _ in range(dice.choice((0, 0, 1, 2, 5))):
        _print(art, dice, image, index * dice.spread(0.25, 1.6))
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), dice.uniform(0, 360), 1)
    return cv2.warpAffine(image, turn, (side, side), borderMode=cv2.BORDER_REFLECT)


def chip(art: Art, dice: Dice, image: Pixels, owner: Pixels, index: float) -> None:
    centre = dice.randrange(len(image)), dice.randrange(len(image))
    radius = round(index * dice.uniform(0.7, 1.3))
    axes = radius, round(radius * dice.uniform(0.6, 1))
    cv2.ellipse(owner, centre, axes, 0, 0, 360, 0, -1)
    cv2.ellipse(image, centre, axes, 0, 0, 360, dice.colour(), -1, cv2.LINE_AA)
    spots, colour = dice.choice((4, 6, 8)), dice.choice(((240, 240, 240), dice.colour()))
    for start in range(dice.randrange(45), 360, 360 // spots):
        cv2.ellipse(image, centre, axes, 0, start, start + 20, colour, -1, cv2.LINE_AA)
    inlay = round(axes[0] * 0.7), round(axes[1] * 0.7)
    colour = dice.choice(((235, 235, 235), dice.colour()))
    cv2.ellipse(image, centre, inlay, 0, 0, 360, colour, -1, cv2.LINE_AA)
    font, value = dice.choice(art.fonts), dice.choice(("1", "5", "10", "25", "50", "100", "$5"))
    for k, letter in enumerate(value):
        x = centre[0] + (k - (len(value) - 1) / 2) * radius * 0.4
        stamp(image, font[letter], (x, centre[1], radius * 0.35, radius * 0.55), (30, 30, 30))


def fingers(dice: Dice, image: Pixels, owner: Pixels, index: float) -> None:
    tone = dice.uniform(70, 240)
    tip = complex(dice.randrange(len(image)), dice.randrange(len(image)))
    heading, width = cmath.rect(1, dice.uniform(0, math.tau)), index * dice.uniform(0.6, 1.1)
    blue, green = dice.uniform(0.5, 0.75), dice.uniform(0.68, 0.82)
    for k in range(dice.randint(1, 4)):
        start = tip + heading * width * complex(dice.uniform(-0.7, 0.7), k * 1.15)
        end = start + heading * width * 6 * cmath.rect(1, dice.gauss(0, 0.1))
        ends = [(round(point.real), round(point.imag)) for point in (start, end)]
        cv2.line(owner, ends[0], ends[1], 0, round(width))
        for share, light in ((1, 0.7), (0.85, 0.85), (0.55, 1)):
            skin = tone * light * blue, tone * light * green, tone * light
            cv2.line(image, ends[0], ends[1], skin, round(width * share), cv2.LINE_AA)


def caption(art: Art, dice: Dice, image: Pixels, owner: Pixels, index: float) -> None:
    """A hand's total, which a broadcast lays over the picture."""
    x, y = (round(len(image) * dice.uniform(0.2, 0.8)) for _ in range(2))
    reach = round(index * dice.uniform(0.35, 0.7))
    area = np.s_[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
    owner[area] = 0
    image[area] = image[area] * dice.uniform(0, 0.3)
    font, total = dice.choice(art.fonts), str(dice.randint(0, 21))
    colour = dice.choice(((240, 240, 240), (30, 230, 240), dice.colour()))
    for k, digit in enumerate(total):
        left = x + (k - (len(total) - 1) / 2) * reach * 0.6
        stamp(image, font[digit], (left, y, reach * 0.52, reach * 0.8), colour)


def _line_work(dice: Dice, image: Pixels) -> None:
    start, end = ((dice.randrange(len(image)), dice.randrange(len(image))) for _ in range(2))
    weight = dice.choice((-1, 1, 2, 3, 5))
    if dice.chance(0.5):
        cv2.rectangle(image, start, end, dice.colour(), weight)
    else:
        cv2.circle(image, start, round(dice.spread(4, 300)), dice.colour(), weight, cv2.LINE_AA)


def _print(art: Art, dice: Dice, image: Pixels, height: float) -> None:
    """A few lines of lettering, now and then with a suit in it."""
    font, lines, length = dice.choice(art.fonts), dice.choice((1, 1, 2, 3)), dice.randint(1, 9)
    x, y = dice.uniform(0, len(image) * 0.8), dice.uniform(0, len(image))
    colour: Colour = dice.choice((dice.colour(), (20, 20, 20), (30, 30, 200), (235, 235, 235)))
    if dice.chance(0.3):
        corner = round(x + height * length), round(y + height * 1.3 * lines)
        cv2.rectangle(image, (round(x - height), round(y - height)), corner, (235, 235, 235), -1)
    squeeze = dice.uniform(0.6, 1.1)
    for line in range(lines):
        left = x
        for _ in range(length):
            alphabet = dice.choice(art.suits) if line == 0 and dice.chance(0.08) else font
            mask = dice.choice(list(alphabet.values()))
            width = height * squeeze * mask.shape[1] / mask.shape[0]
            stamp(image, mask, (left + width / 2, y + line * height * 1.25, width, height), colour)
            left += width + height * 0.12
