import pytest

from croupier_core.wagers import WAGERS
from tests.core.test_odds import COUNTS, EDGES
from tests.service.test_roads_command import assert_refused, croupier, json_lines

TABLE = """
[table]
id = "t1"
decks = 6

[shoe]
protocol = "manual"

[wagers]
player = {}
banker = { rule = "ez" }
tie = { pays = "10:1" }
lucky-6 = { pays = { three-cards = 23 } }
"""


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text(TABLE)
    return path


def test_every_wager_is_priced_at_its_standard_pay_for_eight_decks():
    [odds] = json_lines(croupier("odds", "--json"))
    assert odds["counts"] == dict(zip(("banker", "player", "tie"), COUNTS[8], strict=True))
    assert odds["edges"].keys() == WAGERS.keys()
    for name, settings, _, edge in EDGES:
        if not settings:
            assert f"{odds['edges'][name]:.4f}" == edge


def test_a_table_is_priced_with_its_own_decks_and_pay(table):
    rows = [" ".join(line.split()) for line in croupier("odds", table).out.splitlines()]
    assert "Banker 403,095,751,234,560 45.8653%" in rows
    assert rows[-4:] == [
        "player 1.2374% 1",
        "banker 1.0161% 1, three-card 7 pushes",
        "tie -4.5756% 10 (favours the bettor)",
        "lucky-6 11.7341% two-cards 12, three-cards 23",
    ]


def test_decks_on_the_command_line_override_the_tables(table):
    [odds] = json_lines(croupier("odds", table, "--decks", "8", "--json"))
    assert (odds["decks"], round(odds["edges"]["lucky-6"], 4)) == (8, 11.6985)


@pytest.mark.parametrize("decks", ["0", "9" * 1000], ids=["none", "huge"])
def test_an_impossible_shoe_is_refused(decks):
    assert_refused(croupier("odds", "--decks", decks), "--decks is out of range")


def test_a_bad_pay_table_is_refused(table):
    table.write_text(TABLE.replace("three-cards", "three_cards"))
    assert_refused(croupier("odds", table), "Did you mean three-cards?")


def test_a_french_table_is_not_given_punto_bancos_odds(table):
    table.write_text(TABLE.partition("[wagers]")[0].replace("decks = 6", 'game = "banque"'))
    assert_refused(croupier("odds", table), "this table plays banque")
