"""The embedded broker, over real sockets."""

import socket
from contextlib import ExitStack

import psutil
import pytest

from croupier.errors import UserError
from croupier.listening import ServerThread
from croupier.mqtt import embedded
from croupier.mqtt.embedded import EmbeddedBroker
from tests.service.bare_client import Client


@pytest.fixture
def start():
    with ExitStack() as running:
        servers = ServerThread()
        running.callback(servers.stop)

        def start(port):
            broker = EmbeddedBroker(None)
            address = servers.run(broker.start(port), 30)
            running.callback(lambda: servers.run(broker.stop(), 30))
            return broker, address.port

        yield start


@pytest.fixture
def connect(start):
    _, port = start(0)
    with ExitStack() as open_:
        yield lambda *topics, **options: open_.enter_context(Client(port, topics, **options))


def test_it_listens_on_loopback_alone(start):
    _, port = start(0)
    bound = [each.laddr for each in psutil.Process().net_connections() if each.laddr.port == port]
    assert bound == [("127.0.0.1", port)]


def test_it_takes_the_next_free_port_unless_one_was_chosen(start, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        monkeypatch.setattr(embedded, "DEFAULT_PORT", busy)
        _, port = start(None)
        assert busy < port < busy + 100
        with pytest.raises(UserError, match=f"port {busy}: it is in use"):
            start(busy)


def test_a_silent_client_is_dropped_and_its_will_is_sent(connect):
    watcher = connect("status")
    connect(will=("status", "offline"), keep_alive=1)
    watcher.wait(lambda: watcher.heard)
    assert watcher.heard == [("status", "offline")]


def test_a_newcomer_gets_only_the_retained_messages_that_it_asks_for(connect):
    first = connect("theirs", "ours")
    for topic in ("theirs", "ours"):
        first.paho.publish(topic, "kept", 1, retain=True)
    first.wait(lambda: len(first.heard) == 2)

    newcomer = connect("ours", "end")
    newcomer.paho.publish("end", "", 1)
    newcomer.wait(lambda: ("end", "") in newcomer.heard)
    assert newcomer.heard == [("ours", "kept"), ("end", "")]


def test_a_burst_arrives_whole_and_in_order(connect):
    listener, speaker = connect("table/+"), connect()
    burst = [(f"table/{number % 3}", str(number)) for number in range(500)]
    sent = [speaker.paho.publish(topic, payload, 1) for topic, payload in burst]
    speaker.wait(sent[-1].is_published)
    listener.wait(lambda: len(listener.heard) >= len(burst))
    assert listener.heard == burst


@pytest.mark.parametrize(
    ("first", "answer"),
    [
        (b"\x10\x0e\0\4MQTT\5\2\0\0\0\0\1a", b"\x20\2\0\1"),
        (b"\x10\x0f\0\6MQIsdp\3\2\0\0\0\1a", b"\x20\2\0\1"),
        (b"\x10\x0d\0\4MQTT\4\xc6\0\0\0\1a", b""),
        (b"\x10\x03\0\4M", b""),
        (b"\x10\xff\xff\xff\x7f", b""),
        (b"\x10\xff\xff\xff\xff", b""),
        (b"\x30\x04\0\1ab", b""),
    ],
    ids=["MQTT 5", "MQTT 3.1", "no will", "cut short", "huge", "endless", "no CONNECT"],
)
def test_a_bad_opening_is_turned_away_quietly(start, caplog, first, answer):
    _, port = start(0)
    with socket.create_connection(("127.0.0.1", port), 30) as line, line.makefile("rb") as heard:
        line.sendall(first)
        assert heard.read() == answer
    with Client(port, ["still"]):
        assert caplog.records == []
