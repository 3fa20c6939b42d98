"""A written floor's passwords and rules, on real Mosquitto."""

import json
import os
import signal
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil
import pytest

from croupier_sim.processes.children import Reaper
from tests.end_to_end.floor import Probe, until
from tests.floor.helpers import (
    free_ports_options,
    init,
    password_of,
    start_mosquitto,
    succeeds,
    table,
)
from tests.programs import program

NOBODY = 65534
FORGED = {"forged": True}


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("access") / "a floor"
    init(folder, "--tables", 2, "--seats", 3, *free_ports_options(2))
    with closing(Reaper()) as reaper:
        broker = start_mosquitto(folder, reaper)
        broker.one, broker.two = (table(folder, name).table.id for name in ("t1", "t2"))
        broker.root = f"croupier/v1/{broker.one}/"
        yield broker
        broker.child.kill()


@pytest.fixture
def probe(broker):
    def connect(user, **options):
        user = user.format(one=broker.one, two=broker.two)
        options.setdefault("secret", password_of(broker, user))
        return open_.enter_context(Probe(broker, user, **options))

    with ExitStack() as open_:
        yield connect


def hear_out(listener, broker, probe):
    """Gives the topics of all that the broker has passed on by now."""
    listener.subscribe(last := f"{broker.root}heartbeat")
    probe("{one}-controller").publish(last, {})
    listener.wait(lambda: last in dict(listener.heard))
    return {topic for topic, _ in listener.heard} - {last}


def reload(broker):
    os.kill(broker.child.pid, signal.SIGHUP)


def admitted(probe, user, **options):
    with suppress(PermissionError):
        return probe(user, **options)


@pytest.mark.parametrize("user", [None, "office", "stranger"])
def test_nobody_gets_in_without_the_right_password(broker, user):
    with pytest.raises(PermissionError):
        Probe(broker, user, secret=password_of(broker, "display"))


@pytest.mark.parametrize("user", ["{one}-seat-1", "{one}-dealer", "{two}-controller", "display"])
def test_nobody_reads_what_is_the_offices_or_another_seats(broker, probe, user):
    root, seat = broker.root, f"{broker.one}-seat-2"
    private = [
        f"{root}{kind}/{name}" for kind in ("command", "client") for name in ("office", seat)
    ]
    wide = ["#", f"{root}#", f"{root}+/+", "+/+/+/+/office", f"{root}client/+", "$SYS/#"]
    shared = [f"$share/spies/{topic}" for topic in ("#", *private)]
    early, controller, office = probe(user), probe("{one}-controller"), probe("office")
    early.subscribe(*private, *wide, *shared, qos=1)
    controller.subscribe(f"{root}command/+")
    office.subscribe(f"{root}client/office")
    senders = [office, probe(seat), controller, controller]
    for sender, topic in zip(senders, private, strict=True):
        sender.publish(topic, {}, retain=True)
    late = probe(user)
    late.subscribe(*private, *wide, *shared)
    assert hear_out(controller, broker, probe) == set(private[:2])
    assert hear_out(office, broker, probe) == {private[2]}
    assert hear_out(early, broker, probe) == hear_out(late, broker, probe) == set()


@pytest.mark.parametrize("user", ["{one}-seat-1", "{two}-controller"])
def test_nobody_sends_as_the_office_another_seat_or_a_table(broker, probe, user):
    names = ("office", f"{broker.one}-seat-2", f"{broker.one}-dealer")
    topics = [f"{broker.root}{kind}/{name}" for kind in ("command", "client") for name in names]
    topics += [f"{broker.root}result", f"{broker.root}status", "croupier/v1/new/status"]
    witnesses = [probe("{one}-controller"), probe("office")]
    for witness in witnesses:
        witness.subscribe("#")
    forger = probe(user)
    for topic in topics:
        forger.publish(topic, FORGED, retain=True)
        with suppress(PermissionError, ConnectionError):
            probe(user, will=(topic, json.dumps(FORGED))).vanish()
    # A will that is allowed comes after those, and so shows that they had their chance.
    own = f"{broker.root}command/{broker.one}-seat-3"
    probe("{one}-seat-3", will=(own, str(marker := os.urandom(4).hex()))).vanish()
    witnesses[0].wait(lambda: (own, marker) in witnesses[0].heard)
    probe("{one}-seat-3").publish(own, None, retain=True)
    witnesses.append(probe("{one}-controller"))
    witnesses[-1].subscribe("#")
    for witness in witnesses:
        hear_out(witness, broker, probe)
        assert [topic for topic, payload in witness.heard if "forged" in payload] == []


@pytest.mark.parametrize("victim", ["office", "{one}-seat-2"])
def test_taking_a_client_id_gives_none_of_its_messages(broker, probe, victim):
    own = f"{broker.root}client/{victim.format(one=broker.one)}"
    with probe(victim, session=f"kept-{victim}") as owner:
        owner.subscribe(own, f"{broker.root}result", qos=1)
    controller = probe("{one}-controller")
    controller.publish(own, "while it was away")
    thief = probe("{one}-seat-1", session=f"kept-{victim}")
    controller.publish(own, "afterwards")
    controller.publish(f"{broker.root}result", "public")
    assert hear_out(thief, broker, probe) == {f"{broker.root}result"}  # so it has the session


def test_a_reload_lets_a_new_table_in_and_shuts_an_old_password_out(broker, probe):
    seat = f"{broker.two}-seat-3"
    old, lost, steady = password_of(broker, seat), probe(seat), probe("office")
    steady.subscribe("croupier/v1/+/event")
    succeeds("floor", "password", broker.folder, seat)
    assert "is a new user" in succeeds("floor", "password", broker.folder, "scoreboard")
    succeeds("floor", "renew", broker.folder)
    succeeds("floor", "add", broker.folder)
    reload(broker)
    new = table(broker.folder, "t3")
    controller = until(lambda: admitted(probe, new.mqtt.username), "the new table's password")
    controller.publish(event := f"croupier/v1/{new.table.id}/event", {})
    assert steady.wait(lambda: steady.heard) == [(event, "{}")]
    assert [bool(admitted(probe, seat, secret=old)), bool(probe(seat))] == [False, True]
    assert probe("scoreboard")
    with pytest.raises(ConnectionError):
        lost.wait(lambda: False)


@pytest.mark.parametrize("started_by", ["its owner", "whoever runs the tests"])
def test_an_ordinary_users_floor_is_served_without_root(started_by):
    # Not under pytest's own folder, which only the tests' user may enter.
    folder, owner, launcher = Path(tempfile.mkdtemp()), os.getuid() or NOBODY, []
    os.chown(folder, owner, -1)
    init(folder, *free_ports_options(1))
    if started_by == "its owner" and not os.getuid():
        launcher = [program("setpriv"), f"--reuid={owner}", f"--regid={owner}", "--clear-groups"]
    with closing(Reaper(scratch=folder)) as reaper:
        broker = start_mosquitto(folder, reaper, *launcher)
        with Probe(broker, "office", secret=password_of(broker, "office")):
            assert psutil.Process(broker.child.pid).uids().effective == owner
        broker.child.kill()
