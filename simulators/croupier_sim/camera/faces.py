"""Draws the simulator's own cards. Training never sees them, so reading them is a fair test."""

import random
from functools import cache

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_sim.camera.paint import Colour, Image, fill, lettering, plain, rounded_box, stamp
from croupier_sim.camera.strokes import written
from croupier_sim.common.decks import HEIGHT, WIDTH, Design

# Cards are drawn three times their size and shrunk, which smooths every edge.
SHRINK = 3
CARD_WIDTH, CARD_HEIGHT = WIDTH // SHRINK, HEIGHT // SHRINK
MIDDLE = WIDTH / 2, HEIGHT / 2

PAPER: Colour = (240, 246, 249)
RED: Colour = (44, 32, 200)
BLACK: Colour = (34, 28, 26)
GOLD: Colour = (78, 170, 214)
NAVY: Colour = (104, 54, 28)
SKIN: Colour = (190, 216, 242)
SKY: Colour = (196, 150, 50)

# Pips of the upper half as (column, height above the middle); the lower half mirrors them.
CORNERS = [(-1, 1.0), (1, 1.0)]
INNER = [(-1, 0.34), (1, 0.34)]
MIRRORED_PIPS = {
    "2": [(0, 1.0)],
    "3": [(0, 1.0)],
    "4": CORNERS,
    "5": CORNERS,
    "6": CORNERS,
    "7": CORNERS,
    "8": [*CORNERS, (0, 0.5)],
    "9": CORNERS + INNER,
    "T": [*CORNERS, *INNER, (0, 0.67)],
}
SIDES = [(-1, 0.0), (1, 0.0)]
SINGLE_PIPS = {
    "3": [(0, 0.0)],
    "5": [(0, 0.0)],
    "6": SIDES,
    "7": [*SIDES, (0, 0.5)],
    "8": SIDES,
    "9": [(0, 0.0)],
}
HEADWEAR = {
    "K": [(-42, 0), (-52, -58), (-24, -30), (0, -66), (24, -30), (52, -58), (42, 0)],
    "Q": [(-40, 0), (-46, -30), (-28, -20), (-18, -42), (0, -54), (18, -42), (28, -20), (46, -30),
          (40, 0)],
    "J": [(-42, 2), (-58, -22), (-20, -44), (36, -40), (66, -62), (54, -20), (42, 2)],
}  # fmt: skip


@cache
def face(card: Card, design: Design) -> Image:
    """The face as a BGRA sprite."""
    sheet = plain(WIDTH, HEIGHT, PAPER)
    if design.pattern == "studio":
        _draw_studio(sheet, card, design)
    elif design.pattern == "jumbo":
        _draw_panel(sheet, card, design)
        _draw_indices(sheet, card, design)
    else:
        _draw_middle(sheet, card, design)
        _draw_indices(sheet, card, design)
    return _cut_out(sheet)


@cache
def back() -> Image:
    """The back as a BGRA sprite."""
    lattice = np.full((HEIGHT, WIDTH, 3), (48, 30, 132), np.uint8)
    for x in range(-HEIGHT, WIDTH, 36):
        cv2.line(lattice, (x, 0), (x + HEIGHT, HEIGHT), (96, 100, 186), 3, cv2.LINE_AA)
        cv2.line(lattice, (x, HEIGHT), (x + HEIGHT, 0), (96, 100, 186), 3, cv2.LINE_AA)
    for radius, colour in (96, GOLD), (88, (48, 30, 132)), (56, GOLD), (50, (48, 30, 132)):
        cv2.circle(lattice, (WIDTH // 2, HEIGHT // 2), radius, colour, -1, cv2.LINE_AA)
    panel = np.zeros((HEIGHT, WIDTH), np.uint8)
    rounded_box(panel, 24, 14, 255)
    sheet = plain(WIDTH, HEIGHT, PAPER)
    stamp(sheet, panel, MIDDLE, lattice)
    return _cut_out(sheet)


def bent(card: Card, design: Design, lifted: float) -> Image:
    """A face-down card with a share of its length folded back to show the end of the face."""
    sprite = back().copy()
    flap = round(CARD_HEIGHT * lifted)
    fold = CARD_HEIGHT - flap
    shown = face(card, design)[:flap].copy()
    curl = np.linspace(1, 0.7, flap)[:, None, None]
    shown[..., :3] = shown[..., :3] * curl
    np.copyto(sprite[fold - flap : fold, :, :3], shown[..., :3], where=shown[..., 3:] > 127)
    sprite[fold:, :, 3] = 0
    return sprite


def _cut_out(sheet: Image) -> Image:
    outline = np.zeros((HEIGHT, WIDTH), np.uint8)
    rounded_box(outline, 1, 24, 255)
    sprite = cv2.merge([sheet, outline])
    return cv2.resize(sprite, (CARD_WIDTH, CARD_HEIGHT), interpolation=cv2.INTER_AREA)


def _ink(card: Card) -> Colour:
    return RED if card.suit in "HD" else BLACK


def _turn_about(sheet: Image) -> None:
    """Repeats the upper half below, upside down."""
    sheet[HEIGHT // 2 :] = cv2.flip(sheet[: HEIGHT // 2], -1)


def _rank(card: Card, design: Design) -> Image:
    label = design.label(card.rank)
    width, height = design.rank_size
    width = design.ten_width if label == "10" else width
    pen = design.letter_pen if card.rank in "AJQK" else design.number_pen
    return written(label, (width, height), pen) if pen else lettering(label, height, width)


def _draw_indices(sheet: Image, card: Card, design: Design) -> None:
    rank, pip = _rank(card, design), _pip(card.suit, design.suit_height, design)
    left, top = design.rank_at
    for _ in range(2):
        for x in (left, WIDTH - left)[: design.corners // 2]:
            stamp(sheet, rank, (x, top + len(rank) / 2), _ink(card))
            stamp(sheet, pip, (x, top + design.index_length - len(pip) / 2), _ink(card))
        cv2.flip(sheet, -1, sheet)


def _draw_studio(sheet: Image, card: Card, design: Design) -> None:
    """A huge rank with its suit beside it, and a barcode that reads alike from both ends."""
    rank, (x, top) = _rank(card, design), design.rank_at
    level = top + len(rank) / 2
    stamp(sheet, rank, (x + (rank.shape[1] - design.rank_size[0]) / 2, level), _ink(card))
    stamp(sheet, _pip(card.suit, design.suit_height, design), (0.78 * WIDTH, level), _ink(card))
    chance = random.Random(str(card))
    edges = np.cumsum([0, *(chance.choice((1, 1, 2)) for _ in range(chance.randint(5, 8)))])
    rows = np.round(HEIGHT * (0.39 + 0.11 * edges / edges[-1])).astype(int)
    for upper, lower in zip(rows[::2], rows[1::2], strict=False):
        sheet[upper:lower, round(0.36 * WIDTH) : round(0.64 * WIDTH)] = BLACK
    _turn_about(sheet)


def _draw_panel(sheet: Image, card: Card, design: Design) -> None:
    """Jumbo indices leave room for only a small picture, in a box."""
    whole = plain(WIDTH, HEIGHT, PAPER)
    _draw_middle(whole, card, design)
    left, top = 122, 130
    size = WIDTH - 2 * left, HEIGHT - 2 * top
    panel = cv2.resize(whole[50:-50, 88:-88], size, interpolation=cv2.INTER_AREA)
    sheet[top:-top, left:-left] = panel
    cv2.rectangle(sheet, (left, top, *size), SKY, 3)


def _draw_middle(sheet: Image, card: Card, design: Design) -> None:
    if card.rank in HEADWEAR:
        _draw_court(sheet, card, design)
    _draw_pips(sheet, card, design, MIRRORED_PIPS.get(card.rank, []))
    _turn_about(sheet)
    _draw_pips(sheet, card, design, SINGLE_PIPS.get(card.rank, []))
    if card.rank == "A":
        height = 170 if design.corners == 2 else 88
        stamp(sheet, _pip(card.suit, height, design), MIDDLE, _ink(card))


def _draw_pips(sheet: Image, card: Card, design: Design, places: list[tuple[int, float]]) -> None:
    for column, height in places:
        centre = WIDTH / 2 + 68 * column, HEIGHT / 2 - 182 * height
        stamp(sheet, _pip(card.suit, 80, design), centre, _ink(card))


def _draw_court(sheet: Image, card: Card, design: Design) -> None:
    """The upper half, in the frame that its pattern has."""
    if design.pattern in ("english", "jumbo"):
        frame = (104, 56), (WIDTH - 105, HEIGHT - 57)
        cv2.rectangle(sheet, *frame, (208, 232, 242), -1)
        _draw_figure(sheet, card)
        cv2.rectangle(sheet, *frame, GOLD, 4)
        return
    if design.pattern == "french":  # around the indices, one of which the large pip touches
        side, pip_at = [(20, HEIGHT // 2), (20, 18)], (110, 66)
    else:  # notched around them
        side, pip_at = [(26, HEIGHT // 2), (26, 136), (80, 136), (80, 26)], (124, 72)
    outline = [*side, *((WIDTH - 1 - x, y) for x, y in reversed(side))]
    cv2.polylines(sheet, [np.array(outline)], False, BLACK, 2, cv2.LINE_AA)
    for reach, colour in (164, SKY), (146, GOLD), (134, RED), (116, SKY):
        axes = reach, reach - 40
        cv2.ellipse(sheet, (WIDTH // 2, HEIGHT // 2), axes, 0, 0, 360, colour, -1, cv2.LINE_AA)
    _draw_figure(sheet, card)
    stamp(sheet, _pip(card.suit, 76, design), pip_at, _ink(card))


def _draw_figure(sheet: Image, card: Card) -> None:
    x, waist = WIDTH // 2, HEIGHT // 2
    robe, sash = (RED, NAVY) if _ink(card) == RED else (NAVY, RED)
    hair = 80 if card.rank == "Q" else 48
    cv2.ellipse(sheet, (x, 124 + hair * 3 // 4), (50, hair), 0, 0, 360, (40, 72, 116), -1)
    fill(
        sheet, [(106, waist), (120, 236), (x, 204), (WIDTH - 121, 236), (WIDTH - 107, waist)], robe
    )
    fill(sheet, [(132, 232), (158, 222), (x + 22, waist), (x - 22, waist)], sash)
    fill(sheet, [(x - 52, 220), (x, 200), (x + 52, 220), (x, 256)], GOLD)
    cv2.ellipse(sheet, (x, 164), (35, 46), 0, 0, 360, SKIN, -1)
    if card.rank == "K":
        beard = [(-35, 176), (0, 194), (35, 176), (22, 216), (0, 234), (-22, 216)]
        fill(sheet, np.add(beard, (x, 0)), (200, 204, 208))
    for eye in x - 14, x + 14:
        cv2.circle(sheet, (eye, 158), 4, BLACK, -1)
    cv2.ellipse(sheet, (x, 180), (11, 6), 0, 20, 160, RED, 3)
    fill(sheet, np.add(HEADWEAR[card.rank], (x, 136)), sash if card.rank == "J" else GOLD)


@cache
def _pip(suit: str, height: int, design: Design) -> Image:
    mask = np.zeros((400, 400), np.uint8)
    t = np.linspace(0, 2 * np.pi, 120)
    across = np.sin(t) * np.abs(np.sin(t)) ** 1.3
    down = (12 - 13 * np.cos(t) + 5 * np.cos(2 * t) + 2 * np.cos(3 * t) + np.cos(4 * t)) / 29
    if suit == "H":
        fill(mask, np.c_[200 + 188 * across, 6 + 390 * down], 255)
    elif suit == "S":
        fill(mask, np.c_[200 + 172 * across, 322 - 320 * down], 255)
    elif suit == "D":
        x, y = (np.sign(wave) * np.abs(wave) ** design.diamond for wave in (np.sin(t), np.cos(t)))
        fill(mask, np.c_[200 + 160 * x, 200 + 199 * y], 255)
    else:
        for leaf in (200, 92), (96, 238), (304, 238):
            cv2.circle(mask, leaf, 88, 255, -1)
        cv2.circle(mask, (200, 205), 44, 255, -1)
    if suit in "SC":
        stem = np.array([(-10, 220), (10, 220), (22, 340), (66, 398), (-66, 398), (-22, 340)])
        fill(mask, stem * (design.stem, 1) + (200, 0), 255)
    return cv2.resize(mask, (height, height), interpolation=cv2.INTER_AREA)
