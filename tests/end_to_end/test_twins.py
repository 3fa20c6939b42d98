"""Two controllers with one id, on Mosquitto, never both settle a bet."""

from contextlib import closing

import pytest

from croupier_sim import Refusal
from croupier_sim.network.brokers import BrokerProcess
from croupier_sim.network.client import Client
from croupier_sim.processes.children import Reaper

PLAYER_WINS = "9S 3D KH 4C"


@pytest.fixture
def mosquitto(tmp_path):
    with closing(Reaper()) as reaper:
        broker = BrokerProcess("mosquitto", tmp_path, reaper)
        broker.start()
        yield broker.address
        broker.kill()


def outlasts_a_heartbeat(client):
    """So that whatever the broker was about to deliver has arrived."""
    beats = len(client.messages("heartbeat"))
    client.wait(lambda: len(client.messages("heartbeat")) >= beats + 2)


def test_a_newcomer_stays_silent_with_no_will_and_a_restart_is_no_twin(croupier_tables):
    table = croupier_tables(betting="terminals", broker="mosquitto")
    seat, listener = table.terminals[0], table.client("scoreboard")
    table.dealer.opens_betting()

    table.start_twin()

    assert table.twin.devices["broker"] == "duplicate"
    table.play(f"bet seat-1 player 100\ndeal {PLAYER_WINS}")
    table.stop_twin(kill=True)
    outlasts_a_heartbeat(listener)
    heard = listener.messages() + seat.messages()
    assert {message["journal"] for message in heard} == {table.state["journal"]}
    assert {status["state"] for status in listener.messages("status")} == {"online"}

    table.play(f"restart controller\nopen betting\nbet seat-1 player 100\ndeal {PLAYER_WINS}")
    table.wait_device("broker", "ok")
    brokers = [status["devices"].get("broker", {}) for status in listener.messages("status")]
    assert "duplicate" not in [broker.get("state") for broker in brokers]
    assert (table.audit(), seat.net) == (2, 200)


def test_two_that_were_both_serving_hold_their_bets(mosquitto, croupier_tables):
    table = croupier_tables(betting="terminals", broker=mosquitto.url)
    seat, supervisor, ours = table.terminals[0], table.supervisor, table.state["journal"]
    coup = table.dealer.opens_betting()
    assert seat.bet("player", 100, id="twice")["ok"]
    table.stop_broker()  # for this controller alone
    table.start_twin()
    with closing(Client(mosquitto, "sim", "dealer", ignores=ours.__eq__)) as theirs:
        theirs.command("open_betting")
        seat.publish(
            {"id": "twice", "type": "place_bet", "coup": coup, "wager": "player", "stake": 100}
        )
        seat.wait(lambda: sum("bet" in m for m in seat.messages("client/seat-1")) == 2)

        table.start_broker()

        for dealer in (table.watcher, theirs):
            assert dealer.wait(lambda dealer=dealer: dealer.state["hold"])["code"] == "twin"
    assert table.twin.devices["broker"] == "duplicate"
    assert seat.bet("tie", 100, coup=coup)["error"]["code"] == "betting-closed"
    with pytest.raises(Refusal, match="not-now"):
        supervisor.resumes()
    assert "settlement" not in [message["type"] for message in seat.messages("client/seat-1")]

    table.stop_twin()
    supervisor.resumes()
    table.dealer.deals(PLAYER_WINS)
    table.play(f"open betting\nbet seat-1 player 100\ndeal {PLAYER_WINS}")
    assert (table.audit(), seat.net) == (2, 200)
