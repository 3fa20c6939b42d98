import pytest

from croupier_sim import Discrepancy, SimTable
from croupier_sim.games import pays
from croupier_sim.games.punto_banco import PuntoBancoDealer
from croupier_sim.rules.tableau import Coup
from croupier_sim.scenarios.scenario import Scenario
from croupier_sim.table.bench import Bench
from tests.simulators.helpers import BRISK, SCENARIOS, hands

PLAIN = (
    "set protocol bee-tek\nset seed 4\n\ndeal 9S 3D TH 4C\ndeal dragon-7  # rare\ndeal 2 coups\n"
)


def bytes_of(path):
    scenario = Scenario.read(path)
    bench = Bench(**scenario.options)
    steps = scenario.steps(bench.options, at_a_table=False)
    with bench:
        list(scenario.play(steps, bench))
        return bytes(bench.line.sent)


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.upper().encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode("utf-16"),
        PLAIN.replace("rare", "très rare").encode("cp1252"),
        PLAIN.replace("rare", "亝 厖 少见").encode("gbk"),  # one byte is Latin-1's line break
        b"\xef\xbb\xbf" + PLAIN.replace("rare", "très rare").encode("cp1252"),  # by two editors
        PLAIN.replace("rare", "少見的結果").encode("big5"),
        PLAIN.replace(" ", "\t").replace("TH", "10h,").replace("dragon-7", "a Dragon 7").encode(),
        PLAIN.replace("seed 4", "seed = 4").replace("bee-tek", '"bee-tek"').encode(),
    ],
)
def test_how_a_scenario_was_saved_makes_no_difference(tmp_path, saved):
    (tmp_path / "plain").write_text(PLAIN)
    (tmp_path / "saved").write_bytes(saved)
    assert b"<Card:9S>" in bytes_of(tmp_path / "plain")
    assert bytes_of(tmp_path / "saved") == bytes_of(tmp_path / "plain")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("deal\n\ndael tie", 3, "'dael' is not a verb. Did you mean deal?"),
        ("kill controler", 1, "Did you mean kill controller?"),
        ("# a comment\ndeal 9S 3D KH 1C", 2, "'1c' is not a card"),
        ("deal 9S 3D KH 4C 5H", 1, "complete before 5H"),
        ("deal 2S 3D KH 4C", 1, "needs another card for Player"),
        ("set table.decks 1\ndraw 9S 9S", 2, "9S comes 2 times"),
        ("deal dragn 7", 1, "Did you mean dragon-7?"),
        ("set protocol angle-eye", 1, "Use one of angel-eye"),
        ("set camra yes", 1, "Did you mean camera?"),
        ("set seed one", 1, "a whole number"),
        ("deal\nset seed 1", 2, "belong at the top"),
        ("bet seat-9 tie 100", 1, "seat-1, seat-2"),
        ("lose frames -1", 1, "not a count"),
        ("void now", 1, "one word too many"),
        ("bytes 0g", 1, "not hex"),
        ("wait nan", 1, "in seconds"),
        ("set deck tarot", 1, "Use one of english, jumbo"),
        ("shake camera 1", 1, "no camera here"),
        ("set camera yes\nshake camera -1", 2, "in pixels"),
        ("set camera yes\nresize camera 1440", 2, "a width and a height"),
        ("set camera yes\nresize camera 99999 720", 2, "cannot be 99999 by 720"),
        ("set camera yes\nset protocol manual\ndeal deck", 3, "a shoe that reads cards"),
    ],
)
def test_a_mistake_names_its_line_and_cause_before_anything_starts(tmp_path, text, line, cause):
    (path := tmp_path / "night.txt").write_text(text)
    with pytest.raises(ValueError, match=f"night.txt, line {line}: ") as mistake:
        SimTable(scenario=path)
    assert cause in str(mistake.value)


def test_an_empty_scenario_is_refused(tmp_path):
    (path := tmp_path / "empty.txt").write_text("\n")
    with pytest.raises(ValueError, match="is empty"):
        SimTable(scenario=path)


def test_a_card_that_the_shoe_has_run_out_of_names_its_line(tmp_path):
    text = "set protocol lines\nset table.decks 1\ndeal 9S 3D KH 4C\ndeal 9S 3C KD 4D"
    (path := tmp_path / "twice.txt").write_text(text)
    with pytest.raises(ValueError, match="line 4: The shoe has too few of 9S"):
        bytes_of(path)


def test_every_named_outcome_is_published_and_paid(croupier_tables):
    wagers = [name for name in pays.WAGERS if name not in ("banker-ez", "banker-super-6")]
    offers = {"wagers": {name: {} for name in wagers}}
    table = croupier_tables(betting="terminals", settings=offers, **BRISK)
    seat = table.terminals[0]
    for wager in wagers:
        table.dealer.opens_betting()
        seat.bet(wager, 1001)
        table.dealer.deals(wager)
        seat.catch_up()
        assert seat.settlements[-1]["net"] > 0, wager
    assert table.audit() == len(wagers)

    others = [name for name in PuntoBancoDealer.outcomes if name not in wagers]
    pair, both, natural, six, _ = map(table.dealer.deals, others)
    assert pair["player_pair"] or pair["banker_pair"]
    assert (both["player_pair"], both["banker_pair"], natural["natural"]) == (True, True, True)
    assert [len(hand["cards"]) for hand in six["hands"].values()] == [3, 3]
    assert [entry["winner"] for entry in table.watcher.board["results"][-9:]] == ["banker"] * 9


def test_the_rare_outcomes_scenario(croupier_tables):
    table = croupier_tables(scenario=SCENARIOS / "rare-outcomes.txt", **BRISK)
    assert table.play()[-1] == 2
    assert [seat.net for seat in table.terminals] == [0, 4000]
    assert hands(table.results[0]) == ("9S KH", "3D 4C")
    with pytest.raises(Discrepancy, match="line 1: The last coup's winner is banker, not tie"):
        table.play("expect winner tie")


def test_the_bad_night_scenario(croupier_tables):
    table = croupier_tables(scenario=SCENARIOS / "bad-night.txt")
    assert table.play()[-1] > 10
    statuses = [result["status"] for result in table.results]
    assert statuses == ["final"] * 5 + ["void", "final", "corrected"] + ["final"] * 3
    assert hands(table.results[4]) == ("5H 2C", "8D KS")


@pytest.mark.croupier(faces_at_draw=True, betting="terminals")
def test_the_dealer_and_the_ledger_object_when_the_controller_differs(croupier_table, monkeypatch):
    table = croupier_table
    table.dealer.opens_betting()
    table.terminals[0].bet("player", 100)
    table.dealer.deals("player")
    with monkeypatch.context() as other_rules:
        other_rules.setitem(pays.WAGERS, "player", pays.WAGERS["tie"])
        with pytest.raises(Discrepancy, match="ledger differ"):
            table.audit()

    table.dealer.draws("2S 3D 2H 3C")
    with monkeypatch.context() as other_rules:
        other_rules.setattr(Coup, "next_position", ("banker", 2))
        with pytest.raises(Discrepancy, match="draw for Banker, but the table prompts 'Player dr"):
            table.dealer.finishes_coup()

    monkeypatch.setattr(Coup, "natural", True)
    table.supervisor.voids()
    table.dealer.draws("7S 6D KH KC")
    with pytest.raises(Discrepancy, match="natural should be True, but the table published False"):
        table.dealer.finishes_coup()


@pytest.mark.slow
def test_limits_and_a_period_with_chips(croupier_tables):
    table = croupier_tables(**BRISK)
    table.play(
        """
        close table
        open table 10000
        limits banker 500 9000 after 1
        expect limits banker 500 9000
        deal tie
        fill 3000
        credit 500
        close table 4000 7000
        expect refusal not-now fill 100
        expect win -1500
        """
    )
    assert table.state["closed"]
    with pytest.raises(Discrepancy, match="The chip win is -1500, not 0"):
        table.play("expect win 0")
    with pytest.raises(ValueError, match="Give the count and the drop"):
        table.play("close table 4000")
