"""The whole pipeline: a real stream, the real recogniser process, the real model."""

import os
import queue
import signal
import subprocess
import sys
import time
from collections import deque
from pathlib import Path

import cv2
import numpy as np
import pytest

from croupier_sim.camera import Felt, SimCamera
from croupier_vision.camera import Camera, CameraHealth, Sight
from croupier_vision.capture import Arrival
from croupier_vision.frame import Frame
from croupier_vision.messages import NO_CARDS_OUT, Setup
from croupier_vision.recogniser import Recogniser

PATIENCE_SECONDS = 30
EMPTY = {"player": (), "banker": ()}


class Rig:
    def __init__(self):
        self.felt = Felt()
        self.stream = SimCamera(self.felt)
        self.stream.start()
        self.reports = queue.Queue()
        self.camera = Camera(self.stream.url, self.felt.zones, self.reports.put, self.reports.put)

    def next(self):
        """The next report: a state of health, or the cards in sight."""
        self.last = self.reports.get(timeout=PATIENCE_SECONDS)
        return self.last.state if isinstance(self.last, CameraHealth) else self.last.cards

    def start(self):
        self.camera.start()
        assert [self.next(), self.next()] == ["ok", EMPTY]

    @property
    def recogniser_pid(self):
        return self.camera._recogniser._process.pid


@pytest.fixture
def rig(capfd):
    rig = Rig()
    yield rig
    rig.camera.stop()
    rig.stream.stop()
    assert capfd.readouterr() == ("", "")


def test_a_camera_that_starts_late_stalls_and_returns(rig):
    rig.stream.unplug()
    rig.camera.start()
    assert rig.next() == "down"
    assert rig.camera.picture() is None

    rig.stream.plug()
    assert [rig.next(), rig.next()] == ["ok", EMPTY]
    rig.felt.place("banker", "9H")
    nine = {"player": (), "banker": ("9H",)}
    assert rig.next() == nine
    assert rig.last == Sight(nine, rig.felt.jpeg())
    assert rig.camera.picture() == rig.felt.jpeg()

    rig.stream.stall()
    assert rig.next() == "down"
    assert rig.camera.picture() is None
    rig.stream.plug()
    assert [rig.next(), rig.next()] == ["ok", nine]


def test_a_frozen_picture_is_reported_until_it_changes(rig):
    rig.start()
    rig.felt.freeze()
    rig.felt.place("player", "KS")
    rig.camera.expect_change()
    assert rig.next() == "frozen"
    rig.felt.freeze(False)
    assert [rig.next(), rig.next()] == ["ok", {"player": ("KS",), "banker": ()}]


def test_a_recogniser_that_crashes_or_hangs_is_replaced(rig):
    rig.start()
    os.kill(rig.recogniser_pid, signal.SIGKILL)
    assert [rig.next(), rig.next(), rig.next()] == ["down", "ok", EMPTY]

    os.kill(hung := rig.recogniser_pid, signal.SIGSTOP)
    assert rig.next() == "down"
    with pytest.raises(ProcessLookupError):
        os.kill(hung, 0)


CONTROLLER = """
import sys, threading
from croupier_vision.camera import Camera

seen = threading.Event()
camera = Camera(sys.argv[1], {"player": (0, 0, 1, 1)}, lambda sight: seen.set(), lambda _: None)
camera.start()
seen.wait(60)
print(camera._recogniser._process.pid, "cv2" in sys.modules or "numpy" in sys.modules, flush=True)
sys.stdin.read()
"""


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_the_controller_stays_light_and_takes_the_recogniser_with_it(tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), Felt().picture())
    command = [sys.executable, "-c", CONTROLLER, tmp_path / "table.png"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as controller:
        pid, heavy = controller.stdout.readline().decode().split()
        assert heavy == "False"
        assert running(pid)
        controller.kill()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.shared_data
def test_an_empty_table_then_a_real_photograph(rig, shared_data):
    rig.start()
    rig.felt.show(shared_data / "photos/images/foltys_001.jpg")
    while isinstance(report := rig.next(), str) or report == EMPTY:
        assert report in ("moved", "ok", EMPTY)
    assert report["player"] + report["banker"] == ("7S",)


def first_report(source, kind, **setup):
    reports = queue.Queue()
    camera = Camera(str(source), Felt().zones, reports.put, reports.put, **setup)
    camera.cards_out(False)
    camera.start()
    try:
        while not isinstance(report := reports.get(timeout=PATIENCE_SECONDS), kind):
            pass
        return report
    finally:
        camera.stop()


def test_the_cards_in_a_still_picture_are_never_print(tmp_path):
    felt = Felt()
    felt.place("banker", "9H")
    cv2.imwrite(str(tmp_path / "table.png"), felt.picture())
    sight = first_report(tmp_path / "table.png", Sight, felt_file=tmp_path / "felt.png")
    assert sight.cards == {"player": (), "banker": ("9H",)}


def test_a_cameras_first_pictures_are_not_learned_as_the_felt(tmp_path, monkeypatch):
    felt, junk = Felt(printed_cards=True), np.random.default_rng(0).integers(0, 255, (9, 16, 3))
    pictures = [cv2.resize(junk.astype(np.uint8), felt.size)] * 8 + [felt.picture()] * 22
    arrivals = (Arrival(Frame(each), n / 10, 1) for n, each in enumerate(pictures))
    setup = Setup(0, felt.zones, 0.15, felt.index_range, None, None, None)
    recogniser, sent = Recogniser(setup, deque([(NO_CARDS_OUT, 0)]), None), []
    monkeypatch.setattr(recogniser._capture, "take", lambda timeout: next(arrivals))
    monkeypatch.setattr(recogniser, "_send", sent.append)
    for _ in pictures:
        recogniser._watch_next_frame()
    assert [each.cards for each in sent if isinstance(each, Sight)] == [EMPTY]
    assert [each.state for each in sent if isinstance(each, CameraHealth)] == ["ok"]


def test_a_house_deck_that_has_gone_bad_is_the_cameras_fault(tmp_path):
    (tmp_path / "t1.deck").write_text("words")
    health = first_report(tmp_path / "table.png", CameraHealth, deck=tmp_path / "t1.deck")
    assert (health.state, health.fault.code) == ("down", "camera-deck")
