import cmath
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from croupier_core.cards import RANKS, SUITS
from croupier_vision.classifier import Corner
from croupier_vision.crops import Pose
from croupier_vision.opinion import Opinion, vote
from croupier_vision.pairing import centre, pair
from croupier_vision.styles import Style

INDEX = 30
WIDTH, HEIGHT = 95, 133


def corner(card, middle, place, turn=0.0, *, sure=0.999, rival="2D"):
    """The index at one corner of a card: tl, tr, bl or br."""
    spin = cmath.rect(1, turn) * (1 if place[0] == "t" else -1)
    on_right = place in ("tr", "bl")
    ranks, suits = np.zeros(len(RANKS) + 1), np.zeros(len(SUITS) + 1)
    for (rank, suit), chance in ((card, sure), (rival, 1 - sure)):
        ranks[RANKS.index(rank)] += chance
        suits[SUITS.index(suit)] += chance
    pose = Pose(middle + spin * complex(37 if on_right else -37, -45), spin * INDEX * 1j)
    opinion = Opinion(0.999, ranks, suits)
    return Corner(Style.CLASSIC, pose, opinion, middle, 5.0, 0.999 if on_right else 0.001)


def verdict(corners):
    return vote([corner.opinion for corner in corners])


def card(name, middle, places, turn=0.0):
    return [corner(name, middle, place, turn) for place in places.split()]


def groups(cards):
    return {frozenset(corners) for corners in cards}


@pytest.mark.parametrize("places", ["tl", "tl br", "tl tr", "tl bl", "tl tr br", "tl tr bl br"])
def test_the_corners_of_one_card_are_one_card(places):
    corners = card("9S", 200 + 200j, places, 0.4)
    assert groups(pair(corners)) == groups([corners])
    assert centre(corners) == pytest.approx(200 + 200j)


@given(
    step=st.sampled_from([25, 50, WIDTH, -WIDTH, 40j, HEIGHT * 1j, 30 + 30j]),
    bend=st.sampled_from([0, 0.2, 1.57, 3.14]),
    places=st.sampled_from([("tl", "tl br"), ("tl br", "tl br"), ("tl bl", "tl tr bl br")]),
    order=st.randoms(),
)
def test_twins_stay_two_in_any_order(step, bend, places, order):
    twins = [card("9S", 0j, places[0]), card("9S", step, places[1], bend)]
    corners = twins[0] + twins[1]
    order.shuffle(corners)
    assert groups(pair(corners)) == groups(twins)


def test_a_fan_of_twins_is_counted_by_its_top_left_corners():
    assert len(pair([corner("KH", 22 * n, "tl") for n in range(4)])) == 4


def test_opposite_corners_of_twins_side_by_side_are_not_joined():
    assert len(pair([corner("KH", 0j, "tl"), corner("KH", WIDTH, "br")])) == 2


def test_a_poor_guess_at_the_centre_does_not_count_a_card_twice():
    first, second = card("5C", 0j, "tl br")
    assert len(pair([first, replace(second, card_centre=25 + 20j, centre_error=12.0)])) == 1


def test_a_four_corner_card_parted_by_another_is_still_one():
    *three, fourth = card("JC", 0j, "tl bl br tr")
    misplaced = replace(fourth, card_centre=74 + 0j, on_right=0.001)
    assert len(pair([*three, misplaced])) == 1


def test_a_side_in_doubt_is_settled_by_the_rest_of_the_deck():
    under = replace(corner("KS", -30 + 0j, "tl"), card_centre=-15 + 0j, centre_error=12.0)
    others = [c for n in (2, 3, 4) for c in card("4D", n * 150 + 0j, "tl br")]
    assert len(pair([replace(under, on_right=0.1), *card("KS", 0j, "tl br"), *others])) == 5


def test_two_doubtful_corners_that_agree_are_surer_than_one():
    corners = [corner("5C", 0j, place, sure=0.8, rival="5S") for place in ("tl", "br")]
    assert verdict(corners)[0] == "5C"
    assert verdict(corners)[1] > verdict(corners[:1])[1] + 0.05


def test_corners_that_firmly_disagree_leave_the_card_in_doubt():
    [corners] = pair([corner("5C", 0j, "tl", rival="5S"), corner("5S", 0j, "br", rival="5C")])
    assert verdict(corners)[1] < 0.6
