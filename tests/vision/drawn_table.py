"""Draws cards on felt for the reader's tests, in lettering and suits that training never sees."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from croupier_core.cards import DECK, RANKS

WIDTH, HEIGHT, INDEX = 250, 350, 80  # of a card as it is drawn, before it is laid
RED, BLACK, PAPER, FELT = (40, 35, 200), (30, 28, 28), (238, 243, 245), (60, 105, 25)
LAYOUTS = ("side by side", "overlapping", "stacked downwards", "sideways", "end to end", "fanned")


@dataclass(frozen=True)
class Laid:
    card: str | None  # None lies face down
    centre: complex
    turn: float = 0
    ink: tuple | None = None  # in place of its suit's own
    shadow: bool = False
    size: float = 1


def suit_outlines(suit):
    angle = np.linspace(0, math.tau, 60)
    heart = (
        np.sin(angle) ** 3 - 1j * (np.cos(np.outer(angle, [1, 2, 3, 4])) @ [13, -5, -2, -1]) / 15
    )
    heart -= 0.17j
    stem, leaf = np.array([0, 0.3 + 1j, -0.3 + 1j]), 0.44 * np.exp(1j * angle)
    return {
        "H": [heart],
        "D": [np.array([-1j, 0.85, 1j, -0.85])],
        "S": [heart.real - 0.82j * heart.imag - 0.2j, stem],
        "C": [leaf - 0.55j, leaf + 0.55 + 0.2j, leaf - 0.55 + 0.2j, leaf * 0.6, stem],
    }[suit]


def draw_suit(image, suit, centre, size, ink):
    for outline in suit_outlines(suit):
        points = np.stack([outline.real * 0.88, outline.imag], 1) * size / 2 + centre
        cv2.fillPoly(image, [(points * 16).astype(np.int32)], ink, cv2.LINE_AA, 4)


def foreign_mask(letter):
    """OpenCV would draw a question mark. Needs Debian's fonts-noto-cjk."""
    sheet, font = Image.new("L", (120, 160)), ImageFont.truetype("NotoSansCJK-Bold.ttc", 90)
    ImageDraw.Draw(sheet).text((10, 10), letter, 255, font)
    ink = np.asarray(sheet.crop(sheet.getbbox()))
    ink = np.pad(ink, (((max(ink.shape) - len(ink)) // 2,) * 2, (0, 0)))
    return cv2.resize(ink, (38, 44), interpolation=cv2.INTER_AREA)[..., None] / 255


def rank_mask(rank):
    if not rank.isascii():
        return foreign_mask(rank)
    sheet = np.zeros((120, 160), np.uint8)
    cv2.putText(sheet, rank.replace("T", "10"), (10, 90), cv2.FONT_HERSHEY_SIMPLEX, 2.5, 255, 5)
    left, top, width, height = cv2.boundingRect(sheet)
    size = {"T": 38, "J": 24}.get(rank, 30), 44
    ink = sheet[top : top + height, left : left + width]
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA)[..., None] / 255


def face(card, four_corners, ink=None):
    image = np.full((HEIGHT, WIDTH, 3), PAPER, np.uint8)
    if card is None:
        for x in range(-HEIGHT, WIDTH + HEIGHT, 18):
            for lean in (-HEIGHT, HEIGHT):
                cv2.line(image[14:-14, 14:-14], (x, 0), (x + lean, HEIGHT), RED, 5)
        return image
    rank, suit = card
    ink = ink or (RED if suit in "HD" else BLACK)
    mask, count = rank_mask(rank), RANKS.index(rank) + 1 if rank in RANKS else 11
    for _ in range(2):
        for x in (28, WIDTH - 28) if four_corners else (28,):
            area = image[16:60, x - mask.shape[1] // 2 : x + mask.shape[1] // 2]
            area[:] = area * (1 - mask) + mask * ink
            draw_suit(image, suit, (x, 16 + INDEX - 15), 30, ink)
        if count > 10:
            cv2.rectangle(image, (55, 40), (WIDTH - 55, HEIGHT - 40), (150, 80, 30), 2)
            cv2.ellipse(image, (135, 135), (40, 60), 20, 0, 360, (40, 170, 220), -1)
        else:
            for x, y in [(82, 70), (168, 70), (82, 140), (168, 140), (125, 105)][: count // 2]:
                draw_suit(image, suit, (x, y), 46, ink)
        image = cv2.rotate(image, cv2.ROTATE_180)
    if count in (1, 3, 5, 7, 9):
        draw_suit(image, suit, (WIDTH / 2, HEIGHT / 2), 46, ink)
    return image


def card_width(index_px):
    return WIDTH * index_px / INDEX


def table(cards, index_px=32, *, size=(640, 480), four_corners=False, squash=1.0):
    """A picture of the cards, laid in order. `squash` foreshortens it, as a low camera would."""
    image = np.full((size[1], size[0], 3), FELT, np.uint8)
    cv2.putText(image, "BANKER 8 TO 1", (20, 45), cv2.FONT_HERSHEY_SIMPLEX, 1.2, (90, 210, 230), 2)
    for laid in cards:
        scale = laid.size * index_px / INDEX
        drawn = face(laid.card, four_corners, laid.ink)
        cv2.rectangle(drawn, (0, 0), (WIDTH - 1, HEIGHT - 1), (170, 170, 170), 3)
        drawn = cv2.GaussianBlur(drawn, (0, 0), 0.4 / scale)
        factor = cmath.rect(scale, laid.turn)
        shift = laid.centre - factor * complex(WIDTH, HEIGHT) / 2
        matrix = [[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]]
        if laid.shadow:
            below, dark = np.add(matrix, [[0, 0, 1], [0, 0, 2]]), np.full_like(drawn, 15)
            cv2.warpAffine(dark, below, size, image, borderMode=cv2.BORDER_TRANSPARENT)
        cv2.warpAffine(drawn, np.array(matrix), size, image, borderMode=cv2.BORDER_TRANSPARENT)
    image = cv2.resize(image, None, fx=1, fy=squash, interpolation=cv2.INTER_AREA)
    return cv2.imdecode(cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 85))[1], 1)


def two_cards(dice, layout, index_px, *, twins=True):
    """Two cards about the middle of a 640 by 480 table, each with at least one index on show."""
    step, bend = {
        "side by side": (dice.uniform(1.0, 1.3) + dice.uniform(-0.1, 0.1) * 1j, 0),
        "overlapping": (dice.uniform(0.3, 0.8) + dice.uniform(-0.2, 0.2) * 1j, 0),
        "stacked downwards": (dice.uniform(-0.1, 0.2) + dice.uniform(0.5, 1.0) * 1j, 0),
        "sideways": (dice.uniform(0.6, 1.4), math.pi / 2),
        "end to end": (dice.uniform(1.4, 1.55) * 1j, 0),
        "fanned": (dice.uniform(0.25, 0.4) + 0.05j, dice.uniform(0.2, 0.4)),
    }[layout]
    turn = dice.uniform(0, math.tau)
    half = step * cmath.rect(card_width(index_px), turn) / 2
    first, second = dice.sample(DECK, 2)
    return [
        Laid(first, 320 + 240j - half, turn),
        Laid(first if twins else second, 320 + 240j + half, turn + bend + dice.gauss(0, 0.03)),
    ]
