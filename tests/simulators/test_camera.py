import socket
import urllib.request

import cv2
import numpy as np
import pytest

from croupier_core.cards import DECK
from croupier_sim.camera import Felt, SimCamera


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


def test_only_noise_and_squeezes_differ_from_frame_to_frame():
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
