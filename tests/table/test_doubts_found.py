"""Ways round the table's doubts that the oracle has found, each beside its honest twin."""

import pytest

from tests.tabletop import refusal

TERMINALS = {"betting": "terminals", "burn": "none"}


@pytest.mark.parametrize(("seconds", "hold"), [(0, "link-stalled"), (1, None)])
def test_a_ruling_on_an_unreadable_card_does_not_cover_a_stall(tabletop, seconds, hold):
    table = tabletop("bee-tek-star", **TERMINALS)
    table.checks_timing = True
    table.does("open_betting")
    assert table.bets("player", 1000)["ok"]
    table.shoe.draw_unreadable("9S", "player", 0)
    table.wait(seconds)
    table.draws("3D")
    assert table.hold == "unreadable-card"

    table.rules("resume", cards=[{"hand": "player", "index": 0, "card": "9S"}])

    assert table.hold == hold


def test_no_bank_is_taken_while_a_twin_could_take_it_too(tabletop):
    table = tabletop("lines", game="chemin-de-fer", **TERMINALS)
    bank = {"turn": table.state["bank"]["turn"], "amount": 1000}
    table.device("broker", "duplicate")
    assert refusal(table.command("post_bank", "seat-1", **bank)) == "not-now"
    assert table.state["prompt"]["code"] == "no-betting"

    table.device("broker", "ok")

    assert table.command("post_bank", "seat-1", **bank)["ok"]


@pytest.mark.parametrize(
    ("voided", "sight", "hold"),
    [("KH", {"player": "3C"}, "card-in-sight"), ("KH 5D", {"player": "3C", "banker": "5D"}, None)],
)
def test_one_card_alone_is_not_taken_for_a_misread_of_the_last_coup(tabletop, voided, sight, hold):
    table = tabletop("lines", camera=True, **TERMINALS)
    table.draws(voided)
    table.rules("void")
    table.does("open_betting")
    assert table.bets("player", 1000)["ok"]

    table.camera_sees(**sight)

    assert table.hold == hold


@pytest.mark.parametrize(("restarts", "hold"), [(True, "shoe-unheard"), (False, None)])
def test_a_shoe_that_restarts_cannot_show_that_it_dealt_nothing(tabletop, restarts, hold):
    table = tabletop("angel-eye", **TERMINALS)
    table.deals("9S 3D KH 4C")
    table.does("open_betting")
    assert table.bets("player", 1000)["ok"]
    table.unplug()
    table.wait(2)
    table.plug()

    if restarts:
        table.shoe.power_up()

    assert table.hold == hold
    if hold:
        table.rules("resume")
    table.deals("8S 3H KD 4D")
    assert [settlement["net"] for settlement in table.settlements()] == [1000]


@pytest.mark.parametrize(("pulled", "hold"), [(True, "card-pulled"), (False, None)])
def test_a_ruling_on_another_hold_does_not_cover_a_pulled_card(tabletop, pulled, hold):
    table = tabletop("angel-eye", **TERMINALS)
    table.does("open_betting")
    assert table.bets("player", 1000)["ok"]
    table.does("call_supervisor", cause="dispute")
    if pulled:
        table.shoe.draw_unreadable("9S", "player", 0)

    table.rules("resume")

    assert table.hold == hold


@pytest.mark.parametrize(("heard_between", "hold"), [(False, "shoe-unheard"), (True, None)])
def test_a_short_silence_proves_nothing_straight_after_a_long_one(tabletop, heard_between, hold):
    """What the two have lost may come to nine messages, and then the digits follow on."""
    table = tabletop("angel-eye", **TERMINALS)
    table.deals("9S 3D KH 4C")
    table.power_cycle(60)
    if heard_between:
        table.deals("8S 3H KD 4D")
    table.does("open_betting")
    assert table.bets("player", 1000)["ok"]

    table.power_cycle(2)

    assert table.hold == hold
