"""Sessions, wills and delivery. Mosquitto takes each test too, to show what a broker does."""

import time
import uuid
from contextlib import ExitStack

import pytest

from croupier_sim.network.brokers import BrokerProcess
from croupier_sim.processes.children import Reaper
from tests.service.wire import (
    DISCONNECT,
    PING,
    Wire,
    connect_packet,
    packet,
    publish_packet,
    subscribe_packet,
)


@pytest.fixture(scope="module", params=["standalone", "mosquitto"])
def port(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("broker")
    with ExitStack() as running:
        running.callback((reaper := Reaper()).close)
        broker = BrokerProcess(request.param, folder, reaper)
        running.callback(broker.kill)
        broker.start()
        yield broker.address.port
        assert "Traceback" not in (folder / "broker.log").read_text()


@pytest.fixture
def connect(port):
    def connect(id=None, **how):
        return open_.enter_context(Wire.connect(port, id or uuid.uuid4().hex[:20], **how))

    with ExitStack() as open_:
        yield connect


@pytest.fixture
def own():
    """A client id, and a topic."""
    return uuid.uuid4().hex[:20]


def wills_heard(watcher, speaker, own):
    """Other tests' clients leave wills too."""
    speaker.publish("will", "end")
    return [will for will in iter(lambda: watcher.hear().payload, "end") if will == own]


def test_a_session_that_returns_beside_its_half_open_connection_loses_nothing(connect, own):
    speaker, old = connect(), connect(own, clean=False)
    old.subscribe(own, 1)
    for payload in ("acknowledged", "in flight", "unread"):
        speaker.publish(own, payload)
    first, second = old.hear(), old.hear()
    old.acknowledge(first)
    old.send(PING)
    while old.read()[0] != 0xD0:
        pass

    new = connect(own, clean=False)
    old.wait_for_hang_up()
    speaker.publish(own, "later")
    heard = [new.hear() for _ in range(3)]
    assert new.resumed
    assert heard[0] == second._replace(again=True)
    assert [each.payload for each in heard] == ["in flight", "unread", "later"]


def test_a_session_that_was_away_gets_its_queue_first_in_order_and_once(connect, own):
    speaker, client = connect(), connect(own, clean=False)
    client.subscribe(own, 1)
    client.send(DISCONNECT)
    client.wait_for_hang_up()
    speaker.send(publish_packet(own, b"a heartbeat, which is not kept"))
    for number in range(15):
        speaker.publish(own, str(number))
    speaker.subscribe(f"{own}/end", 0)
    speaker.send(publish_packet(f"{own}/end", b""))
    speaker.hear()

    client = connect(own, clean=False)
    speaker.publish(own, "15")
    for number in range(16):
        client.acknowledge(heard := client.hear())
        assert (heard.payload, heard.retained) == (str(number), False)
    client.ask(PING, 0xD0)
    client = connect(own, clean=False)
    speaker.publish(own, "next")
    assert client.hear().payload == "next"


@pytest.mark.parametrize(("first", "second"), [(False, True), (True, False), (True, True)])
def test_a_clean_session_takes_over_an_id_and_nothing_else(connect, own, first, second):
    speaker, old = connect(), connect(own, clean=first)
    old.subscribe(own, 1)
    speaker.publish(own, "the old one's")
    new = connect(own, clean=second)
    old.wait_for_hang_up()
    new.subscribe(f"{own}/new", 1)
    speaker.publish(own, "not wanted")
    speaker.publish(f"{own}/new", "wanted")
    assert (new.resumed, new.hear().payload) == (False, "wanted")


@pytest.mark.parametrize("ending", ["closed", "reset", "garbled", "replaced"])
def test_a_will_is_sent_once(connect, own, ending):
    watcher, client = connect(), connect(own, will=own)
    watcher.subscribe("will", 0)
    {
        "closed": client.close,
        "reset": client.reset,
        "garbled": lambda: client.send(publish_packet("a/#", b"")),
        "replaced": lambda: connect(own),
    }[ending]()
    while (heard := watcher.hear()).payload != own:
        pass
    assert heard.qos == 0
    assert wills_heard(watcher, connect(), own) == []


def test_what_comes_just_before_a_goodbye_is_delivered_and_the_will_is_not(port, connect, own):
    watcher = connect()
    watcher.subscribe("will", 0)
    watcher.subscribe(own, 0)
    burst = b"".join(publish_packet(own, b"%d" % number) for number in range(50))
    with Wire(port, connect_packet(own, will=own) + burst + DISCONNECT) as hasty:
        hasty.wait_for_hang_up()
    heard = (watcher.hear().payload for _ in range(1000))
    assert all(str(number) in heard for number in range(50))
    assert wills_heard(watcher, connect(), own) == []


@pytest.mark.slow
@pytest.mark.parametrize("last", [b"", b"\x30\x7f\0"], ids=["between packets", "within one"])
def test_keep_alive_drops_a_silent_client_alone(connect, own, last):
    watcher = connect(keep_alive=0)
    watcher.subscribe("will", 0)
    began = time.monotonic()
    silent = connect(will=own, keep_alive=2)
    silent.send(last)
    silent.wait_for_hang_up()
    assert time.monotonic() - began > 2
    assert wills_heard(watcher, connect(), own) == [own]


def test_a_qos_2_message_that_is_sent_again_is_delivered_once(connect, own):
    listener = connect()
    listener.subscribe(own, 0)
    for _ in range(2):
        speaker = connect(own, clean=False)
        speaker.ask(publish_packet(own, b"once", qos=2), 0x50)
    speaker.ask(packet(0x62, b"\0\1"), 0x70)
    speaker.publish(own, "end")
    assert [listener.hear().payload for _ in range(2)] == ["once", "end"]


def test_subscribing_again_brings_the_retained_message_and_the_new_qos(connect, own):
    speaker, client = connect(), connect()
    client.subscribe(own, 0)
    speaker.publish(own, "kept", retain=True)
    assert client.hear()[:2] == ("kept", 0)
    client.subscribe(own, 1)
    speaker.publish(own, "live")
    heard = [client.hear() for _ in range(2)]
    assert [(m.payload, m.qos, m.retained) for m in heard] == [
        ("kept", 1, True),
        ("live", 1, False),
    ]


def test_a_retained_message_is_not_followed_by_older_ones(connect, own):
    client = connect()
    burst = b"".join(publish_packet(own, b"%d" % number, retain=True) for number in range(50))
    client.ask(burst + subscribe_packet(own), 0x90)
    client.send(publish_packet(own, b"end"))
    assert [client.hear().payload for _ in range(2)] == ["49", "end"]


def test_a_session_that_returns_to_a_large_queue_gets_it_all(connect, own):
    speaker, client = connect(), connect(own, clean=False)
    client.subscribe(own, 1)
    client.send(DISCONNECT)
    client.wait_for_hang_up()
    for number in range(30):
        speaker.publish(own, str(number).ljust(1_000_000))
    client = connect(own, clean=False)
    speaker.ask(PING, 0xD0)  # by now the broker has written what it will
    for number in range(30):
        client.acknowledge(heard := client.hear())
        assert int(heard.payload) == number


def test_unsubscribing_ends_one_filter_alone(connect, own):
    speaker, client = connect(), connect()
    for wanted in (f"{own}/+", f"{own}/+/#"):
        client.subscribe(wanted, 0)
    for unwanted in (f"{own}/+/#", own, "never/wanted"):
        client.unsubscribe(unwanted)
    for topic in ("a/b", "a"):
        speaker.publish(f"{own}/{topic}", topic)
    assert client.hear().payload == "a"
