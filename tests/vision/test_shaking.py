"""A camera that shakes sees a still table as still, and every change on it as a change."""

import cv2
import numpy as np
import pytest

from croupier_sim.camera import Felt
from croupier_vision.reader import CardReader
from croupier_vision.stillness import Stillness
from croupier_vision.survey import VIEWS
from croupier_vision.thumbnails import grey, thumbnail
from tests.vision.drawn_table import Laid, table
from tests.vision.watching import Rig, blind


class Shaken:
    """Shift, roll, a rolling shutter's wobble, noise and JPEG, each frame afresh."""

    def __init__(self, picture, px, wobble):
        self.dice, self.px, self.wobble, self.now = np.random.default_rng(0), px, wobble, 0
        cv2.setRNGSeed(0)
        self.stillness = Stillness(picture.shape, self.film(picture), 0)

    def film(self, picture):
        (height, width), uniform = picture.shape[:2], self.dice.uniform
        y, x = np.ogrid[:height, :width]
        across, down, roll = uniform(-self.px, self.px, 3) * (1, 1, 0.8 / width)
        sway = self.wobble * np.sin(y / height * uniform(3, 9) + uniform(0, 6))
        from_x = np.float32(x + across) + np.float32(sway - roll * (y - height / 2))
        from_y = np.float32(y + down + sway / 2) + np.float32(roll * (x - width / 2))
        moved = cv2.remap(
            grey(picture), from_x, from_y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        noisy = cv2.add(moved, cv2.randn(np.empty_like(moved, np.int16), 0, 4), dtype=cv2.CV_8U)
        jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 75])[1]
        return thumbnail(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))

    def changes(self, picture):
        self.now += 0.1
        return self.stillness.update(self.film(picture), self.now)


@pytest.mark.parametrize(
    ("size", "px", "wobble"),
    [((1280, 720), 0.5, 0), ((1280, 720), 2, 0), ((640, 360), 1, 0.5), ((1920, 1080), 1.5, 1)],
)
def test_shaking_is_no_change_but_another_suit_is(size, px, wobble):
    felt = Felt(deck="french")
    felt.resize(*size)
    felt.place("player", "AS")
    felt.place("banker", "8D")
    camera = Shaken(felt.picture(), px, wobble)
    assert not any(camera.changes(felt.picture()) for _ in range(6))
    felt.swap("player", 0, "AC")
    assert camera.changes(felt.picture())
    assert camera.stillness.since((size[0] / 2, 0, *size)) == 0


@pytest.mark.parametrize("px", [0, 1])
def test_a_card_that_creeps_is_a_change_even_on_a_plain_felt(px):
    pictures = [table([Laid("7S", 300 + step / 2 + 260j)]) for step in range(12)]
    camera = Shaken(pictures[0], px, 0)
    for picture in pictures:
        camera.changes(picture)
    assert camera.stillness.since((240, 180, 360, 340)) > 0


def test_a_view_that_drifts_further_than_any_shake_is_a_change():
    picture = table([Laid("7S", 300 + 260j)])
    camera = Shaken(picture, 0.5, 0)
    changes = [camera.changes(np.roll(picture, step, axis=(0, 1))) for step in range(1, 8)]
    assert changes[0] is False
    assert True in changes


def test_a_moving_hand_disturbs_only_what_it_passes():
    felt = Felt()
    felt.place("player", "KH")
    camera = Shaken(felt.picture(), 1.5, 0.5)
    for step in range(10):
        felt.reach((0.7 + 0.004 * step, 0.3))
        assert camera.changes(felt.picture())
    assert camera.stillness.since((0, 0, 640, 720)) == 0


def test_a_shaking_camera_follows_a_coup_and_then_rests():
    rig = Rig(CardReader().read)
    rig.felt.shake(1.5)
    rig.felt.noise(4)
    rig.felt.place("player", "QH")
    assert rig.wait(0.4) == ["QH|"]
    rig.felt.swap("player", 0, "QD")
    assert rig.wait(1)[-1] == "QD|"
    looks = rig.looks
    assert (rig.wait(1), rig.looks, rig.watcher.quiet) == ([], looks, True)


def test_shaking_neither_hides_nor_fakes_a_fault():
    rig = Rig(blind, fps=5)
    rig.felt.shake(2)
    rig.wait(2)
    assert (rig.state, rig.looks) == ("ok", len(VIEWS))
    rig.draw()
    rig.felt.place("player", "AS", face_up=False)
    assert (rig.wait(3), rig.state) == ([], "ok")
    rig.draw()
    assert (rig.wait(3), rig.state) == ([], "frozen")
    rig.felt.knock((0.04, 0))
    rig.wait(1.4)
    assert rig.state == "moved"
