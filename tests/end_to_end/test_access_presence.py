"""What a floor can tell of a controller from its `status`, on real Mosquitto."""

import json

import pytest

from tests.end_to_end.floor import FloorTable, Mosquitto, Probe, until

STATUS = "croupier/v1/t1/status"


@pytest.fixture
def broker():
    with Mosquitto() as broker:
        yield broker


def retained_state(broker):
    with Probe(broker, "display") as latecomer:
        latecomer.subscribe(STATUS)
        return json.loads(latecomer.wait(lambda: latecomer.heard)[0][1])["state"]


def test_status_tells_a_crash_from_a_stop_and_outlives_a_late_will(broker):
    with FloorTable(broker, "t1") as table:
        table.kill_controller()
        table.wait(lambda: table.watcher.status["state"] == "offline")
        will = json.dumps(table.watcher.status)

        # As after a power cut, where the broker notices the old connection's end only later.
        ghost = Probe(broker, "t1-controller", will=(STATUS, will))
        table.start_controller()
        before = len(table.watcher.messages("status"))
        ghost.vanish()

        def overwritten():
            states = [status["state"] for status in table.watcher.messages("status")[before:]]
            return "offline" in states and states[-1] == "online"

        table.wait(overwritten, "the will to be overwritten")
        assert retained_state(broker) == "online"

        table.stop_controller()
        table.wait(lambda: table.watcher.status["state"] == "stopped")
        assert retained_state(broker) == "stopped"
        assert "Traceback" not in table.log


def test_a_second_controller_of_one_table_says_so_and_leaves_the_first_alone(broker):
    warning = "Another controller is publishing as this table, so this one stays silent."
    with FloorTable(broker, "t1", running=False) as one, FloorTable(broker, "t1") as other:
        one._controller.start()
        until(lambda: warning in one.log, "the newcomer's log to say so")
        assert "Another controller" not in other.log

        one.stop_controller()
        other.wait_device("broker", "ok")
        assert retained_state(broker) == "online"


def test_results_wait_in_the_journal_while_the_broker_would_drop_them(broker):
    denied = {"username": "display", "password": "secret-of-display"}
    with FloorTable(broker, "t1", mqtt=denied, running=False, betting="chips") as table:
        table._controller.start()
        until(lambda: "INFO Shoe" in table.log, "the shoe to be heard")
        table._network.up = False  # so the dealer deals on without prompts
        table.dealer.deals("tie")
        until(lambda: "does not deliver them" in table.log, "the controller to notice")
        table.stop_controller()

        mended = table.table_file.read_text().replace("display", "t1-controller")
        table.table_file.write_text(mended)
        with Probe(broker, "display") as scoreboard:
            scoreboard.subscribe("croupier/v1/t1/result")
            table._controller.start()
            assert json.loads(scoreboard.wait(lambda: scoreboard.heard)[0][1])["winner"] == "tie"
