"""An alert says when the camera has stopped verifying coups, though its health is ok."""

import pytest

from tests.table.coups import PLAYER_NATURAL

ALERT = "camera-unverified"


@pytest.fixture
def table(tabletop):
    return tabletop(camera=True)


def unseen(table, coups):
    for _ in range(coups):
        table.deals(PLAYER_NATURAL)
        table.wait(2)
        table.does("confirm")


def verified(table):
    table.camera_sees()
    table.deals("2S 8D 3H KC")
    table.camera_sees(player="2S 3H", banker="8D KC")
    assert "camera" in table.results[-1]["checked_by"]
    table.camera_sees()


def test_three_unverified_coups_raise_it_and_a_verified_one_clears_it(table):
    unseen(table, 2)
    verified(table)
    unseen(table, 2)
    assert table.alerts == []
    unseen(table, 1)
    assert table.alerts == [ALERT]
    assert [event["code"] for event in table.on("event") if event["type"] == "alert"] == [ALERT]
    verified(table)
    assert table.alerts == []


def test_the_count_runs_on_through_a_void_coup_and_a_restart(table):
    unseen(table, 2)
    table.deals("2S 8D 3H KC")
    table.rules("void")
    table.power_cycle()
    assert table.alerts == []
    unseen(table, 1)
    assert table.alerts == [ALERT]


def test_once_acknowledged_it_comes_back_at_every_tenth_coup(tabletop):
    table = tabletop(camera=True, decks=12)
    unseen(table, 3)
    assert table.command("acknowledge", alert=table.state["alerts"][0]["id"])["ok"]
    unseen(table, 6)
    assert table.alerts == []
    unseen(table, 1)
    assert table.alerts == [ALERT]


def test_coups_that_a_supervisor_lets_go_without_the_camera_end_it(table):
    unseen(table, 3)
    table.rules("play_without_camera")
    for _ in range(3):
        table.deals(PLAYER_NATURAL)
    assert (len(table.results), table.alerts) == (6, [])


def test_a_table_with_no_camera_never_has_it(tabletop):
    table = tabletop()
    for _ in range(3):
        table.deals(PLAYER_NATURAL)
    assert (len(table.results), table.alerts) == (3, [])
