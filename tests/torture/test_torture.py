"""A short torture, and one planted bug for each promise to show that it can fail."""

import pytest

from croupier.table.desk import Desk
from croupier_core import standing
from croupier_core.deciding import progress
from croupier_core.state import Dealt
from tests.torture.__main__ import play_night
from tests.torture.witness import Broken


@pytest.mark.parametrize("seed", range(9))
def test_a_night_of_faults_breaks_no_promise(seed):
    tally = play_night(seed, coups=30)
    assert tally["final"] > 15


def trusts_the_shoe_over_the_camera(patch):
    patch.setattr(progress, "_camera_objection", lambda table: None)
    patch.setattr(progress, "needs_confirming", lambda table: False)
    patch.setattr("tests.torture.night.SWAP_RATE", 0.2)


def forgets_its_replies(patch):
    patch.setattr(Desk, "_earlier", lambda *_: None)


def shows_every_face(patch):
    patch.setattr(Dealt, "shown", property(lambda card: card.face))


def waits_for_a_dead_camera(patch):
    awaits = standing.awaits_camera

    def always(table):
        return table.coup and awaits(table.with_felt(up=True).with_coup(camera_waited=False))

    patch.setattr(standing, "awaits_camera", always)
    patch.setattr("tests.torture.night.FAULT_RATE", 0.3)


@pytest.mark.parametrize(
    ("promise", "plant"),
    [
        (1, trusts_the_shoe_over_the_camera),
        (2, forgets_its_replies),
        (3, shows_every_face),
        (4, waits_for_a_dead_camera),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, promise, plant):
    plant(monkeypatch)
    with pytest.raises(Broken) as broken:
        play_night(0, coups=30)
    assert broken.value.promise == promise
    assert "--seed 0" in broken.value.__notes__[0]
