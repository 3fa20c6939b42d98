"""Reads each candidate index, and judges where its card lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from croupier_vision.borrowed_pips import PipCheck
from croupier_vision.crops import CARD_VIEW, STUDIO_CENTRE, Floats, Pixels, Pose, Pyramid
from croupier_vision.detector import Candidate
from croupier_vision.house import HouseDeck
from croupier_vision.house_classifier import HouseClassifier
from croupier_vision.network import Network
from croupier_vision.opinion import Opinion, chance, general_opinion
from croupier_vision.styles import CORRECTION, IS_INDEX, Style

HOPELESS, PLAUSIBLE, CERTAIN = 0.06, 0.3, 0.96
# Shifts and twists for the further looks that a doubtful index gets. They cancel out.
NUDGES = ((0j, 0j), (0.02 + 0.02j, 0.07 + 0.05j), (-0.02 - 0.02j, -0.07 - 0.05j))
AIMS, ASTRAY = 3, 0.2
STUDIO_CENTRE_ERROR = 0.08  # in index lengths

Look = tuple[Style, Pose, Opinion]


@dataclass(frozen=True, eq=False)
class Corner:
    style: Style
    pose: Pose
    opinion: Opinion
    card_centre: complex
    centre_error: float  # how far out `card_centre` is likely to be, in pixels
    on_right: float  # the chance that it is a top right index, as four-corner decks have


class Classifier:
    def __init__(self, model: Path, deck: HouseDeck | None) -> None:
        self._networks = {style: Network(model / f"{style.value}.onnx") for style in Style}
        self._locator = Network(model / "locator.onnx")
        self._house: dict[Style, HouseClassifier] = {}
        if deck:
            self._house[deck.style] = HouseClassifier(deck, self._networks[deck.style])

    def read(self, picture: Pyramid, candidates: Sequence[Candidate]) -> list[Corner]:
        looks: list[Look] = []
        for style in Style:
            poses = [each.pose for each in candidates if each.style is style]
            looks += self._read_style(picture, style, poses)
        looks = _distinct(looks)
        classic, studio = ([look for look in looks if look[0] is style] for style in Style)
        return self._classic_corners(picture, classic) + self._studio_corners(picture, studio)

    def _read_style(self, picture: Pyramid, style: Style, poses: Sequence[Pose]) -> list[Look]:
        looks, doubtful = [], []
        for pose, output in self._aimed(picture, style, poses, AIMS):
            opinion = self._opinion(picture, style, output)
            if opinion.firmness > CERTAIN:
                looks.append((style, _corrected(pose, output, style), opinion))
            elif opinion.is_index > HOPELESS:
                doubtful.append(_corrected(pose, output, style))

        # Several better-aimed looks at each doubtful index vote on it.
        nudged = [pose.moved(*nudge) for pose in doubtful for nudge in NUDGES]
        outputs = self._run(picture, style, nudged)
        for number, pose in enumerate(doubtful):
            output = np.mean(outputs[number * len(NUDGES) :][: len(NUDGES)], axis=0)
            opinion = self._opinion(picture, style, output)
            if opinion.is_index > PLAUSIBLE:
                looks.append((style, _corrected(pose, output, style), opinion))
        return looks

    def _aimed(
        self, picture: Pyramid, style: Style, poses: Sequence[Pose], aims: int
    ) -> list[tuple[Pose, Floats]]:
        """A look that asks for a large correction is taken again before it is believed."""
        aimed, astray = [], []
        for pose, output in zip(poses, self._run(picture, style, poses), strict=True):
            hopeful = aims > 1 and chance(output[IS_INDEX]) > HOPELESS
            if hopeful and np.abs(output[CORRECTION]).max() > ASTRAY:
                astray.append(_corrected(pose, output, style))
            else:
                aimed.append((pose, output))
        return aimed + self._aimed(picture, style, astray, aims - 1) if astray else aimed

    def _run(self, picture: Pyramid, style: Style, poses: Sequence[Pose]) -> list[Floats]:
        crops = [picture.crop(pose, style.view) for pose in poses]
        return list(self._networks[style].run_crops(crops)) if crops else []

    def _opinion(self, picture: Pyramid, style: Style, output: Floats) -> Opinion:
        house = self._house.get(style)
        return (house.opinion if house else general_opinion)(output, coloured=picture.coloured)

    def _studio_corners(self, picture: Pyramid, looks: Sequence[Look]) -> list[Corner]:
        def read(crop: Pixels) -> Opinion:
            [output] = self._networks[Style.STUDIO].run_crops([crop])
            return self._opinion(picture, Style.STUDIO, output)

        cards = [pose for _, pose, opinion in looks if opinion.is_index > CERTAIN]
        pips = PipCheck(picture, cards, read)
        return [
            Corner(
                style,
                pose,
                pips.checked(pose, opinion),
                card_centre=pose.point(STUDIO_CENTRE),
                centre_error=STUDIO_CENTRE_ERROR * pose.length,
                on_right=0,
            )
            for style, pose, opinion in looks
        ]

    def _classic_corners(self, picture: Pyramid, looks: Sequence[Look]) -> list[Corner]:
        """A classic index shows too little of its card, so the locator looks around it."""
        if not looks:
            return []
        places = self._locator.run_crops([picture.crop(pose, CARD_VIEW) for _, pose, _ in looks])
        return [
            Corner(
                style,
                pose,
                opinion,
                card_centre=pose.point(complex(down, left)),
                centre_error=math.exp(log_error) * pose.length,
                on_right=chance(side),
            )
            for (style, pose, opinion), (down, left, log_error, side) in zip(
                looks, places.tolist(), strict=True
            )
        ]


def _corrected(pose: Pose, output: Floats, style: Style) -> Pose:
    shift, twist, skew = np.clip(output[CORRECTION], -0.5, 0.5).view(np.complex64).tolist()
    return pose.moved(shift, twist, skew if style is Style.STUDIO else 0j)


def _distinct(looks: list[Look]) -> list[Look]:
    """One rank has one index: a 6 with a pip above it is not also a 9."""
    kept: list[Look] = []
    for style, pose, opinion in sorted(looks, key=lambda look: -look[2].is_index):
        if all(
            abs(pose.point(-0.22) - other.point(-0.22)) > 0.22 * max(pose.length, other.length)
            for _, other, _ in kept
        ):
            kept.append((style, pose, opinion))
    return kept
