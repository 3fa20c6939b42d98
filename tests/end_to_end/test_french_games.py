import pytest

from tests.simulators.helpers import croupier, json_lines


@pytest.mark.parametrize(
    ("game", "betting", "protocol"),
    [("chemin-de-fer", "terminals", "bee-tek"), ("banque", "chips", "manual")],
)
def test_players_run_the_bank_through_a_shoe_and_into_the_next(
    croupier_tables, game, betting, protocol
):
    table = croupier_tables(
        game=game, betting=betting, protocol=protocol, terminals=4, auto_bet=True, seed=2,
        settings={"table": {"decks": 2 if game == "banque" else 1, "cagnotte_step": 10}},
    )  # fmt: skip
    results = [*table.dealer.deals_shoe(), table.dealer.deals()]

    assert [result["shoe"] for result in results[-2:]] == [1, 2]
    assert table.state["bank"]["cagnotte"] == table.dealer.ledger.books.cagnotte > 0
    assert bool(table.audit()) == (betting == "terminals")


def test_the_demo_plays_banque_under_a_camera_with_three_zones():
    done = croupier("demo", "--game", "banque", "--json", "--coups", 1, "--seed", 1, "--speed", 50)
    assert (done.returncode, done.stderr) == (0, "")
    (result,) = json_lines(done.stdout)
    assert list(result["hands"]) == ["right", "left", "banker"]
    assert {"shoe", "camera"} <= set(result["checked_by"])
