"""The camera's decisions in simulated time: first with the real reader, then with one that errs."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from croupier_core.cards import Card
from croupier_sim.camera import Felt
from croupier_vision.quality import picture_quality
from croupier_vision.reader import CardReader, Reading
from croupier_vision.survey import VIEWS
from croupier_vision.voting import Ballot
from croupier_vision.zones import reading_box, zone_at
from tests.vision.watching import Rig, blind


@pytest.fixture(scope="module")
def read():
    return CardReader().read


@pytest.mark.parametrize("fps", [5, 30])
def test_a_coup_is_followed_from_empty_felt_to_empty_felt(read, fps):
    rig = Rig(read, fps=fps)
    assert rig.wait(0.6) == ["|"]
    rig.felt.place("player", "9H")
    rig.felt.place("banker", "KS")
    assert rig.wait(0.15) == []
    assert rig.wait(0.6)[-1] == "9H|KS"
    rig.felt.swap("player", 0, "9D")
    assert rig.wait(0.8)[-1] == "9D|KS"
    rig.felt.sweep()
    assert rig.wait(0.6) == ["|"]


def test_twins_count_twice_and_a_sideways_third_card_once(read):
    rig = Rig(read)
    for card in "8C", "8C", "3D":
        rig.felt.place("banker", card)
    assert rig.wait(1.2)[-1] == "|3D 8C 8C"


def test_a_squeezed_card_is_seen_only_once_it_is_turned(read):
    rig = Rig(read, fps=5)
    rig.felt.place("player", "7D", face_up=False)
    rig.felt.place("banker", "2S")
    rig.felt.squeeze("player", 0)
    assert rig.wait(1.6) == ["|2S"]
    rig.felt.turn("player")
    assert rig.wait(1) == ["7D|2S"]


def test_a_passing_hand_is_no_news(read):
    rig = Rig(read)
    rig.felt.place("player", "QH")
    assert rig.wait(0.4) == ["QH|"]
    assert rig.wait(0.4, lambda frame: rig.felt.reach((0.1 + 0.02 * frame, 0.35))) == []
    rig.felt.reach(None)
    assert rig.wait(0.5) == []


def test_a_card_on_an_edge_counts_once_and_one_outside_not_at_all(read):
    rig = Rig(read, {"player": (0.1, 0.2, 0.2, 0.5), "banker": (0.2, 0.2, 0.4, 0.45)})
    rig.felt.place("player", "5S")  # centred at 0.19, 0.35
    rig.felt.place("player", "JD")
    rig.felt.place("player", "4H")  # centred at 0.25, 0.61
    assert rig.wait(1)[-1] == "5S|JD"


def test_a_knock_is_reported_and_puts_no_card_in_the_other_hand(read):
    rig = Rig(read, fps=5)
    rig.felt.place("player", "6H")
    rig.felt.place("player", "TS")
    assert rig.wait(1)[-1] == "6H TS|"
    rig.felt.knock((0.22, 0.02))
    assert rig.wait(2) == ["6H|"]
    assert rig.state == "moved"
    assert rig.wait(3) == []
    assert rig.state == "ok"


def test_a_new_scene_of_another_size_is_read_and_then_accepted(read):
    other = Felt()
    other.show(np.full((720, 1280, 3), (60, 90, 140), np.uint8))
    other.place("player", "AS")
    other.place("banker", "4D")
    rig = Rig(read, index_px=None, fps=5)
    rig.wait(0.6)
    rig.felt.show(cv2.resize(other.picture()[100:420], None, fx=0.7, fy=0.7))
    assert rig.wait(5)[-1] == "AS|4D"
    assert rig.state == "ok"


def test_a_still_table_is_not_read_again_whatever_the_noise_and_flicker():
    rig = Rig(blind)
    rig.felt.noise(8)
    rig.wait(1)
    assert rig.looks == len(VIEWS)
    for frame in range(11, 30):
        flickering = cv2.convertScaleAbs(rig.felt.picture(frame), alpha=1 + 0.1 * (frame % 2))
        rig.watcher.see(flickering, frame / 10)
    assert rig.looks == len(VIEWS)
    assert rig.state == "ok"


def test_motion_far_from_the_zones_is_not_read():
    rig = Rig(blind, {"player": (0, 0, 0.3, 0.5)})
    rig.wait(1)
    rig.wait(1, lambda frame: rig.felt.reach((0.8, 0.3 + 0.02 * frame)))
    assert rig.looks == len(VIEWS)


def test_darkness_is_a_fault_only_when_it_lasts():
    rig = Rig(blind)
    rig.wait(1)
    rig.felt.darken()
    assert (rig.wait(0.5), rig.state) == ([], "ok")
    assert (rig.wait(1), rig.state) == ([], "dark")
    rig.felt.darken(False)
    assert (rig.wait(1), rig.state) == (["|"], "ok")


def test_only_a_draw_makes_a_still_picture_frozen():
    rig = Rig(blind)
    rig.wait(60)
    assert rig.state == "ok"
    rig.draw()
    assert (rig.wait(2.5), rig.state) == ([], "ok")
    assert (rig.wait(0.5), rig.state) == ([], "frozen")
    rig.watcher.connected()
    assert (rig.wait(1), rig.state) == ([], "frozen")
    rig.felt.place("player", "AS", face_up=False)
    assert (rig.wait(1), rig.state) == (["|"], "ok")


def test_the_picture_may_change_just_before_the_draw_is_heard_of():
    rig = Rig(blind)
    rig.wait(1)
    rig.felt.place("player", "AS")
    rig.wait(0.5)
    rig.draw()
    rig.wait(5)
    assert rig.state == "ok"


@pytest.mark.parametrize("shift", [(0.03, 0), (0, 0.05), (-0.08, 0.06)])
def test_a_knocked_empty_table_stays_moved_until_the_camera_is_put_back(shift):
    rig = Rig(blind)
    rig.wait(1)
    rig.felt.knock(shift)
    for seconds in 1.5, 30:
        rig.wait(seconds)
        assert rig.state == "moved"
    rig.felt.knock(None)
    rig.wait(0.1)
    assert rig.state == "ok"


def test_a_crowded_table_has_not_moved():
    rig = Rig(blind)
    rig.wait(1)
    for hand in ["player", "banker"] * 5:
        rig.felt.place(hand, "KC")
    rig.felt.reach((0.5, 0.3))
    rig.felt.glare((0.25, 0.1))
    rig.wait(3)
    assert rig.state == "ok"


def test_a_v_is_reported_only_once_the_deck_has_shown_itself_french():
    lying = [Reading(Card("JS"), 0.99, (0.2, 0.35), 45, needs_french_deck=True)]

    def read(image, index_px):
        scale, turned = VIEWS[(rig.looks - 1) % len(VIEWS)]
        places = [abs(turned - np.array(each.centre)) * (1280, 720) * scale for each in lying]
        return [replace(each, centre=tuple(at)) for each, at in zip(lying, places, strict=True)]

    rig = Rig(read)
    assert rig.wait(1) == ["|"]
    lying.append(Reading(Card("KH"), 0.99, (0.7, 0.35), 45, proves_french_deck=True))
    rig.felt.place("banker", "KH")
    assert rig.wait(1) == ["JS|KH"]
    lying.pop()
    rig.felt.sweep()
    assert rig.wait(1) == ["JS|"]


def elected(looks):
    """The most cards that ever win, given looks such as "8C@0 8C?@3" (at a place; ? is faint)."""
    ballot, winners = Ballot(lambda reading: 0, settle_seconds=0.05), []
    for now, look in enumerate(looks, start=1):
        seen = [each.split("@") for each in look.split()]
        ballot.add_look(
            [
                Reading(Card(c[:2]), 0.85 if "?" in c else 0.99, (40 * int(x), 0), 40)
                for c, x in seen
            ],
            now,
        )
        winners = max(winners, sorted(each.card for each in ballot.winners(now)), key=len)
    return " ".join(winners)


@pytest.mark.parametrize(
    ("looks", "cards"),
    [
        pytest.param(["8C@0"], "", id="one look is no vote"),
        pytest.param(["8C@0", "8C@0"], "8C", id="two agree"),
        pytest.param(["8C?@0", "8C?@0", "", ""], "", id="two faint ones are too few"),
        pytest.param(["", "8C@0"] * 3, "8C", id="hard to read"),
        pytest.param(["8C?@0 8C@3"] * 6, "8C", id="a faint twin"),
        pytest.param(["8C@0", "", "", "", "8C@0", ""], "", id="seldom seen"),
        pytest.param(["8C@0", "8S@0"] * 3, "", id="club or spade"),
        pytest.param(["8S@0", "8C@0", "8C@0", "8C@0"], "8C", id="outvoted"),
        pytest.param(["8C@0", "8C@0", "8C@4", "8C@4"], "8C", id="wandering centre"),
        pytest.param(["8C@0", "8C@0 8C@3"] * 3, "8C", id="corners at times unpaired"),
        pytest.param(["8C@0 8C@3"] * 3, "8C 8C", id="twins"),
        pytest.param(["8C@0 2D@1"] * 2, "2D 8C", id="fanned"),
        pytest.param(["", "", "8C@0"] * 20, "", id="ghost"),
    ],
)
def test_the_vote(looks, cards):
    assert elected(looks) == cards


def test_overlapping_zones_go_by_the_nearer_centre():
    zones = {"player": (0, 0, 0.6, 0.5), "banker": (0.4, 0, 1, 0.5)}
    places = [(0.45, 0.2), (0.55, 0.2), (0.5, 0.6)]
    assert [zone_at(zones, *place) for place in places] == ["player", "banker", None]
    assert reading_box(zones, 1280, 720, (30, 40)) == (0, 0, 1280, 500)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda picture: picture, None),
        (lambda picture: picture // 4, "too dark"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 2.8), "blurred"),
        (lambda picture: cv2.resize(picture, (512, 288), interpolation=cv2.INTER_AREA), "need 22"),
    ],
)
def test_picture_quality_names_what_is_wrong(read, spoil, problem):
    felt = Felt()
    for card in "KH", "7S", "4D":
        felt.place("player", card)
    picture = spoil(felt.picture())
    problems = picture_quality(picture, read(picture)).problems
    assert [problem in each for each in problems] == ([True] if problem else [])
