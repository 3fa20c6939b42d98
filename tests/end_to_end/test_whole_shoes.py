"""The dealer checks every prompt and result, so a shoe that ends has been right throughout."""

import pytest

from croupier_sim.table.bench import Bench
from tests.simulators.helpers import BRISK, hands

TABLES = {
    "angel-eye": {"line": "pty", "broker": "mosquitto", "relay": False},
    "angel-eye-faces-squeeze": {"faces_at_draw": True, "deal": "squeeze", **BRISK},
    "bee-tek-squeeze": {"protocol": "bee-tek", "deal": "squeeze", **BRISK},
    "bee-tek-star": {"protocol": "bee-tek-star", "line": "pty", **BRISK},
    "lines": {"protocol": "lines"},
    "manual-squeeze": {"protocol": "manual", "deal": "squeeze", **BRISK},
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.slow
def test_a_whole_shoe_and_the_start_of_the_next(croupier_tables, name):
    decks = 8 if name == "angel-eye" else 2
    table = croupier_tables(seed=len(name), settings={"table": {"decks": decks}}, **TABLES[name])

    results = table.dealer.deals_shoe()

    cards = table.state["cards"]
    assert table.state["phase"] == "shoe-ended"
    assert [result["number"] for result in results] == list(range(1, len(results) + 1))
    assert [entry["winner"] for entry in table.watcher.board["results"]] == [
        coup["winner"] for coup in table.dealer.dealt
    ]
    assert cards["played"] == sum(len(" ".join(hands(result)).split()) for result in results)
    assert cards["burned"] + cards["played"] + cards["left"] == 52 * decks
    assert cards["left"] < 14

    twins = table.dealer.deals("KS KS 9D 9D")
    assert (twins["shoe"], twins["number"], hands(twins)) == (2, 1, ("KS 9D", "KS 9D"))
    assert not (table.options.has_reader and table.line.outlet.host_transmitted)


@pytest.mark.croupier(protocol="results", settings={"table": {"decks": 1}})
def test_a_table_that_takes_only_results(croupier_table):
    results = croupier_table.dealer.deals_shoe()
    assert croupier_table.state["phase"] == "shoe-ended"
    assert len(croupier_table.watcher.board["results"]) == len(results) > 5


def test_the_same_seed_gives_the_same_bytes_and_results(croupier_tables):
    def play(seed):
        table = croupier_tables(seed=seed, betting="terminals", auto_bet=True, **BRISK)
        results = [*table.dealer.deals_coups(3), table.dealer.deals("panda-8")]
        table.audit()
        return table.line.sent, [*map(hands, results)], [seat.net for seat in table.terminals]

    first = play(1)
    assert play(1) == first
    with Bench(seed=2) as other:
        assert [*map(hands, other.dealer.deals_coups(3))] != first[1][:3]
