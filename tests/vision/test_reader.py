import math
import random

import cv2
import numpy as np
import pytest

from croupier_core.cards import DECK, SUITS
from croupier_vision.detector import scales
from croupier_vision.network import MODEL
from croupier_vision.reader import CardReader
from tests.vision.drawn_table import BLACK, LAYOUTS, RED, Laid, card_width, table, two_cards


@pytest.fixture(scope="module")
def reader():
    return CardReader()


def cards_in(readings):
    return sorted(reading.card for reading in readings)


@pytest.mark.parametrize("suit", SUITS)
def test_reads_every_card_at_any_angle(reader, suit):
    cards = [card for card in DECK if card.suit == suit]
    laid = [
        Laid(card, complex(100 + n % 5 * 180, 140 + n // 5 * 180), n * 0.53)
        for n, card in enumerate(cards)
    ]
    assert cards_in(reader.read(table(laid, size=(920, 600)))) == sorted(cards)


@pytest.mark.parametrize("index_px", [22, 34, 60, 100])
@pytest.mark.parametrize("four_corners", [False, True])
def test_one_card_is_one_reading_with_its_centre_and_size(reader, index_px, four_corners):
    image = table([Laid("7D", 330 + 245j, 1.5)], index_px, four_corners=four_corners)
    [reading] = reader.read(image)
    assert reading.card == "7D"
    assert math.dist(reading.centre, (330, 245)) < 0.1 * card_width(index_px)
    assert reading.index_px == pytest.approx(index_px, rel=0.12)


def test_a_card_with_one_corner_showing_is_placed_at_its_own_centre(reader):
    [reading] = reader.read(table([Laid("8H", 300 + 240j), Laid(None, 340 + 250j)]))
    assert reading.card == "8H"
    assert math.dist(reading.centre, (300, 240)) < 0.25 * card_width(32)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("four_corners", [False, True])
def test_twins_count_as_two(reader, layout, four_corners):
    dice = random.Random(layout)
    for _ in range(2):
        cards = two_cards(dice, layout, 34)
        image = table(cards, 34, four_corners=four_corners)
        assert cards_in(reader.read(image, (30, 38))) == [cards[0].card] * 2


def test_reads_from_a_low_camera(reader):
    cards = [Laid("QS", 150 + 240j), Laid("5C", 320 + 240j, 0.8), Laid("AH", 510 + 240j, 1.6)]
    assert cards_in(reader.read(table(cards, 42, squash=0.55))) == ["5C", "AH", "QS"]


def test_backs_and_print_are_not_cards(reader):
    assert reader.read(table([Laid(None, 200 + 240j), Laid(None, 400 + 240j, 1)])) == []


def test_a_rank_whose_suit_is_covered_is_not_guessed(reader):
    assert reader.read(table([Laid("9C", 300 + 240j), Laid(None, 300 + 264j)])) == []


def test_a_card_whose_corners_disagree_is_not_reported(reader):
    image, other = (table([Laid(card, 320 + 240j)]) for card in ("4S", "4H"))
    image[240:] = other[240:]
    assert reader.read(image) == []


@pytest.mark.parametrize("four_corners", [False, True])
def test_reads_french_and_german_letters_as_english_ranks(reader, four_corners):
    printed = ["1S", "VH", "DD", "RC", "BS", "8H", "TD", "JC"]
    laid = [Laid(c, complex(90 + n % 4 * 150, 150 + n // 4 * 190)) for n, c in enumerate(printed)]
    readings = reader.read(table(laid, four_corners=four_corners))
    assert cards_in(readings) == sorted(["AS", "JH", "QD", "KC", "JS", "8H", "TD", "JC"])
    assert [each.card for each in readings if each.needs_french_deck] == ["JH"]
    assert {each.card for each in readings if each.proves_french_deck} == {"AS", "QD", "KC"}


@pytest.mark.parametrize(("beside", "read"), [("HS", []), ("BS", ["JS"])])
def test_a_v_is_no_jack_in_what_may_be_a_dutch_deck(reader, beside, read):
    assert cards_in(reader.read(table([Laid("VH", 200 + 240j), Laid(beside, 400 + 240j)]))) == read


@pytest.mark.parametrize("letter", "CEGHMNUWXZ")
def test_a_letter_that_is_no_rank_is_seen_and_left_unread(reader, letter):
    image = table([Laid(f"{letter}S", 200 + 240j, 0.3), Laid(f"{letter}D", 420 + 240j, 2)])
    assert reader.read(image, (28, 36)) == []
    assert len(reader.faces(image, (28, 36))) == 2


@pytest.mark.parametrize(("suit", "ink"), [("S", RED), ("C", RED), ("H", BLACK), ("D", BLACK)])
def test_ink_of_the_other_colour_vetoes_a_suit(reader, suit, ink):
    laid = [Laid(rank + suit, complex(110 + n * 140, 240), n, ink) for n, rank in enumerate("A47K")]
    assert reader.read(table(laid)) == []


@pytest.mark.parametrize("tint", [(1, 1, 1), (1, 0.92, 1)])
def test_a_picture_without_colour_is_read_by_shape(reader, tint):
    laid = [Laid("5" + suit, complex(110 + n * 140, 240)) for n, suit in enumerate(SUITS)]
    grey = (cv2.cvtColor(table(laid), cv2.COLOR_BGR2GRAY)[..., None] * tint).astype(np.uint8)
    assert cards_in(reader.read(grey)) == ["5C", "5D", "5H", "5S"]


@pytest.mark.parametrize(
    ("shadows", "small_shadows", "read"),
    [(True, False, "9H"), (True, True, "9H AS JS"), (False, False, "9H AS JS")],
)
def test_small_cards_are_print_if_they_alone_cast_no_shadow(reader, shadows, small_shadows, read):
    laid = [
        Laid("JS", 440 + 240j, -0.2, shadow=small_shadows, size=0.55),
        Laid("AS", 470 + 243j, 0.15, shadow=small_shadows, size=0.55),
        Laid("9H", 180 + 240j, 0.1, shadow=shadows),
    ]
    assert cards_in(reader.read(table(laid, 46))) == read.split()


def test_a_covered_card_that_casts_a_shadow_is_no_print(reader):
    laid = [Laid("8H", 150 + 240j, shadow=True), Laid(None, 190 + 250j, shadow=True)]
    image = table([*laid, Laid("4C", 450 + 240j, shadow=True)])
    assert cards_in(reader.read(image)) == ["4C", "8H"]


def test_calibration_limits_the_search(reader):
    image = table([Laid("3S", 320 + 240j)], 24)
    assert cards_in(reader.read(image, (20, 28))) == ["3S"]
    assert reader.read(image, (100, 130)) == []


@pytest.mark.parametrize("index_px", [(20, 24), (25, 48), (18, 70), (60, 300), (30, 30)])
def test_the_scales_cover_the_calibrated_range(index_px):
    searched = scales(720, 1280, index_px)
    for length in np.geomspace(*index_px, 20):
        assert any(15 <= length * scale <= 39 for scale in searched)
    assert len(searched) <= max(1, math.ceil(math.log2(index_px[1] / index_px[0])))


def test_reads_a_large_photograph(reader):
    image = cv2.resize(table([Laid("KD", 320 + 240j)]), (4000, 3000))
    assert cards_in(reader.read(image)) == ["KD"]


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (3, 2000), (2000, 3), (90, 120)])
@pytest.mark.parametrize("index_px", [None, (20, 200)])
def test_noise_of_any_shape_holds_no_cards(reader, shape, index_px):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert reader.read(noise, index_px) == []


def test_refuses_what_is_not_a_picture_or_a_range(reader):
    with pytest.raises(ValueError, match="8-bit BGR"):
        reader.read(np.zeros((9, 9), np.uint8))
    with pytest.raises(ValueError, match="shorter first"):
        reader.read(np.zeros((9, 9, 3), np.uint8), (40, 20))


def test_the_model_is_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in MODEL.iterdir()) < 10_000_000
