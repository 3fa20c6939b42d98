"""Endless batches for each network, cut from the scenes."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np

from croupier_core.cards import SUITS
from croupier_vision.crops import CARD_VIEW, Floats, Pixels, Pose, Pyramid, normalised
from croupier_vision.detector import CELL_PX, USUAL_PX, Candidate, Detector, tiles
from croupier_vision.styles import GLYPHS, Style
from training.chance import Dice
from training.scenes import Index, Scene

Batch = tuple[Floats, Floats]  # inputs and targets
Sample = tuple[Pixels, list[float]]

WINDOW_PX = 128
READABLE, UNREADABLE = 0.66, 0.45  # shares of an index on show; between them, either answer will do
EITHER = -1.0
NO_INDEX = [EITHER, EITHER, EITHER, 0, *[0.0] * 6]


def detector_batches(scenes: Sequence[Scene], dice: Dice) -> Iterator[Batch]:
    while True:
        windows, targets = zip(
            *(_window(dice.choice(scenes), dice) for _ in range(24)), strict=True
        )
        yield np.stack(windows), np.stack(targets)


def classifier_batches(
    style: Style, scenes: Sequence[Scene], decoys: Sequence[list[Candidate]], dice: Dice
) -> Iterator[Batch]:
    """Targets: the glyph, the suit, is it red, is it an index, and six corrections."""
    lures = [[each.pose for each in found if each.style is style] for found in decoys]
    own = [number for number, scene in enumerate(scenes) if scene.style is style]
    others = [number for number, scene in enumerate(scenes) if scene.style is not style]
    others = [number for number in others if lures[number]]

    def cut() -> Iterator[Sample]:
        number = dice.choice(others if others and dice.chance(0.2) else own)
        scene, poses = scenes[number], lures[number]
        picture = Pyramid(_recoloured(scene.image(), dice))
        for index in scene.indices if scene.style is style else ():
            if index.pose.length < 12:
                continue
            pose = _jittered(index.pose, dice, dice.uniform(0.15, 1.4))
            if index.visible > UNREADABLE:
                yield picture.crop(pose, style.view), _target(index, pose, grey=scene.grey)
            elif index.legible <= UNREADABLE and dice.chance(0.25):
                yield picture.crop(pose, style.view), NO_INDEX
            if dice.chance(0.03):
                turned = pose.moved(dice.scatter(0.2), 1j * dice.uniform(1.2, math.tau - 1.2))
                yield picture.crop(turned, style.view), NO_INDEX
        for decoy in dice.sample(poses, min(len(poses), dice.randint(0, 2))):
            yield picture.crop(_jittered(decoy, dice, 0.4), style.view), NO_INDEX

    return _shuffled(cut, dice)


def locator_batches(scenes: Sequence[Scene], dice: Dice) -> Iterator[Batch]:
    """Targets: the card's centre, and whether the index is on the right."""
    classic = [scene for scene in scenes if scene.style is Style.CLASSIC]

    def cut() -> Iterator[Sample]:
        scene = dice.choice(classic)
        picture = Pyramid(_recoloured(scene.image(), dice))
        for index in scene.indices:
            if index.visible > READABLE:
                pose = _jittered(index.pose, dice, 0.5)
                offset = pose.offset(index.card_centre)
                yield picture.crop(pose, CARD_VIEW), [offset.real, offset.imag, index.on_right]

    return _shuffled(cut, dice)


def find_decoys(scene: Scene, detector: Detector) -> list[Candidate]:
    """What the detector takes for indices, wrongly: the classifiers must learn to refuse these."""

    def resembles(found: Candidate, index: Index) -> bool:
        twist = cmath.log(found.pose.axis / index.pose.axis)
        near = abs(found.pose.centre - index.pose.centre) < 0.4 * index.pose.length
        return (
            found.style is scene.style and near and abs(twist.real) < 0.5 and abs(twist.imag) < 0.9
        )

    image = scene.image()
    spare = -len(image) % 128  # few shapes, so that OpenCV seldom has to plan afresh
    image = cv2.copyMakeBorder(image, 0, spare, 0, spare, cv2.BORDER_CONSTANT)
    found = detector.find(image, (17, 68), heat_min=0.15)
    return [each for each in found if not any(resembles(each, i) for i in scene.indices)][:6]


def _target(index: Index, pose: Pose, *, grey: bool) -> list[float]:
    label, true = index.label, index.pose
    moves = pose.offset(true.centre), cmath.log(true.axis / pose.axis), true.skew - pose.skew
    return [
        GLYPHS.index(label.glyph) if label.glyph else len(GLYPHS),
        SUITS.index(label.suit) if label.suit else len(SUITS),
        EITHER if grey else label.red,
        1 if index.legible > READABLE else EITHER,
        *(part for move in moves for part in (move.real, move.imag)),
    ]


def _shuffled(cut: Callable[[], Iterator[Sample]], dice: Dice) -> Iterator[Batch]:
    waiting: list[Sample] = []
    while True:
        waiting += cut()
        if len(waiting) >= 2048:
            dice.shuffle(waiting)
            while len(waiting) > 1024:
                crops, targets = zip(*(waiting.pop() for _ in range(128)), strict=True)
                yield normalised(crops), np.array(targets, np.float32)


def _jittered(pose: Pose, dice: Dice, amount: float) -> Pose:
    """As far out as the detector is, which on a skewed studio card is much further."""
    amount *= 1.35 if pose.skew else 1
    twist = complex(dice.gauss(0, 0.1), dice.gauss(0, 0.14))
    skew = dice.scatter(0.2 if pose.skew else 0)
    return pose.moved(dice.scatter(0.06 * amount), twist * amount, skew * amount)


def _recoloured(image: Pixels, dice: Dice) -> Pixels:
    """New light on a scene that is seen many times."""
    tones = (np.arange(256)[:, None] / 255) ** dice.spread(0.8, 1.25)
    gains = [255 * dice.uniform(0.88, 1.05) for _ in range(3)]
    return cv2.LUT(image, np.clip(tones * gains, 0, 255).astype(np.uint8)[:, None])


def _window(scene: Scene, dice: Dice) -> tuple[Floats, Floats]:
    """A turned and scaled part of the scene, and the detector's maps for it."""
    green = cv2.extractChannel(scene.image(), 1)
    focus = complex(dice.random(), dice.random()) * len(green)
    zoom = dice.spread(0.6, 2)
    if scene.indices and dice.chance(0.85):
        pose = dice.choice(scene.indices).pose
        zoom = (dice.spread(14, 38) if dice.chance(0.93) else dice.spread(50, 110)) / pose.length
        focus = (pose.centre * 2 + complex(0.5, 0.5) * len(green)) / 3 + dice.scatter(16 / zoom)
    factor = cmath.rect(zoom, dice.uniform(0, math.tau))
    shift = complex(WINDOW_PX, WINDOW_PX) / 2 - focus * factor
    matrix = np.array(
        [[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]]
    )
    green = cv2.convertScaleAbs(green, alpha=dice.spread(0.5, 1.2))
    if zoom < 0.6:
        green = cv2.GaussianBlur(green, (0, 0), 0.3 / zoom)
    window = cv2.warpAffine(green, matrix, (WINDOW_PX, WINDOW_PX), flags=cv2.INTER_CUBIC)
    placed = [
        (
            Pose(each.pose.centre * factor + shift, each.pose.axis * factor, each.pose.skew),
            each.visible,
        )
        for each in scene.indices
    ]
    return tiles(window), _maps(scene.style, placed)


def _maps(style: Style, placed: list[tuple[Pose, float]]) -> Floats:
    """The detector's nine maps, and a tenth that is 0 where heat is not to be judged."""
    cells = np.arange(WINDOW_PX // CELL_PX) + 0.5
    grid = cells[None] + 1j * cells[:, None]
    maps = np.zeros((10, *grid.shape), np.float32)
    maps[9] = 1
    for pose, visible in placed:
        if visible < UNREADABLE or not 10 < pose.length < 52:
            continue
        offset = (pose.centre + 0.5 + 0.5j) / CELL_PX - grid
        distance = np.abs(offset)
        edge = WINDOW_PX / 2 - 0.2 * pose.length
        inside = max(abs(part - WINDOW_PX / 2) for part in (pose.centre.real, pose.centre.imag))
        if visible < READABLE or not 13.5 < pose.length < 40 or inside > edge:
            maps[9][distance < 1.5] = 0
            continue
        heat = np.exp((distance.min() ** 2 - distance**2) / (2 * 0.7**2))
        nearest = heat > maps[0]
        direction, size = pose.axis / pose.length, math.log(pose.length / USUAL_PX)
        values = heat, offset.real, offset.imag, direction.real, direction.imag, size
        studio = style is Style.STUDIO, pose.skew.real, pose.skew.imag
        for plane, value in zip(maps, values + studio, strict=False):
            np.copyto(plane, value, where=nearest)
    return maps
