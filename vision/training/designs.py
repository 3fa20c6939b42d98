"""What the cards of a scene share, and what is printed on each."""

from dataclasses import dataclass

from croupier_core.cards import RANKS, SUITS
from croupier_vision.crops import STUDIO_INDEX, Pixels
from croupier_vision.styles import RANK_OF, Style
from training.art import Art
from training.brushes import Box
from training.chance import Colour, Dice
from training.glyphs import rank_glyph, strange_glyph, suit_glyph

# How often each glyph is dealt. Those that only one language has come up more than their share.
_NUMBERS = "23456789T"
ENGLISH = RANKS + "8TJQ"
FRENCH = _NUMBERS + "T" + "1VDR" * 4
GERMAN = _NUMBERS + "8T" + "AAKK" + "D" * 4 + "B" * 8
FOREIGN = "289TAAJJQQKK"  # only the bodies: the glyphs are strange


@dataclass(frozen=True)
class Design:
    """Sizes are in pixels of the flat card."""

    style: Style
    glyphs: str
    width: int
    height: int
    index: float
    four_corners: bool

    @property
    def jumbo(self) -> bool:
        return self.index > 0.29 * self.height


@dataclass(frozen=True)
class Label:
    glyph: str | None  # None if it is strange
    suit: str | None
    red: bool  # or blue, in a four-colour deck


@dataclass(frozen=True)
class Marks:
    """What one card is printed with."""

    label: Label
    rank: str  # which its pips or its figure show
    glyph: Pixels
    pip: Pixels
    ink: Colour


@dataclass(frozen=True)
class Corner:
    """An index at the top of a flat card. The card has its twin at the foot."""

    centre: complex
    rank: Box
    pips: tuple[Box, ...]  # any one of them tells the suit
    on_right: bool = False
    clear: float = 1  # less if something is printed over it


@dataclass(frozen=True)
class Face:
    pixels: Pixels
    label: Label
    corners: list[Corner]


def random_design(dice: Dice, style: Style, index: float) -> Design:
    if style is Style.STUDIO:
        glyphs = dice.choices((ENGLISH, FRENCH, GERMAN, FOREIGN), (88, 2, 1, 9))[0]
        share, four_corners = STUDIO_INDEX, False
    else:
        glyphs = dice.choices((ENGLISH, FRENCH, GERMAN, FOREIGN), (62, 17, 9, 12))[0]
        english = glyphs == ENGLISH
        if dice.chance(0.27 if english else 0.12):
            share = dice.uniform(0.27, 0.42)
        else:
            share = dice.uniform(0.145, 0.27) if english else dice.uniform(0.125, 0.24)
        four_corners = dice.chance(0.22 if english else 0.65)
    height = index / share
    width = height * dice.uniform(0.61, 0.74)
    return Design(style, glyphs, round(width), round(height), index, four_corners)


def random_marks(art: Art, dice: Dice, design: Design) -> Marks:
    glyph, strange = dice.choice(design.glyphs), design.glyphs == FOREIGN
    boldness = dice.choice((1, 2, 3, 3)) if design.style is Style.STUDIO else 1
    mask = strange_glyph(art, dice, boldness) if strange else rank_glyph(art, dice, glyph, boldness)
    # Black suits are the harder pair to tell apart, so they come up more often.
    suit = dice.choices(SUITS, [1.5 if each in "SC" else 1 for each in SUITS])[0]
    odd_pip = dice.chance(0.015)
    pip = dice.choice(art.strange_pips) if odd_pip else suit_glyph(art, dice, suit)
    # Some are in the wrong ink, so that shape and colour are two opinions and not one.
    red = (suit in "HD") != dice.chance(0.05)
    ink = random_ink(dice, red=red)
    if suit == ("D" if red else "C") and dice.chance(0.015):  # four-colour decks
        ink = (dice.uniform(130, 230), 70, 20) if red else (40, 130, 20)
    label = Label(None if strange else glyph, None if odd_pip else suit, red)
    return Marks(label, RANK_OF[glyph], mask, pip, ink)


def random_ink(dice: Dice, *, red: bool) -> Colour:
    if red:
        green = dice.uniform(0, 65)
        return max(0, green + dice.uniform(-15, 35)), green, dice.uniform(110, 250)
    grey = dice.uniform(0, 55)
    return grey + dice.uniform(0, 16), grey + dice.uniform(0, 6), grey + dice.uniform(0, 8)
