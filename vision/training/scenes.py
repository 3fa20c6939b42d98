"""Cards thrown on a table and photographed, with the truth about every corner index."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from croupier_core.cards import DECK, Card
from croupier_vision.crops import Pixels, Pose
from training.art import Art
from training.chance import Colour, Dice
from training.faces import Box, Cut, Face, draw_back, draw_face, draw_joker, random_cut
from training.lens import photograph
from training.props import backdrop, chip, fingers

OVERSAMPLE = 1.5  # scenes are drawn larger and shrunk, for clean edges


@dataclass(frozen=True)
class Index:
    card: Card
    pose: Pose
    visible: float  # the share on show of the rank or the suit, whichever is less
    card_centre: complex
    on_right: bool  # in the top right corner, as in four-corner decks


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    indices: list[Index]

    def image(self) -> Pixels:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


def make_scene(art: Art, dice: Dice) -> Scene:
    index = dice.spread(19, 54)
    cut = random_cut(dice, index * OVERSAMPLE)
    side = max(160, round(cut.height / OVERSAMPLE * dice.uniform(1.7, 2.1))) // 2 * 2
    drawn = round(side * OVERSAMPLE)
    image = backdrop(art, dice, drawn, cut.index)
    owner = np.zeros((drawn, drawn), np.uint8)  # which card is uppermost at each pixel
    camera, white = _camera(dice, drawn), dice.uniform(215, 255)
    paper = white - dice.spread(1, 30), white - dice.uniform(0, 6), white

    laid = []
    for number, placement in enumerate(_placements(dice, cut, drawn), start=1):
        matrix = camera @ placement
        if dice.chance(0.08):
            draw = draw_joker if dice.chance(0.2) else draw_back
            _lay(dice, image, owner, draw(art, dice, cut, paper), matrix, 0, paper)
        else:
            # Black suits are the harder pair to tell apart, so they come up more often.
            card = dice.choices(DECK, [1.5 if card.suit in "SC" else 1 for card in DECK])[0]
            face = draw_face(art, dice, cut, card, paper)
            _lay(dice, image, owner, face.pixels, matrix, number, paper)
            laid.append((card, face, matrix, number))
    for _ in range(dice.choice((0, 0, 0, 1, 2))):
        chip(art, dice, image, owner, cut.index)
    if dice.chance(0.15):
        fingers(dice, image, owner, cut.index)

    indices = [each for card in laid for each in _indices(cut, owner, *card)]
    image = cv2.resize(cv2.blur(image, (2, 2)), (side, side))
    return Scene(photograph(dice, image, index), indices)


def _camera(dice: Dice, side: int) -> Pixels:
    """From the table, whose origin is the middle of the picture, to pixels."""
    squash = dice.uniform(0.8, 1) if dice.chance(0.5) else dice.uniform(0.38, 0.85)
    lean = (1 - squash) * dice.uniform(0, 1.1) / side
    tilt = np.array([[squash**-0.25, 0, 0], [0, squash**0.75, 0], [0, -lean, 1]])
    return np.asarray(_rigid(complex(side, side) / 2, dice.uniform(0, math.tau)) @ tilt)


def _rigid(shift: complex, turn: float) -> Pixels:
    cos, sin = math.cos(turn), math.sin(turn)
    return np.array([[cos, -sin, shift.real], [sin, cos, shift.imag], [0, 0, 1]])


def _placements(dice: Dice, cut: Cut, side: int) -> list[Pixels]:
    """Cards strewn, fanned and set in rows."""
    placements: list[Pixels] = []
    centre, turn, tidy = 0j, 0.0, dice.random()
    for _ in range(dice.randint(2, 6)):
        if placements and dice.chance(tidy):
            if dice.chance(0.65):
                step = complex(dice.uniform(0.16, 0.85), dice.gauss(0, 0.25))
                bend = dice.gauss(0.08, 0.15)
            elif dice.chance(0.7):
                step = complex(dice.choice((-1, 1)) * dice.uniform(1, 1.25), dice.gauss(0, 0.08))
                bend = dice.gauss(0, 0.05)
            else:
                step, bend = complex(dice.uniform(0.7, 1.4), dice.gauss(0, 0.15)), math.pi / 2
            centre += cmath.rect(cut.width, turn) * step
            turn += bend
        else:
            centre = complex(dice.uniform(-0.33, 0.33), dice.uniform(-0.4, 0.4)) * side
            turn = dice.uniform(0, math.tau)
        placements.append(_rigid(centre, turn) @ _rigid(-complex(cut.width, cut.height) / 2, 0))
    return placements


def _lay(
    dice: Dice,
    image: Pixels,
    owner: Pixels,
    card: Pixels,
    matrix: Pixels,
    number: int,
    paper: Colour,
) -> None:
    height, width = card.shape[:2]
    radius = width * 0.055
    corners = (
        complex(width - 1 - radius, height - 1 - radius),
        complex(radius, height - 1 - radius),
        complex(radius, radius),
        complex(width - 1 - radius, radius),
    )
    arcs = [
        corner + radius * np.exp(0.5j * np.pi * (quarter + np.linspace(0, 1, 4)))
        for quarter, corner in enumerate(corners)
    ]
    outline = _project(matrix, np.concatenate(arcs))
    points = np.stack([outline.real, outline.imag], axis=1)
    left, top = np.clip(points.min(axis=0) - 3, 0, len(image)).astype(int)
    right, bottom = np.clip(points.max(axis=0) + 4, 0, len(image)).astype(int)
    area = image[top:bottom, left:right]
    if not area.size:
        return
    polygon = [((points - (left, top)) * 16).astype(np.int32)]
    mask = cv2.fillPoly(np.zeros(area.shape[:2], np.uint8), polygon, 1, shift=4)
    shifted = _rigid(-complex(left, top), 0) @ matrix
    warped = cv2.warpPerspective(card, shifted, mask.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    cv2.copyTo(cv2.convertScaleAbs(warped, None, dice.uniform(0.93, 1.02)), mask, area)
    owner[top:bottom, left:right][mask > 0] = number
    # On a white card or table, a faint line of shadow is all that shows of an edge.
    shade = dice.uniform(0.45, 0.97)
    edge = [channel * shade for channel in paper]
    cv2.polylines(area, polygon, True, edge, dice.choice((1, 1, 2)), cv2.LINE_AA, shift=4)


def _project(matrix: Pixels, points: Pixels) -> Pixels:
    x, y, depth = matrix @ np.stack([points.real, points.imag, np.ones(len(points))])
    return np.asarray((x + 1j * y) / depth)


def _indices(
    cut: Cut, owner: Pixels, card: Card, face: Face, matrix: Pixels, number: int
) -> list[Index]:
    x, y, _, height = face.rank_box
    top = complex(x, y - height / 2)
    middle = complex(cut.width, cut.height) / 2
    flat = np.array(
        [top, top + cut.index * 1j, middle, *_grid(face.rank_box), *_grid(face.suit_box)]
    )
    found = []
    for on_right in (False, True) if cut.four_corners else (False,):
        upper = cut.width - flat.conj() if on_right else flat
        for points in (upper, 2 * middle - upper):
            seen = _project(matrix, points - (0.5 + 0.5j))
            columns, rows = seen[3:].real.round().astype(int), seen[3:].imag.round().astype(int)
            inside = (np.minimum(columns, rows) >= 0) & (np.maximum(columns, rows) < len(owner))
            shown = inside & (owner[rows * inside, columns * inside] == number)
            head, foot, centre = map(complex, (seen[:3] + 1 + 1j) / OVERSAMPLE - (0.5 + 0.5j))
            if shown.any():
                visible = float(shown.reshape(2, -1).mean(axis=1).min())
                pose = Pose((head + foot) / 2, foot - head)
                found.append(Index(card, pose, visible, centre, on_right))
    return found


def _grid(box: Box) -> Pixels:
    x, y, width, height = box
    steps = np.linspace(-0.42, 0.42, 6)
    return np.asarray((x + steps * width)[None] + 1j * (y + steps * height)[:, None]).ravel()
