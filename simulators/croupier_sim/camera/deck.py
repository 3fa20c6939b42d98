"""The simulator's own deck. Training never sees it, so reading it is a fair test."""

from functools import cache

import cv2
import numpy as np

from croupier_core.cards import Card
from croupier_sim.camera.paint import Colour, Image, fill, lettering, rounded_box, stamp

CARD_WIDTH, CARD_HEIGHT = 140, 196

# Cards are drawn three times their size and shrunk, which smooths every edge.
WIDTH, HEIGHT = 3 * CARD_WIDTH, 3 * CARD_HEIGHT
PAPER: Colour = (240, 246, 249)
RED: Colour = (44, 32, 200)
BLACK: Colour = (34, 28, 26)
GOLD: Colour = (78, 170, 214)
NAVY: Colour = (104, 54, 28)
SKIN: Colour = (190, 216, 242)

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
def face(card: Card) -> Image:
    """The face as a BGRA sprite."""
    ink = RED if card.suit in "HD" else BLACK
    sheet = np.full((HEIGHT, WIDTH, 3), PAPER, np.uint8)
    rank = "10" if card.rank == "T" else card.rank
    stamp(sheet, lettering(rank, 76, 72 if rank == "10" else 58), (54, 68), ink)
    stamp(sheet, _pip(card.suit, 58), (54, 148), ink)
    if card.rank in HEADWEAR:
        _draw_court(sheet, card, ink)
    _draw_pips(sheet, card.suit, MIRRORED_PIPS.get(card.rank, []), ink)
    sheet[HEIGHT // 2 :] = sheet[: HEIGHT // 2][::-1, ::-1]
    _draw_pips(sheet, card.suit, SINGLE_PIPS.get(card.rank, []), ink)
    if card.rank == "A":
        stamp(sheet, _pip(card.suit, 170), (WIDTH / 2, HEIGHT / 2), ink)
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
    sheet = np.full((HEIGHT, WIDTH, 3), PAPER, np.uint8)
    stamp(sheet, panel, (WIDTH / 2, HEIGHT / 2), lattice)
    return _cut_out(sheet)


def bent(card: Card, lifted: float) -> Image:
    """A face-down card with a share of its length folded back to show the end of the face."""
    sprite = back().copy()
    flap = round(CARD_HEIGHT * lifted)
    fold = CARD_HEIGHT - flap
    shown = face(card)[:flap].copy()
    curl = np.linspace(1, 0.7, flap)[:, None, None]
    shown[..., :3] = shown[..., :3] * curl
    np.copyto(sprite[fold - flap : fold, :, :3], shown[..., :3], where=shown[..., 3:] > 127)
    sprite[fold:, :, 3] = 0
    return sprite


def _cut_out(sheet: Image) -> Image:
    outline = np.zeros((HEIGHT, WIDTH), np.uint8)
    rounded_box(outline, 1, 24, 255)
    sprite = np.dstack([sheet, outline])
    return cv2.resize(sprite, (CARD_WIDTH, CARD_HEIGHT), interpolation=cv2.INTER_AREA)


def _draw_pips(sheet: Image, suit: str, places: list[tuple[int, float]], ink: Colour) -> None:
    for column, height in places:
        stamp(sheet, _pip(suit, 80), (WIDTH / 2 + 68 * column, HEIGHT / 2 - 182 * height), ink)


def _draw_court(sheet: Image, card: Card, ink: Colour) -> None:
    x, waist = WIDTH // 2, HEIGHT // 2
    robe, sash = (RED, NAVY) if ink == RED else (NAVY, RED)
    frame = (104, 56), (WIDTH - 105, HEIGHT - 57)
    cv2.rectangle(sheet, *frame, (208, 232, 242), -1)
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
    cv2.rectangle(sheet, *frame, GOLD, 4)


@cache
def _pip(suit: str, height: int) -> Image:
    mask = np.zeros((400, 400), np.uint8)
    t = np.linspace(0, 2 * np.pi, 120)
    across = np.sin(t) * np.abs(np.sin(t)) ** 1.3
    down = (12 - 13 * np.cos(t) + 5 * np.cos(2 * t) + 2 * np.cos(3 * t) + np.cos(4 * t)) / 29
    if suit == "H":
        fill(mask, np.c_[200 + 188 * across, 6 + 390 * down], 255)
    elif suit == "S":
        fill(mask, np.c_[200 + 172 * across, 322 - 320 * down], 255)
    elif suit == "D":
        x, y = (np.sign(wave) * np.abs(wave) ** 2.3 for wave in (np.sin(t), np.cos(t)))
        fill(mask, np.c_[200 + 160 * x, 200 + 199 * y], 255)
    else:
        for leaf in (200, 92), (96, 238), (304, 238):
            cv2.circle(mask, leaf, 88, 255, -1)
        cv2.circle(mask, (200, 205), 44, 255, -1)
    if suit in "SC":
        fill(mask, [(190, 220), (210, 220), (222, 340), (266, 398), (134, 398), (178, 340)], 255)
    return cv2.resize(mask, (height, height), interpolation=cv2.INTER_AREA)
