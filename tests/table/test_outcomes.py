"""A table that takes only outcomes, when one is taken back or corrected."""

import pytest

from tests.table.rulings import standing
from tests.tabletop import refusal


@pytest.fixture
def outcomes(tabletop):
    table = tabletop("results")
    for _ in range(10):
        table.does("enter_result", winner="banker")
    table.does("undo_result")
    return table


def test_an_outcome_that_is_entered_again_has_the_same_number(outcomes):
    outcomes.does("enter_result", winner="player")
    assert [entry["number"] for entry in outcomes.board["results"]] == list(range(1, 11))
    assert (outcomes.state["number"], outcomes.state["cards"]["left"]) == (10, None)


def test_an_entry_meant_for_before_an_undo_is_stale(outcomes):
    turn = next(offer["turn"] for offer in outcomes.state["offers"] if "turn" in offer)
    outcomes.does("enter_result", winner="tie")
    outcomes.does("undo_result")
    assert refusal(outcomes.command("enter_result", turn=turn, winner="tie")) == "stale"


def test_an_earlier_outcome_is_corrected_in_its_place(outcomes):
    def corrects(coup, revision=1, **outcome):
        fields = {"coup": coup, "revision": revision, **outcome, **outcomes.signature()}
        return refusal(outcomes.command("correct", **fields))

    assert corrects(2, winner="player", player_pair=True) is None

    assert outcomes.board["roads"]["outcomes"] == "BP" + "B" * 7
    assert standing(outcomes)[2].items() >= {"status": "corrected", "player_pair": True}.items()
    assert corrects(3, winner="banker") == corrects(3) == "invalid"
    assert corrects(10, revision=2, winner="tie") == "stale"
