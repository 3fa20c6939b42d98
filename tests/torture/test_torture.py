"""A short torture, and planted bugs in the service to show that a wired night can fail."""

import pytest

from croupier.journal.writing import Journal
from croupier.table.replies import Replies
from croupier_core.state import Table
from tests.oracle.broken import DURABLE, Broken
from tests.torture.playing import WIRED_ONE_IN, play_night


@pytest.mark.parametrize("seed", [*range(10), WIRED_ONE_IN, 2 * WIRED_ONE_IN])
def test_a_night_of_departures_breaks_no_invariant(seed):
    tally = play_night(seed, coups=15)
    assert tally["final"] >= 5
    assert bool(tally["wired"]) == (seed % WIRED_ONE_IN == 0)


def forgets_its_replies(patch):
    patch.setattr(Replies, "earlier", lambda *_: None)


def forgets_the_table_in_a_restart(patch):
    patch.setattr(Journal, "recover", lambda _: Table())


@pytest.mark.parametrize("plant", [forgets_its_replies, forgets_the_table_in_a_restart])
def test_a_planted_bug_is_caught(monkeypatch, plant):
    plant(monkeypatch)
    with pytest.raises(Broken) as broken:
        play_night(0)
    assert broken.value.invariant == DURABLE
    assert "--seed 0" in broken.value.__notes__[0]
