import pytest

from tests.simulators.helpers import BRISK, croupier, json_lines


def test_players_with_chips_run_the_bank_to_the_end_of_a_shoe_and_into_the_next(croupier_tables):
    table = croupier_tables(
        game="banque", protocol="manual", terminals=4, auto_bet=True, seed=2, **BRISK,
        settings={"table": {"decks": 2, "cut_depth": 85, "cagnotte_step": 10}},
    )  # fmt: skip
    results = [*table.dealer.deals_shoe(), table.dealer.deals("banker")]

    assert [result["shoe"] for result in results[-2:]] == [1, 2]
    assert table.state["bank"]["cagnotte"] == table.dealer.ledger.books.cagnotte > 0


@pytest.mark.slow
def test_the_demo_plays_banque_under_a_camera_with_three_zones():
    done = croupier("demo", "--game", "banque", "--json", "--coups", 1, "--seed", 1, "--speed", 50)
    assert (done.returncode, done.stderr) == (0, "")
    (result,) = json_lines(done.stdout)
    assert list(result["hands"]) == ["right", "left", "banker"]
    assert {"shoe", "camera"} <= set(result["checked_by"])
