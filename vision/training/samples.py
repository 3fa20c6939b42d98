"""Endless batches for each network, cut from the scenes."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count

import cv2
import numpy as np

from croupier_core.cards import RANKS, SUITS
from croupier_vision.crops import CARD_VIEW, INDEX_VIEW, Floats, Pixels, Pose, Pyramid, normalised
from croupier_vision.detector import CELL_PX, USUAL_PX, Detector, tiles
from training.chance import Dice
from training.scenes import Index, Scene

Batch = tuple[Floats, Floats]  # inputs and targets
Sample = tuple[Pixels, list[float]]

WINDOW_PX = 128
READABLE, UNREADABLE = 0.66, 0.45  # shares of an index on show; between them, either answer will do


def detector_batches(scenes: Sequence[Scene], dice: Dice) -> Iterator[Batch]:
    while True:
        windows, targets = zip(
            *(_window(dice.choice(scenes), dice) for _ in range(24)), strict=True
        )
        yield np.stack(windows), np.stack(targets)


def classifier_batches(
    scenes: Sequence[Scene], decoys: Sequence[list[Pose]], dice: Dice
) -> Iterator[Batch]:
    """Targets: rank and suit (-1 for none), is it an index (-1 for either), and corrections."""
    nothing = [-1.0, -1, 0, 0, 0, 0, 0]

    def cut(number: int) -> Iterator[Sample]:
        picture = Pyramid(_recoloured(scenes[number].image(), dice))
        for index in scenes[number].indices:
            if index.pose.length < 13:
                continue
            pose = _jittered(index.pose, dice, dice.uniform(0.2, 1.4))
            if index.visible > UNREADABLE:
                shift = (index.pose.centre - pose.centre) / pose.axis
                twist = cmath.log(index.pose.axis / pose.axis)
                card = RANKS.index(index.card.rank), SUITS.index(index.card.suit)
                target = [*card, 1 if index.visible > READABLE else -1]
                moves = [shift.real, shift.imag, twist.real, twist.imag]
                yield picture.crop(pose, INDEX_VIEW), [*target, *moves]
            elif dice.chance(0.3):
                yield picture.crop(pose, INDEX_VIEW), nothing
            if dice.chance(0.03):
                turned = pose.moved(dice.scatter(0.2), 1j * dice.uniform(1.2, math.tau - 1.2))
                yield picture.crop(turned, INDEX_VIEW), nothing
        for decoy in dice.sample(decoys[number], min(len(decoys[number]), dice.randint(0, 2))):
            yield picture.crop(_jittered(decoy, dice, 0.4), INDEX_VIEW), nothing

    return _shuffled(cut, len(scenes), dice)


def locator_batches(scenes: Sequence[Scene], dice: Dice) -> Iterator[Batch]:
    """Targets: the card's centre, and whether the index is on the right."""

    def cut(number: int) -> Iterator[Sample]:
        picture = Pyramid(_recoloured(scenes[number].image(), dice))
        for index in scenes[number].indices:
            if index.visible > READABLE:
                pose = _jittered(index.pose, dice, 0.5)
                offset = (index.card_centre - pose.centre) / pose.axis
                yield picture.crop(pose, CARD_VIEW), [offset.real, offset.imag, index.on_right]

    return _shuffled(cut, len(scenes), dice)


def find_decoys(scene: Scene, detector: Detector) -> list[Pose]:
    """What the detector takes for indices, wrongly: the classifier must learn to refuse these."""

    def resembles(pose: Pose, index: Index) -> bool:
        twist = cmath.log(pose.axis / index.pose.axis)
        near = abs(pose.centre - index.pose.centre) < 0.4 * index.pose.length
        return near and abs(twist.real) < 0.5 and abs(twist.imag) < 0.9

    image = scene.image()
    spare = -len(image) % 128  # few shapes, so that OpenCV seldom has to plan afresh
    image = cv2.copyMakeBorder(image, 0, spare, 0, spare, cv2.BORDER_CONSTANT)
    poses = [found.pose for found in detector.find(image, (17, 68), heat_min=0.2)]
    return [pose for pose in poses if not any(resembles(pose, i) for i in scene.indices)][:5]


def _shuffled(cut: Callable[[int], Iterator[Sample]], scenes: int, dice: Dice) -> Iterator[Batch]:
    waiting: list[Sample] = []
    for number in count():
        waiting += cut(number % scenes)
        if len(waiting) >= 4096:
            dice.shuffle(waiting)
            while len(waiting) > 2048:
                crops, targets = zip(*(waiting.pop() for _ in range(128)), strict=True)
                yield normalised(crops), np.array(targets, np.float32)


def _jittered(pose: Pose, dice: Dice, amount: float) -> Pose:
    twist = complex(dice.gauss(0, 0.1), dice.gauss(0, 0.14))
    return pose.moved(dice.scatter(0.06 * amount), twist * amount)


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
        (Pose(index.pose.centre * factor + shift, index.pose.axis * factor), index.visible)
        for index in scene.indices
    ]
    return tiles(window), _maps(placed)


def _maps(placed: list[tuple[Pose, float]]) -> Floats:
    """The detector's six maps, and a seventh that is 0 where heat is not to be judged."""
    cells = np.arange(WINDOW_PX // CELL_PX) + 0.5
    grid = cells[None] + 1j * cells[:, None]
    maps = np.zeros((7, *grid.shape), np.float32)
    maps[6] = 1
    for pose, visible in placed:
        if visible < UNREADABLE or not 10 < pose.length < 52:
            continue
        offset = (pose.centre + 0.5 + 0.5j) / CELL_PX - grid
        distance = np.abs(offset)
        edge = WINDOW_PX / 2 - 0.2 * pose.length
        inside = max(abs(part - WINDOW_PX / 2) for part in (pose.centre.real, pose.centre.imag))
        if visible < READABLE or not 13.5 < pose.length < 40 or inside > edge:
            maps[6][distance < 1.5] = 0
            continue
        heat = np.exp((distance.min() ** 2 - distance**2) / (2 * 0.7**2))
        nearest = heat > maps[0]
        direction, size = pose.axis / pose.length, math.log(pose.length / USUAL_PX)
        values = heat, offset.real, offset.imag, direction.real, direction.imag, size
        for plane, value in zip(maps, values, strict=False):
            np.copyto(plane, value, where=nearest)
    return maps
