"""Cards thrown on a table and photographed, with the truth about every corner index."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from croupier_vision.crops import STUDIO_INDEX, Pixels, Pose
from croupier_vision.styles import Style
from training.art import Art
from training.backs import draw_back, draw_joker
from training.brushes import Box
from training.chance import Colour, Dice
from training.classic import draw_classic
from training.designs import Design, Face, Label, random_design, random_marks
from training.hard_cases import HardCases
from training.lens import photograph
from training.props import backdrop, caption, chip, fingers
from training.studio import draw_studio

OVERSAMPLE = 1.5  # scenes are drawn larger and shrunk, for clean edges
STUDIO_SHARE = 0.22


@dataclass(frozen=True)
class Index:
    label: Label
    pose: Pose
    visible: float  # the share on show of the rank or the suit, whichever is less
    legible: float  # the same for all that its view holds, which on a studio card is both ends
    card_centre: complex
    on_right: bool  # in the top right corner, as in four-corner decks


@dataclass(frozen=True)
class Scene:
    style: Style
    jpeg: bytes
    grey: bool
    indices: list[Index]

    def image(self) -> Pixels:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


def make_scene(art: Art, dice: Dice, hard: HardCases | None = None) -> Scene:
    """With `hard`, its cards are hard cases, and large enough to tell."""
    studio = not hard and dice.chance(STUDIO_SHARE)
    style, draw_face = (Style.STUDIO, draw_studio) if studio else (Style.CLASSIC, draw_classic)
    index = dice.spread(30, 70) if studio else dice.spread(24 if hard else 16, 54)
    design = random_design(dice, style, index * OVERSAMPLE)
    span = dice.uniform(2.2, 2.8) if studio else dice.uniform(1.7, 2.1)
    side = max(160, round(design.height / OVERSAMPLE * span)) // 2 * 2
    drawn = round(side * OVERSAMPLE)
    image = backdrop(art, dice, drawn, design.index)
    owner = np.zeros((drawn, drawn), np.uint8)  # which card is uppermost at each pixel
    flattest = 0.36 if index > 22 else 0.6  # or nothing would be left to read
    oblique = dice.chance(0.7 if studio else 0.45)
    squash = dice.uniform(flattest, 0.85) if oblique else dice.uniform(0.8, 1)
    camera = _camera(dice, drawn, squash)
    white = dice.uniform(215, 255)
    paper = white - dice.spread(1, 30), white - dice.uniform(0, 6), white

    laid = []
    for number, placement in enumerate(_placements(dice, design, drawn), start=1):
        matrix = camera @ placement
        if dice.chance(0.08):
            draw = draw_joker if dice.chance(0.2) else draw_back
            _lay(dice, image, owner, draw(art, dice, design, paper), matrix, 0, paper)
        else:
            marks = random_marks(art, dice, design)
            face = draw_face(art, dice, design, hard.harder(dice, marks) if hard else marks, paper)
            _lay(dice, image, owner, face.pixels, matrix, number, paper)
            laid.append((face, matrix, number))
    scale = design.height * 0.25 if studio else design.index
    for _ in range(dice.choice((0, 0, 0, 1, 2))):
        chip(art, dice, image, owner, scale)
    if dice.chance(0.15):
        fingers(dice, image, owner, scale)
    if dice.chance(0.35 if studio else 0.03):
        caption(art, dice, image, owner, design.index)

    indices = [each for card in laid for each in _indices(design, owner, *card)]
    image = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)
    grey = dice.chance(0.025)
    return Scene(style, photograph(dice, image, index * 0.7**studio, grey=grey), grey, indices)


def _camera(dice: Dice, side: int, squash: float) -> Pixels:
    """From the table, whose origin is the middle of the picture, to pixels."""
    lean = (1 - squash) * dice.uniform(0, 1.1) / side
    tilt = np.array([[squash**-0.25, 0, 0], [0, squash**0.75, 0], [0, -lean, 1]])
    return np.asarray(_rigid(complex(side, side) / 2, dice.uniform(0, math.tau)) @ tilt)


def _rigid(shift: complex, turn: float) -> Pixels:
    cos, sin = math.cos(turn), math.sin(turn)
    return np.array([[cos, -sin, shift.real], [sin, cos, shift.imag], [0, 0, 1]])


def _placements(dice: Dice, design: Design, side: int) -> list[Pixels]:
    """Cards strewn, fanned, stepped and set in rows."""
    placements: list[Pixels] = []
    centre, turn, tidy = 0j, 0.0, dice.random()
    studio = design.style is Style.STUDIO
    corner = _rigid(-complex(design.width, design.height) / 2, 0)
    for _ in range(dice.randint(2, 6)):
        if placements and dice.chance(tidy**0.5 if studio else tidy):
            if dice.chance(0.6 if studio else 0.1):
                step = complex(
                    dice.uniform(-0.7, 0.7), dice.choice((-1, 1)) * dice.uniform(0.5, 1.2)
                )
                bend = dice.gauss(0, 0.12)
            elif dice.chance(0.65):
                step = complex(dice.uniform(0.16, 0.85), dice.gauss(0, 0.25))
                bend = dice.gauss(0.08, 0.15)
            elif dice.chance(0.7):
                step = complex(dice.choice((-1, 1)) * dice.uniform(1, 1.25), dice.gauss(0, 0.08))
                bend = dice.gauss(0, 0.05)
            else:
                step, bend = complex(dice.uniform(0.7, 1.4), dice.gauss(0, 0.15)), math.pi / 2
            centre += cmath.rect(design.width, turn) * step
            turn += bend
        else:
            centre = complex(dice.uniform(-0.33, 0.33), dice.uniform(-0.4, 0.4)) * side
            # A studio's cards mostly face its camera.
            turn = dice.gauss(0, 0.5) if studio and dice.chance(0.5) else dice.uniform(0, math.tau)
        placements.append(_rigid(centre, turn) @ corner)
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
    shade = dice.uniform(0.35, 0.97)
    edge = [channel * shade for channel in paper]
    cv2.polylines(area, polygon, True, edge, dice.choice((1, 1, 2)), cv2.LINE_AA, shift=4)


def _project(matrix: Pixels, points: Pixels) -> Pixels:
    x, y, depth = matrix @ np.stack([points.real, points.imag, np.ones(len(points))])
    return np.asarray((x + 1j * y) / depth)


def _indices(design: Design, owner: Pixels, face: Face, matrix: Pixels, number: int) -> list[Index]:
    middle, studio = complex(design.width, design.height) / 2, design.style is Style.STUDIO
    down, right = design.index * 0.5j, design.width * STUDIO_INDEX / 2
    found = []
    for corner in face.corners:
        frame = [*(corner.centre + way for way in (-down, down, -right, right)), middle]
        grids = [_grid(box) for box in (corner.rank, *corner.pips)]
        flat = np.concatenate([frame, *grids])
        ends = [_project(matrix, each - (0.5 + 0.5j)) for each in (flat, 2 * middle - flat)]
        shares = [_shares(owner == number, seen[5:].reshape(len(grids), -1)) for seen in ends]
        visible = [min(rank, max(pips), corner.clear) for rank, *pips in shares]
        for seen, share, shown in zip(ends, shares, visible, strict=True):
            head, foot, near, far, centre = map(
                complex, (seen[:5] + 1 + 1j) / OVERSAMPLE - (0.5 + 0.5j)
            )
            skew = cmath.log((far - near) / (foot - head) * 1j) if studio else 0j
            if any(share):
                pose = Pose((head + foot) / 2, foot - head, skew)
                legible = max(visible) if studio else shown
                found.append(Index(face.label, pose, shown, legible, centre, corner.on_right))
    return found


def _shares(uppermost: Pixels, grids: Pixels) -> list[float]:
    """How much of each grid of points is on show."""
    columns, rows = grids.real.round().astype(int), grids.imag.round().astype(int)
    inside = (np.minimum(columns, rows) >= 0) & (np.maximum(columns, rows) < len(uppermost))
    return [float(row.mean()) for row in inside & uppermost[rows * inside, columns * inside]]


def _grid(box: Box) -> Pixels:
    x, y, width, height = box
    steps = np.linspace(-0.42, 0.42, 6)
    return np.asarray((x + steps * width)[None] + 1j * (y + steps * height)[:, None]).ravel()
