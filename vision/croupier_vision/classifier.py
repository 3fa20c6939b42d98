"""Reads each candidate index, and judges from its surroundings where the card lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from croupier_vision.crops import CARD_VIEW, INDEX_VIEW, Floats, Pixels, Pose, Pyramid
from croupier_vision.network import Network

# The classifier's outputs.
RANK, SUIT, IS_INDEX, CORRECTION = slice(0, 13), slice(13, 17), 17, slice(18, 22)

HOPELESS, PLAUSIBLE, CERTAIN = 0.06, 0.3, 0.96
# Shifts and twists for the further looks that a doubtful index gets. They cancel out.
NUDGES = ((0j, 0j), (0.02 + 0.02j, 0.07 + 0.05j), (-0.02 - 0.02j, -0.07 - 0.05j))

Look = tuple[Pose, Floats]  # and the classifier's outputs for it


@dataclass(frozen=True, eq=False)
class Corner:
    pose: Pose
    is_index: float  # the chance that it is an index at all
    chances: Floats  # of each card, in the order of DECK
    card_centre: complex
    centre_error: float  # how far out `card_centre` is likely to be, in pixels
    on_right: float  # the chance that it is a top right index, as four-corner decks have


class Classifier:
    def __init__(self, model: Path) -> None:
        self._classifier = Network(model / "classifier.onnx")
        self._locator = Network(model / "locator.onnx")

    def read(self, image: Pixels, poses: Sequence[Pose]) -> list[Corner]:
        picture = Pyramid(image)
        certain, doubtful = [], []
        for pose, output in zip(poses, self._look(picture, poses), strict=True):
            is_index = _chance(output[IS_INDEX])
            if is_index * _card_chances(output).max() > CERTAIN:
                certain.append((_corrected(pose, output), output))
            elif is_index > HOPELESS:
                doubtful.append(_corrected(pose, output))
        looks = _distinct(certain + self._look_again(picture, doubtful))
        if not looks:
            return []
        places = self._locator.run_crops([picture.crop(pose, CARD_VIEW) for pose, _ in looks])
        return [
            Corner(
                pose,
                is_index=_chance(output[IS_INDEX]),
                chances=_card_chances(output),
                card_centre=pose.point(complex(down, left)),
                centre_error=math.exp(log_error) * pose.length,
                on_right=_chance(side),
            )
            for (pose, output), (down, left, log_error, side) in zip(
                looks, places.tolist(), strict=True
            )
        ]

    def _look(self, picture: Pyramid, poses: Sequence[Pose]) -> list[Floats]:
        crops = [picture.crop(pose, INDEX_VIEW) for pose in poses]
        return list(self._classifier.run_crops(crops)) if crops else []

    def _look_again(self, picture: Pyramid, poses: Sequence[Pose]) -> list[Look]:
        """Several better-aimed looks at each index vote on it."""
        outputs = self._look(picture, [pose.moved(*nudge) for pose in poses for nudge in NUDGES])
        looks = []
        for number, pose in enumerate(poses):
            votes = outputs[number * len(NUDGES) :][: len(NUDGES)]
            output = np.mean(votes, axis=0)
            if _chance(output[IS_INDEX]) > PLAUSIBLE:
                looks.append((_corrected(pose, output), output))
        return looks


def _corrected(pose: Pose, output: Floats) -> Pose:
    down, left, grow, turn = np.clip(output[CORRECTION], -0.5, 0.5).tolist()
    return pose.moved(complex(down, left), complex(grow, turn))


def _distinct(looks: list[Look]) -> list[Look]:
    """One rank has one index: a 6 with a pip above it is not also a 9."""
    kept: list[Look] = []
    for pose, output in sorted(looks, key=lambda look: -look[1][IS_INDEX]):
        if all(
            abs(pose.point(-0.22) - other.point(-0.22)) > 0.22 * max(pose.length, other.length)
            for other, _ in kept
        ):
            kept.append((pose, output))
    return kept


def _card_chances(output: Floats) -> Floats:
    logits = (output[SUIT, None] + output[RANK]).ravel()
    odds = np.exp(logits - logits.max())
    return np.asarray(odds / odds.sum(), np.float32)


def _chance(logit: float) -> float:
    return 0.5 + math.tanh(logit / 2) / 2
