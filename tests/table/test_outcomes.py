"""A table that takes only outcomes, when one is taken back or corrected."""

import pytest

from tests.table.rulings import latest_results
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
    assert (
        latest_results(outcomes)[2].items() >= {"status": "corrected", "player_pair": True}.items()
    )
    assert corrects(3, winner="banker") == corrects(3) == "invalid"
    assert corrects(10, revision=2, winner="tie") == "stale"


def test_a_dealer_takes_back_only_the_entry_just_made(outcomes):
    assert "undo_result" not in outcomes.offers
    assert [refusal(outcomes.command("undo_result", coup=coup)) for coup in (9, 10)] == [
        "stale"
    ] * 2

    outcomes.does("enter_result", winner="tie")
    outcomes.does("undo_result")
    outcomes.power_cycle()

    assert refusal(outcomes.command("undo_result", coup=9)) == "stale"
    assert outcomes.board["roads"]["outcomes"] == "B" * 9


@pytest.mark.parametrize("ruling", [{"kind": "void"}, {"kind": "correct", "winner": "tie"}])
def test_a_dealer_cannot_take_back_what_a_supervisor_has_ruled_on(outcomes, ruling):
    outcomes.does("enter_result", winner="player")
    assert outcomes.command(coup=11, revision=1, **ruling, **outcomes.signature())["ok"]
    assert [refusal(outcomes.command("undo_result", coup=coup)) for coup in (9, 11)] == [
        "stale"
    ] * 2


def test_a_supervisor_can_change_every_outcome_that_a_dealer_cannot(outcomes):
    def changes():
        return {c["result"]["coup"]: c["changes"] for c in outcomes.command("recall")["coups"]}

    assert changes() == {10: []} | {coup: ["outcome", "void"] for coup in range(1, 10)}
    assert outcomes.command("void", coup=9, revision=1, **outcomes.signature())["ok"]
    assert (outcomes.board["roads"]["outcomes"], changes()[9]) == ("B" * 8, ["outcome"])
    assert outcomes.command("correct", coup=9, revision=2, winner="tie", **outcomes.signature())[
        "ok"
    ]
    assert outcomes.board["roads"]["outcomes"] == "B" * 8 + "T"
