"""The generator's dice."""

import math
import random

import numpy as np

from croupier_vision.crops import Floats

Colour = tuple[float, float, float]  # blue, green, red

_NOISE = np.random.default_rng(0).standard_normal((1500, 1500, 3), dtype=np.float32)


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def spread(self, low: float, high: float) -> float:
        """Uniform in the logarithm, as sizes are."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def scatter(self, deviation: float) -> complex:
        return complex(self.gauss(0, deviation), self.gauss(0, deviation))

    def colour(self) -> Colour:
        grey, vivid = self.uniform(0, 255), self.random()
        blue, green, red = (grey + vivid * (self.uniform(0, 255) - grey) for _ in range(3))
        return blue, green, red

    def noise(self, height: int, width: int) -> Floats:
        """Three channels of unit Gaussian noise, cut from one sheet: far quicker than fresh."""
        top = self.randrange(len(_NOISE) - height)
        left = self.randrange(len(_NOISE) - width)
        return _NOISE[top : top + height, left : left + width]
