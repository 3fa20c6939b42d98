"""The calibrated range of indices follows the picture."""

import pytest

from croupier_core.cards import Card
from croupier_vision.index_gauge import CARDS_NEEDED, IndexGauge
from croupier_vision.reader import CardReader, Reading
from tests.vision.watching import INDEX_PX, Rig, blind

HD, QHD = (1280, 720), (2560, 1440)


@pytest.fixture(scope="module")
def read():
    return CardReader().read


def test_a_stream_that_grows_and_shrinks_is_read_at_the_same_cost(read):
    rig = Rig(read)
    rig.felt.place("player", "9H")
    assert rig.wait(0.3) == ["9H|"]
    for size, card, layout in (QHD, "KS", "9H|KS"), (HD, "2D", "9H|2D KS"):
        rig.felt.resize(*size)
        rig.felt.place("banker", card)
        assert (rig.wait(0.4), rig.state) == ([layout], "ok")
    assert {index_px for _, index_px in rig.searches} == {INDEX_PX}
    assert max(width for width, _ in rig.searches) < 1500


def test_a_start_at_another_size_goes_by_the_calibrated_frame(read):
    rig = Rig(read, index_px=(84, 104), frame_px=QHD)
    rig.felt.place("player", "9H")
    assert rig.wait(0.3) == ["9H|"]


@pytest.mark.parametrize("index_px", [(14, 18), (130, 160)])
def test_a_range_that_does_not_fit_is_measured_again(read, index_px):
    rig = Rig(read, index_px=index_px, fps=5)
    rig.felt.place("player", "9H")
    assert rig.wait(2)[-1] == "9H|"
    for hand, cards in ("player", "2C 3D 4H"), ("banker", "5S 6C 7D 8H"):
        for card in cards.split():
            rig.felt.place(hand, card)
    assert rig.wait(1.2)[-1] == "2C 3D 4H 9H|5S 6C 7D 8H"
    shortest, longest = rig.searches[-1][1]
    assert 32 < shortest < 46 < longest < 66


def test_an_empty_felt_costs_one_search_for_every_length():
    rig = Rig(blind)
    rig.wait(30)
    assert [index_px for _, index_px in rig.searches] == [*[INDEX_PX] * 5, None]


def laid(*lengths):
    return [Reading(Card("AS"), 1, (0, 0), length) for length in lengths]


def test_the_range_follows_most_cards_and_no_stray_one():
    gauge = IndexGauge((40, 50), HD)
    gauge.measure(laid(20, *[45] * CARDS_NEEDED, 90), HD)
    assert gauge.range_at(HD) == (40, 50)
    gauge.measure(laid(*[60] * CARDS_NEEDED, 20), HD)
    assert gauge.range_at(QHD) == (100, 144)


def test_a_frame_of_another_shape_may_be_cropped_or_stretched():
    assert IndexGauge((40, 50), HD).range_at((960, 720)) == (30, 50)


def test_a_table_that_was_never_calibrated_searches_for_every_length():
    gauge = IndexGauge(None, None)
    gauge.measure(laid(*[45] * CARDS_NEEDED), HD)
    assert gauge.range_at(HD) is None
