import csv

import pytest

from croupier_core.cards import parse_cards
from croupier_sim.rules.tableau import total
from croupier_sim.table.bench import Bench
from tests.simulators.helpers import hands

pytestmark = pytest.mark.croupier(line="pty", broker="mosquitto", relay=False)


def recorded_coups(capture):
    with capture.with_suffix(".hands.csv").open() as file:
        return [
            tuple(" ".join(parse_cards(row[hand])) for hand in ("player", "banker"))
            for row in csv.DictReader(file)
        ]


@pytest.mark.shared_data
@pytest.mark.parametrize("name", ["angel-eye-one-hand.bin", "angel-eye-mid-shoe.bin"])
def test_a_recorded_coup_reaches_mosquitto(croupier_table, shared_data, name):
    capture, watcher = shared_data / "captures" / name, croupier_table.watcher
    croupier_table.line.write(capture.read_bytes())

    (result,) = watcher.wait(lambda: watcher.messages("result"))
    assert [hands(result)] == recorded_coups(capture)
    player, banker = (total(parse_cards(hand)) for hand in hands(result))
    assert result["winner"] == ("player" if player > banker else "banker")
    assert (result["status"], result["checked_by"]) == ("final", ["shoe"])


@pytest.mark.shared_data
def test_the_long_recording_needs_one_ruling(croupier_table, shared_data):
    table, capture = croupier_table, shared_data / "captures" / "angel-eye-long.bin"
    table.line.write(capture.read_bytes())

    assert table.wait_state(phase="held")["hold"]["code"] == "shoe-restarted"
    table.supervisor.rules("void", reason="The shoe restarted")

    results = table.wait_results(17)
    assert [hands(r) for r in results if r["status"] == "final"] == recorded_coups(capture)
    assert [r["status"] for r in results].count("void") == 1
    assert table.wait_state(phase="dealing")["coup"] == 18


def test_a_generated_recording_joined_in_mid_shoe_needs_one_ruling(croupier_table):
    with Bench() as floor:
        floor.dealer.deals()
        joined_at = len(floor.line.sent)
        floor.dealer.deals_coups(2)
        floor.dealer.draws("9S 3D")
        floor.line.shoe.power_up()
        floor.dealer.sweeps()
        floor.dealer.deals_coups(2)
        floor.dealer.draws()
    table = croupier_table
    table.line.write(bytes(floor.line.sent[joined_at:]))

    assert table.wait_state(phase="held")["hold"]["code"] == "shoe-restarted"
    table.supervisor.rules("void")

    results = table.wait_results(5)
    assert results.pop(2)["status"] == "void"
    assert [*map(hands, results)] == [*map(hands, floor.dealer.dealt[1:])]
    assert table.wait_state(phase="dealing", coup=6)
    assert table.watcher.board["partial"]
