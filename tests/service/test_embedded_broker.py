"""The embedded broker, over real sockets."""

import socket
import time
from contextlib import ExitStack

import paho.mqtt.client as paho
import pytest

from croupier.errors import UserError
from croupier.listening import ServerThread
from croupier.mqtt import embedded
from croupier.mqtt.embedded import EmbeddedBroker


@pytest.fixture
def start():
    with ExitStack() as running:
        servers = ServerThread()
        running.callback(servers.stop)

        def start(port):
            broker = EmbeddedBroker()
            address = servers.run(broker.start(port), 30)
            running.callback(lambda: servers.run(broker.stop(), 30))
            return broker, address.port

        yield start


@pytest.fixture
def connect(start):
    _, port = start(0)
    with ExitStack() as open_:
        yield lambda *topics, **options: open_.enter_context(Client(port, topics, **options))


class Client:
    """It is silent unless it is waiting."""

    def __init__(self, port, topics, will=None, keep_alive=60):
        self.heard, granted = [], []
        self.paho = paho.Client(paho.CallbackAPIVersion.VERSION2)
        self.paho.max_inflight_messages_set(0)
        self.paho.on_message = lambda _c, _u, m: self.heard.append((m.topic, m.payload.decode()))
        self.paho.on_subscribe = lambda *_: granted.append(True)
        if will:
            self.paho.will_set(*will, qos=1)
        self.paho.connect("127.0.0.1", port, keep_alive)
        self.wait(self.paho.is_connected)
        if topics:
            self.paho.subscribe([(topic, 1) for topic in topics])
            self.wait(lambda: granted)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.paho.disconnect()

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.heard[-5:]
            self.paho.loop(0.05)


def test_it_listens_on_loopback_alone(start):
    broker, port = start(0)
    servers = broker._broker._servers.values()
    bound = [each.getsockname() for server in servers for each in server.instance.sockets]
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
