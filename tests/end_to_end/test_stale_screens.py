"""A screen that only follows docs/mqtt.md, and publishes nothing, outlives a lost message."""

import json
from collections import Counter
from contextlib import closing
from urllib.request import urlopen

import pytest

from croupier.messages import RETAINED
from croupier_sim.network.brokers import Address
from croupier_sim.network.relay import Relay
from tests.end_to_end.floor import FloorTable, Mosquitto, Nats, Probe, until
from tests.service.bare_client import Client
from tests.web.screens import running_display

pytestmark = pytest.mark.slow


class Screen:
    """It misses all that is published on the topics in `deaf_to`, until it subscribes again."""

    def __init__(self, client, prefix):
        self.kept, self.deaf_to, self.fetched = {}, set(), []
        self._client, self._prefix = client, prefix
        self._stale_for, self._tags = Counter(), None
        for topic in (*RETAINED, "heartbeat"):
            client.subscribe(prefix + topic)

    def wait(self, condition):
        while not condition():
            topic, payload = self._client.wait(lambda: self._client.heard).pop(0)
            self._hear(topic.removeprefix(self._prefix), json.loads(payload))

    def wait_until_current(self):
        self._tags = None
        self.wait(lambda: self._tags and not self._stale())

    def _hear(self, topic, message):
        if topic == "heartbeat":
            self._tags = message["tags"]
            self._stale_for = Counter({each: self._stale_for[each] + 1 for each in self._stale()})
            for each, beats in self._stale_for.items():
                assert beats < 30, f"{each} stays stale"
                if beats % 10 == 2:
                    self.deaf_to.discard(each)
                    self.fetched.append(each)
                    self._client.subscribe(self._prefix + each)
        elif topic not in self.deaf_to:
            old = self.kept.get(topic, {})
            same_journal = message.get("journal") == old.get("journal")
            if not same_journal or message.get("seq", 0) >= old.get("seq", 0):
                self.kept[topic] = message

    def _stale(self):
        return [t for t in RETAINED if t not in self.kept or self.kept[t]["tag"] not in self._tags]

    @property
    def ties(self):
        """As each of three topics has it."""
        state, board, sign = (self.kept[topic] for topic in ("state", "board", "sign"))
        latest = state["last_result"] and state["last_result"]["winner"]
        return int(latest == "tie"), board["counts"]["tie"], sign["counts"][0][2]


def misses_a_tie(table, screen):
    screen.wait_until_current()
    screen.deaf_to = {"state", "board", "sign"}
    table.dealer.deals("tie")
    screen.wait(lambda: screen.ties == (1, 1, 1))


@pytest.mark.croupier(betting="terminals", relay=False, settings={"table": {"simulated": False}})
def test_a_stranger_on_the_embedded_broker(croupier_table):
    croupier_table.dealer.starts_shoe()
    with Client(croupier_table.mqtt_port) as client:
        screen = Screen(client, croupier_table.prefix)
        misses_a_tie(croupier_table, screen)
        assert set(screen.fetched) == {"board", "sign", "state"}
        snapshot = croupier_table.command("snapshot")
        for topic in ("status", "state", "board"):
            assert snapshot[topic]["tag"] == screen.kept[topic]["tag"]


@pytest.mark.parametrize("kind", [Mosquitto, Nats])
def test_under_the_shipped_access_rules(kind):
    with kind() as broker, FloorTable(broker, "t1") as table, Probe(broker, "display") as client:
        table.dealer.starts_shoe()
        misses_a_tie(table, Screen(client, table.prefix))


@pytest.mark.croupier(broker="mosquitto", relay=False)
def test_across_a_restart_with_a_new_journal_and_look(croupier_table):
    table = croupier_table
    table.dealer.deals("tie")
    with Client(table.mqtt_port) as client:
        screen = Screen(client, table.prefix)
        screen.wait_until_current()
        table.kill_controller()
        screen.wait(lambda: screen.kept["status"]["state"] == "offline")
        screen.deaf_to = set(RETAINED)
        table.table_file.write_text(f"{table.table_file.read_text()}\n[house]\nname = 'Lido'\n")
        table.new_journal()
        screen.wait(lambda: not screen.deaf_to)
        screen.wait_until_current()
        assert screen.ties == (0, 0, 0)
        assert (screen.kept["status"]["state"], screen.kept["house"]["name"]) == ("online", "Lido")


@pytest.mark.croupier(broker="mosquitto")
def test_what_the_broker_itself_lost_is_published_again(croupier_table):
    table = croupier_table
    table.dealer.starts_shoe()
    table.drop("board")
    table.dealer.deals("tie")
    with Client(table.mqtt_port) as client:
        screen = Screen(client, table.prefix)
        screen.wait(lambda: screen.kept.keys() == set(RETAINED) and screen.ties == (1, 1, 1))


@pytest.mark.croupier(broker="mosquitto", relay=False)
def test_a_twins_message_is_left_alone_until_the_twin_has_gone(croupier_table):
    table = croupier_table
    sign, heartbeat = f"{table.prefix}sign", f"{table.prefix}heartbeat"
    table.wait(lambda: table.watcher.heartbeat, "a heartbeat")
    beat = json.dumps(table.watcher.heartbeat | {"instance": "twin"})

    def heard(topic):
        return [payload for each, payload in twin.heard if each == topic and payload != beat]

    def lets_beats_pass(count, meanwhile=lambda: None):
        for passed in range(first := len(heard(heartbeat)), first + count):
            meanwhile()
            twin.wait(lambda passed=passed: heard(heartbeat)[passed:])

    with Client(table.mqtt_port, [sign, heartbeat]) as twin:
        lets_beats_pass(5)  # by now the table has found its own
        (ours,) = heard(sign)
        theirs = json.dumps(json.loads(ours) | {"tag": "twin"})
        twin.publish(heartbeat, beat)
        twin.publish(sign, theirs, retain=True)
        lets_beats_pass(8, lambda: twin.publish(heartbeat, beat))
        assert heard(sign) == [ours, theirs]
        twin.wait(lambda: heard(sign) == [ours, theirs, ours])


def test_the_simulators_client(croupier_table):
    table = croupier_table
    table.dealer.starts_shoe()
    table.drop("board")
    table.dealer.deals("tie")
    table.wait(lambda: table.watcher.board["counts"]["tie"] == 1, "the board")


@pytest.mark.croupier(broker="mosquitto", relay=False, settings={"house": {"name": "Old"}})
def test_the_display(croupier_table, tmp_path):
    table = croupier_table

    def name():
        with urlopen(f"{pit}/tables/sim/house") as answer:
            return json.load(answer)["name"]

    with closing(Relay()) as relay:
        relay.upstream = Address(table.mqtt_host, table.mqtt_port)
        with running_display(tmp_path, "--mqtt", f"mqtt://127.0.0.1:{relay.port}") as pit:
            until(lambda: name() == "Old", "the look")
            table.stop_controller()
            table.table_file.write_text(table.table_file.read_text().replace("Old", "New"))
            relay.arm("drop", f"{table.prefix}house", 1)
            table.start_controller()
            until(lambda: name() == "New", "the new look", 30)
