"""The simulator holds the table's dues to its own ledger."""

from dataclasses import replace

import pytest

from croupier_core.deciding import dues
from croupier_sim import Discrepancy
from tests.audit.helpers import journal
from tests.simulators.chips_night import ChipsNight

pytestmark = pytest.mark.slow


@pytest.fixture
def night(tmp_path, quick_pins):
    made = []
    yield lambda game, seed=0: made.append(ChipsNight(tmp_path, game, seed)) or made[0]
    made[0].table.crash()


@pytest.mark.parametrize("game", ["chemin-de-fer", "banque"])
def test_chips_that_follow_the_dues_agree_with_the_ledger(night, game):
    played = night(game)
    played.plays(60)
    for coup in ("the last", "an earlier"):
        assert played.counts[f"corrections of {coup} coup"]
        assert played.counts[f"voids of {coup} coup"]
    assert "is sound" in journal("verify", played.table)


@pytest.mark.parametrize(
    ("cause", "action", "noticed"),
    [
        ("result", "pay", "The dues should come to"),
        ("uncovered", "hand-back", "the dues have made it"),
        ("correction", "take", "the dues have made it"),
        ("correction", "cagnotte", "the dues have made it"),
    ],
)
def test_a_due_that_is_one_unit_out_is_noticed(night, monkeypatch, cause, action, noticed):
    honest = dues._Sums.lines

    def tampered(*arguments):
        for due in honest(*arguments):
            yield replace(due, amount=due.amount + ((due.cause, due.action) == (cause, action)))

    monkeypatch.setattr(dues._Sums, "lines", tampered)
    with pytest.raises(Discrepancy, match=noticed):
        night("chemin-de-fer").plays(60)


def test_dues_that_a_ruling_hides_are_noticed(night, monkeypatch):
    monkeypatch.setattr(dues, "_still_due", lambda *_: False)
    with pytest.raises(Discrepancy, match=r"Coup \d+ moved|the dues have made it"):
        night("banque").plays(60)


def test_a_result_whose_dues_are_not_the_states_is_noticed(night, monkeypatch):
    honest = dues._onto_results

    def without_hand_backs(before, steps, lines):
        return honest(before, steps, [due for due in lines if due.action != "hand-back"])

    monkeypatch.setattr(dues, "_onto_results", without_hand_backs)
    with pytest.raises(Discrepancy, match=r"Coup \d+ moved"):
        night("chemin-de-fer").plays(60)
