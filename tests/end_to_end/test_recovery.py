"""Real processes, really killed."""

from contextlib import closing

import pytest

from croupier.journal.reading import JournalReader
from tests.benchmarks.money_kills import under_kills
from tests.simulators.helpers import hands

SIX_CARDS = "2S 3D 2H KC 4S 5D"


def test_kill_9_while_the_shoe_pauses_ends_in_the_one_right_result(croupier_tables):
    table = croupier_tables(broker="mosquitto", line="pty")
    dealer, subscriber = table.dealer, table.client("scoreboard")

    def kill_and_restart():
        table.kill_controller()
        subscriber.wait(lambda: subscriber.status.get("state") == "offline", "the will")
        table.start_controller()
        if table.state["hold"]:  # a very slow restart: the layout must be vouched for
            assert table.state["hold"]["code"] == "shoe-unheard"
            table.supervisor.resumes()

    dealer.draws("2S 3D 2H")
    kill_and_restart()
    table.line.write(bytes(table.line.sent[-8:]))  # a last copy, heard by the new process
    dealer.draws("KC 4S 5D")
    kill_and_restart()
    dealer.finishes_coup()
    kill_and_restart()

    subscriber.catch_up()
    assert [*map(hands, subscriber.results)] == [("2S 2H 4S", "3D KC 5D")]


def test_dealing_on_past_a_dead_controller_is_held_and_never_wrong(croupier_table):
    table = croupier_table
    table.dealer.draws("2S 3D")
    table.kill_controller()
    table.dealer.draws("2H KC")
    table.start_controller()
    table.dealer.draws("4S 5D")
    table.dealer.presses_result()

    assert table.wait_state(phase="held")["hold"]["code"] in ("sequence-gap", "shoe-unheard")
    assert table.results == []
    table.supervisor.voids()
    assert table.dealer.deals("tie")["coup"] == 2


@pytest.mark.croupier(broker="mosquitto", relay=False, camera=True, running=False)
def test_everything_may_start_late_die_and_come_back(croupier_table):
    table, dealer = croupier_table, croupier_table.dealer
    subscriber = table.client("scoreboard")
    table.stop_broker()
    table.unplug("shoe")
    table.unplug("camera")
    table.start_controller()
    table.plug("shoe")
    table.start_broker()
    table.plug("camera")
    assert dealer.deals("9S 3D KH 4C")["checked_by"] == ["shoe", "camera"]

    table.unplug("camera")
    assert dealer.deals(SIX_CARDS)["checked_by"] == ["shoe", "person"]
    table.unplug("shoe")
    table.plug("camera")
    table.plug("shoe")
    assert dealer.deals("8H 2C QS 5S")["checked_by"] == ["shoe", "camera"]

    table.supervisor.rules("play_without_camera")
    table.stop_broker()
    dealer.deals_coups(3)
    table.start_broker()
    table.wait_results(6)

    subscriber.catch_up()
    assert [*map(hands, subscriber.results)] == [*map(hands, dealer.dealt)]


def test_results_made_with_no_broker_survive_kill_9_and_come_in_order(croupier_tables):
    table = croupier_tables(broker="standalone")
    table.dealer.deals()
    table.stop_broker()
    table.dealer.deals_coups(50)
    table.wait(lambda: results_in(table.journal) == 51, "the journal to have every coup")
    table.kill_controller()
    table.start_broker()
    early = table.client("early")
    table.start_controller()
    late = table.client("late")
    late.catch_up()

    dealt = [*map(hands, table.dealer.dealt)]
    assert [*map(hands, late.results)] == dealt
    early.wait(lambda: any(result["coup"] == 51 for result in early.messages("result")))
    delivered = {result["coup"]: hands(result) for result in early.messages("result")}
    assert list(delivered.values())[-50:] == dealt[1:]


def results_in(journal):
    with closing(JournalReader(journal)) as reader:
        return sum('"type":"result"' in body for body in reader.since("event", 0, 10_000))


@pytest.mark.slow
@pytest.mark.parametrize("source", ["cashier", "wallet"])
def test_kill_9_while_money_moves_loses_and_doubles_nothing(source):
    assert under_kills(source, 4, broker="embedded").kills.total() >= 4
