"""Glyphs, court figures, backs and photographs, taken from Debian packages at training time."""

import subprocess
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from croupier_core.cards import RANKS, SUITS
from croupier_vision.crops import Pixels

# After its blank line come the fonts that only the polish uses.
_LIST = Path(__file__).with_name("packages.txt").read_text()
PACKAGES = _LIST.split()
FONT_PACKAGES, MORE_FONTS = (
    tuple(name for name in part.split() if name.startswith("fonts-"))
    for part in _LIST.split("\n\n")
)

# Slanted, hairline and pictorial faces, which no deck uses.
UNFIT_FONTS = (
    *("ital", "obli", "thin", "hair", "light", "math", "size", "integ", "nonuni", "vari"),
    *("d050", "z003", "symbolsps", "_k", "_i", "i.", "io.", "sl.", "so.", "bo.", "it.", "oi99"),
)
ENGLISH_DECKS = (
    *("anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "dondorf", "neoclassical"),
    *("paris", "tigullio"),
)
FOREIGN_DECKS = ("berlin", "rheinland", "guyenne-classic")  # their courts have other letters
# Letters and signs that are no rank or suit, so that the model learns to say so. Chinese, Japanese
# and Korean are left out, to test what it does with the unseen.
STRANGE_LETTERS = (
    "CEFGHLMNPSTUWXYZ"
    "adefhmnprstuwxyz&?#%$@+=£"
    "ДЖИЛЦЧШЩЫЮЯЂЉЊЋ"
    "ÆÞŁŒƎƏ"
    "ԱԲԳԴԵԹԺԻԽԾԿՀՃՄՆՊՎՐՒՔՖ"
    "აბგდეზთილნრსტუფქღყშჩცწჭხჯ"
    "אבחטלמעפצקשת"
    "กขคงจฉชญฐณดตทนปผพภมยลวศษสหอฮ"
    "अइकखगचजटडतदनपबमयरलवशसह"
    "حسصطعغفقكلمنهي"
)
STRANGE_PIPS = "★☆✚✖✪✠☀☾⚑⚓⚔⚜☂☎✂✈✋♔♕♖♘♜♞♪♫☯☮■▬◐"
CARD_PX = 400
AREA = cv2.INTER_AREA

Alphabet = dict[str, Pixels]  # masks cut to the ink, white on black


@dataclass
class Art:
    fonts: list[Alphabet] = field(default_factory=list)
    deck_ranks: list[Alphabet] = field(default_factory=list)
    suits: list[Alphabet] = field(default_factory=list)
    strange_letters: list[Pixels] = field(default_factory=list)
    strange_pips: list[Pixels] = field(default_factory=list)
    courts: list[Pixels] = field(default_factory=list)
    backs: list[Pixels] = field(default_factory=list)
    photographs: list[Pixels] = field(default_factory=list)


def load_art() -> Art:
    art = Art()
    for path in font_files():
        _add_font(art, path)
    for path in _files(("gnome-cards-data",), (".svgz",)):
        if path.stem in ENGLISH_DECKS + FOREIGN_DECKS:
            _add_deck(art, path)
    for path in _files(("mate-backgrounds",), (".jpg",)):
        photograph = np.asarray(Image.open(path).convert("RGB"))
        art.photographs.append(cv2.resize(photograph, (1000, 700), interpolation=AREA))
    return art


def with_more_fonts(art: Art) -> Art:
    more = Art()
    for path in font_files(MORE_FONTS):
        _add_font(more, path)
    return replace(art, fonts=more.fonts)


def trimmed(mask: Pixels) -> Pixels:
    left, top, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[top : top + height, left : left + width].copy()


def _files(packages: tuple[str, ...], suffixes: tuple[str, ...]) -> list[Path]:
    listing = subprocess.run(["dpkg", "-L", *packages], capture_output=True, text=True)
    if listing.returncode:
        raise SystemExit(f"Art is missing. Run: apt-get install {' '.join(PACKAGES)}")
    paths = (Path(line) for line in listing.stdout.splitlines() if line.endswith(suffixes))
    return sorted({path.resolve() for path in paths})


def font_files(packages: tuple[str, ...] = FONT_PACKAGES) -> list[Path]:
    return _files(packages, (".ttf", ".otf"))


def lettered(font: ImageFont.FreeTypeFont, names: str, letters: str) -> Alphabet:
    """Those of the letters that the font has."""

    def glyph(letter: str) -> Pixels:
        sheet = Image.new("L", (180, 180))
        ImageDraw.Draw(sheet).text((30, 20), letter, fill=255, font=font)
        return trimmed(np.asarray(sheet))

    missing, glyphs = glyph("\U0010fffd"), zip(names, map(glyph, letters), strict=True)
    return {name: mask for name, mask in glyphs if mask.size and not np.array_equal(mask, missing)}


def _add_font(art: Art, path: Path) -> None:
    if any(word in path.name.lower() for word in UNFIT_FONTS):
        return
    alphabet = partial(lettered, ImageFont.truetype(path, 88))
    letters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabdeghknorsty$:%"
    if len(latin := alphabet(letters, letters)) == len(letters):
        art.fonts.append(latin | alphabet("Д", "Д"))
    suits = alphabet(SUITS, "♠♥♦♣")
    if len(suits) == 4 and not any(np.array_equal(suits["C"], each["C"]) for each in art.suits):
        art.suits.append(suits)
    art.strange_letters += alphabet(STRANGE_LETTERS, STRANGE_LETTERS).values()
    art.strange_pips += alphabet(STRANGE_PIPS, STRANGE_PIPS).values()


def _add_deck(art: Art, path: Path) -> None:
    """A sheet has 13 columns, and rows of clubs, diamonds, hearts, spades, then the back."""
    size = ("-w", str(13 * CARD_PX), "-h", str(5 * CARD_PX * 3 // 2))
    png = subprocess.check_output(["rsvg-convert", "-b", "white", *size, str(path)])
    sheet = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))
    cards = [np.hsplit(row, 13) for row in np.vsplit(sheet, 5)]

    art.backs.append(cv2.resize(cards[4][2][20:-20, 20:-20], (180, 260), interpolation=AREA))
    for row in cards[:4]:
        for court in row[10:]:
            art.courts.append(cv2.resize(court[30:-30, 75:-75], (130, 260), interpolation=AREA))
    art.suits.append(
        {suit: _ink(cards[row][2], (100, 200, 300, 400)) for row, suit in enumerate("CDHS")}
    )
    ranks = RANKS if path.stem in ENGLISH_DECKS else RANKS[1:10]
    found = {rank: _rank(cards[3][RANKS.index(rank)]) for rank in ranks}
    art.deck_ranks.append({rank: mask for rank, mask in found.items() if mask.size})


def _ink(card: Pixels, box: tuple[int, int, int, int]) -> Pixels:
    """The largest patch of ink in the box."""
    left, top, right, bottom = box
    ink = (card[top:bottom, left:right].min(axis=2) < 140).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    largest = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    return trimmed((labels == largest).astype(np.uint8) * 255)


def _rank(card: Pixels) -> Pixels:
    """The patches of ink that lie wholly in the corner, level with the topmost."""
    ink = (card[:135, :105].max(axis=2) < 140).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    tops = {
        label: top
        for label, (left, top, width, height, _) in enumerate(stats)
        if label and 35 < height < 110 and 1 < left < 60 and left + width < 105 and top < 50
    }
    level = [label for label, top in tops.items() if top < min(tops.values()) + 10]
    return trimmed(np.isin(labels, level).astype(np.uint8) * 255)
