import socket
import urllib.request

import cv2
import numpy as np
import pytest

from croupier_core.cards import DECK, Card
from croupier_sim.camera import Felt, SimCamera
from croupier_sim.camera.faces import face
from croupier_sim.common.decks import DECKS
from croupier_sim.scenarios.scenario import Scenario
from croupier_sim.table.bench import Bench


def changed_columns(before, after):
    columns = np.flatnonzero((before != after).any(axis=(0, 2))) / before.shape[1]
    return columns.min(), columns.max()


def next_part(viewer):
    while not (line := viewer.readline()).startswith(b"Content-Length"):
        assert line, "the stream ended"
    viewer.readline()
    return viewer.read(int(line.split(b":")[1]))


@pytest.mark.parametrize("hands", [("player", "banker"), ("right", "left", "banker")])
def test_cards_lie_wholly_inside_their_hands_zone(hands):
    felt = Felt(hands)
    empty = felt.picture()
    assert empty.shape == (720, 1280, 3)
    for hand, (left, _, right, _) in felt.zones.items():
        for card in DECK[:6]:
            felt.place(hand, card)
        first, last = changed_columns(empty, felt.picture())
        assert left < first < last < right
        felt.sweep()
    assert np.array_equal(felt.picture(), empty)


def test_the_seed_decides_the_picture():
    def dealt(seed):
        felt = Felt(seed=seed)
        felt.place("player", "10h")
        return felt.jpeg()

    assert dealt(1) == dealt(1) != dealt(2)


def test_a_face_down_card_shows_nothing_until_turned():
    one, other = Felt(), Felt()
    one.place("banker", "9S", face_up=False)
    other.place("banker", "KH", face_up=False)
    assert one.jpeg() == other.jpeg()
    one.turn("banker")
    other.turn("banker", 0)
    assert one.jpeg() != other.jpeg()
    other.swap("banker", 0, "9S")
    assert one.jpeg() == other.jpeg()


def test_noise_and_squeezes_differ_from_frame_to_frame():
    felt = Felt()
    felt.place("player", "4D", face_up=False)
    assert felt.jpeg(0) is felt.jpeg(1)
    felt.squeeze("player", 0)
    assert felt.jpeg(0) != felt.jpeg(1)
    felt.turn("player")
    clean = felt.picture()
    felt.noise(5)
    assert felt.jpeg(0) != felt.jpeg(1)
    assert np.std(felt.picture(3).astype(int) - clean) == pytest.approx(5, abs=0.3)


@pytest.mark.parametrize("deck", DECKS)
def test_every_card_of_a_deck_has_a_face_of_its_own(deck):
    corners = {face(card, DECKS[deck])[:70].tobytes() for card in DECK}
    assert len(corners) == 52


@pytest.mark.parametrize("deck", [name for name in DECKS if name != "studio"])
def test_an_index_is_as_long_as_the_felt_says(deck):
    corner = face(Card("4S"), DECKS[deck])[4:98, 4:28, 1]
    inked = np.flatnonzero((corner < 160).any(axis=1))
    assert Felt(deck=deck).index_px == pytest.approx(np.ptp(inked) + 1, abs=2.5)
    assert Felt(deck=deck).index_px >= 30


def test_shaking_moves_every_frame_by_a_part_of_a_pixel():
    def middle(frame):
        return felt.picture(frame)[100:356, 480:736, 2].astype(np.float32)

    felt = Felt()
    still = middle(0)
    felt.shake(0.75)
    moved = []
    for frame in range(8):
        warp = np.eye(2, 3, dtype=np.float32)
        cv2.findTransformECC(still, middle(frame), warp, cv2.MOTION_TRANSLATION)
        moved.append(complex(*warp[:, 2]))
    assert max(map(abs, moved)) == pytest.approx(0.75, abs=0.15)
    assert min(abs(np.diff(moved))) > 0.5
    felt.shake(0)
    assert np.array_equal(middle(3), still)


def test_a_resized_stream_shows_the_same_view():
    felt = Felt(deck="studio")
    felt.place("player", "9H")
    before = felt.picture()
    felt.resize(2560, 1440)
    assert felt.picture().shape == (1440, 2560, 3)
    shrunk = cv2.resize(felt.picture(), (1280, 720), interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(shrunk, before).mean() < 1
    assert felt.index_px == pytest.approx(2 * 0.6 * 196)


@pytest.mark.parametrize("hands", [("player", "banker"), ("right", "left", "banker")])
def test_printed_cards_are_in_every_zone_cast_no_shadow_and_outlast_a_sweep(hands):
    felt, plain = Felt(hands, printed_cards=True), Felt(hands).picture()
    felt.sweep()
    printed = felt.picture()
    for zone in np.array_split(printed.min(axis=2) > 230, len(hands), axis=1):
        assert 0.3 < zone.sum() / (140 * 196) < 0.5
    paper = (printed.min(axis=2) > 230).astype(np.uint8)
    outlines, _ = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    around = cv2.drawContours(paper, outlines, -1, 1, -1) == 0
    assert (printed[around].astype(int) >= plain[around] - np.int8(1)).all()


def test_a_scenario_chooses_the_deck_and_troubles_the_camera():
    scenario = Scenario(
        "set camera yes\nset deck french\nset printed-cards yes\n"
        "shake camera 0.5\nresize camera 640 360\ndraw KS"
    )
    with Bench(**scenario.options) as bench:
        list(scenario.play(scenario.steps(bench.options, at_a_table=False), bench))
    alike = Felt(deck="french", printed_cards=True)
    alike.shake(0.5)
    alike.resize(640, 360)
    alike.place("player", "KS")
    assert bench.camera.felt.jpeg(1) == alike.jpeg(1) != alike.jpeg(2)


def test_a_frozen_picture_ignores_the_table():
    felt = Felt()
    felt.freeze()
    before = felt.jpeg()
    felt.place("player", "4D")
    assert felt.jpeg() == before
    felt.freeze(False)
    assert felt.jpeg() != before


def test_a_photograph_is_shown_at_its_own_size_until_the_sweep(tmp_path):
    photograph = np.full((300, 200, 3), 99, np.uint8)
    cv2.imwrite(str(tmp_path / "photo.png"), photograph)
    felt = Felt()
    felt.show(tmp_path / "photo.png")
    assert np.array_equal(felt.picture(), photograph)
    felt.sweep()
    assert felt.jpeg() == Felt().jpeg()


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="no hand 'dealer'"):
        Felt().place("dealer", "AS")
    with pytest.raises(ValueError, match="player has no card 0"):
        Felt().swap("player", 0, "AS")
    with pytest.raises(ValueError, match="not a picture"):
        Felt().show(__file__)
    with pytest.raises(ValueError, match="deck cannot be 'tarot'"):
        Felt(deck="tarot")
    with pytest.raises(ValueError, match="cannot shake by nan"):
        Felt().shake(float("nan"))
    with pytest.raises(ValueError, match="cannot be 0 by 720"):
        Felt().resize(0, 720)


def test_two_viewers_watch_and_the_camera_comes_back_on_its_port():
    felt = Felt()
    with SimCamera(felt) as camera:
        url = camera.url
        with urllib.request.urlopen(url) as one, urllib.request.urlopen(url) as other:
            assert next_part(one) == next_part(other) == felt.jpeg()
            camera.unplug()
            one.read()  # returns only because the stream has ended
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", camera.port))
        camera.plug()
        camera.stall()
        with urllib.request.urlopen(url, timeout=0.5) as viewer, pytest.raises(TimeoutError):
            next_part(viewer)
        camera.plug()
        with urllib.request.urlopen(url) as viewer:
            assert next_part(viewer) == felt.jpeg()
