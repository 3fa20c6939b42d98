"""The shipped access rules and TLS, on real Mosquitto and a real NATS cluster."""

import json
import re
import socket
import subprocess
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest

from tests.end_to_end.floor import (
    HOST,
    FloorTable,
    Mosquitto,
    Nats,
    Probe,
    free_ports,
    install,
    make_certificates,
    password,
    program,
    until,
)
from tests.setup.helpers import doctor

T1, T2 = "croupier/v1/t1/", "croupier/v1/t2/"
FORGED = {"id": "forged", "forged": True}


@pytest.fixture(scope="module", params=[Mosquitto, Nats])
def broker(request):
    with request.param() as broker:
        yield broker


@pytest.fixture(scope="module")
def table(broker):
    with FloorTable(broker, "t1") as table:
        table.dealer.starts_shoe()
        yield table


@pytest.fixture
def probe(broker):
    with ExitStack() as open_:
        yield lambda user, **options: open_.enter_context(Probe(broker, user, **options))


@pytest.fixture
def coup(table):
    yield table.dealer.opens_betting()
    if table.state["coup"]:
        table.dealer.finishes_coup()


def bet(coup, **more):
    return {"type": "place_bet", "coup": coup, "wager": "player", "stake": 100, **more}


def test_a_terminal_bets_and_is_paid(table, coup):
    assert table.terminals[0].bet("player", 100)["ok"]
    table.dealer.finishes_coup()
    assert table.terminals[0].audit(table.dealer.ledger) == 1
    messages = table.wallet.command("catch_up", client_since=0)["messages"]
    assert [m["type"] for m in messages if m["coup"] == coup] == ["bet_accepted", "settlement"]


@pytest.mark.parametrize(("user", "secret"), [(None, None), ("t1-seat-1", "wrong"), ("x", "x")])
def test_nobody_gets_in_without_a_password(probe, user, secret):
    with pytest.raises(PermissionError):
        probe(user, secret=secret)


def test_a_role_holds_for_one_table_and_its_own_commands(table, coup, probe):
    closing = probe("t1-seat-1").ask("t1", "t1-seat-1", type="close_betting", coup=coup)
    visiting = probe("t2-seat-1").ask("t1", "t2-seat-1", **bet(coup))
    assert [reply["error"]["code"] for reply in (closing, visiting)] == ["forbidden"] * 2
    assert table.command("snapshot")["state"]["phase"] == "betting"


@pytest.mark.parametrize("user", ["t1-seat-1", "t2-controller"])
def test_nobody_can_publish_as_another(table, coup, probe, user):
    witness = probe("t1-controller")
    witness.subscribe(f"{T1}#")
    forgeries = {
        "command/t1-dealer": {"type": "close_betting", "coup": coup},
        "command/t1-seat-2": bet(coup),
        "command/office": {"type": "close_table"},
        **{topic: {} for topic in ("result", "state", "board", "status", "event", "heartbeat")},
        **{f"client/{name}": {} for name in ("t1-seat-1", "t1-seat-2", "cashier", "office")},
    }
    forger = probe(user, will=(f"{T1}status", json.dumps(FORGED)))
    for topic, body in forgeries.items():
        forger.publish(T1 + topic, body | FORGED, retain=True)
    forger.vanish()

    snapshot = probe("cashier").ask("t1", "cashier")
    assert (snapshot["state"]["phase"], snapshot["bets"]) == ("betting", [])
    latecomer = probe("t1-controller")
    latecomer.subscribe(f"{T1}#")
    for listener in (latecomer, witness):
        listener.ask("t1", "t1-controller")
        assert [topic for topic, payload in listener.heard if "forged" in payload] == []
    assert f"{T1}command/cashier" in dict(witness.heard)


def test_a_terminal_cannot_pose_as_a_new_table(probe):
    witness, terminal = probe("display"), probe("t1-seat-1")
    witness.subscribe("croupier/v1/+/result")
    for name in ("t1-seat-1", "t3"):
        terminal.publish(f"croupier/v1/{name}/result", FORGED)
    probe("t2-controller").publish(f"{T2}result", {})
    witness.wait(lambda: witness.heard)
    assert witness.heard == [(f"{T2}result", "{}")]


@pytest.mark.parametrize("user", ["t1-seat-1", "t2-controller"])
def test_nobody_can_read_what_is_anothers(table, coup, probe, user):
    private = ["command/t1-dealer", "command/t1-seat-2", "client/t1-seat-2", "client/cashier"]
    private += ["command/office", "client/office"]
    wide = ["#", "croupier/#", f"{T1}#", f"{T1}+/+", f"{T1}command/+", "croupier/v1/+/client/+"]
    spy, witness = probe(user), probe("t1-controller")
    spy.subscribe(*(T1 + topic for topic in private), *wide, "$MQTT/#", "$MQTT/sub/+", "$JS/#")
    spy.subscribe("$MQTT/msgs/#", "$MQTT/rmsgs/#", "$MQTT/sess/#", "$MQTT/deliver/pubrel/+")
    spy.subscribe("$MQTT/+/+", "$MQTT/sub/+/+", qos=1)
    witness.subscribe(f"{T1}command/+", f"{T1}client/+", qos=1)

    assert probe("t1-seat-2").ask("t1", "t1-seat-2", **bet(coup))["ok"]
    assert probe("office").ask("t1", "office")["ok"]
    table.supervisor.voids()

    witness.wait(lambda: {T1 + topic for topic in private} <= dict(witness.heard).keys())
    witness.wait(lambda: any('"pin"' in payload for _, payload in witness.heard))
    spy.subscribe("croupier/v1/last")  # answered after all that the broker had sent it
    public = ("status", "heartbeat", "state", "board", "sign", "house", "result", "event")
    assert dict(spy.heard).keys() <= {T1 + topic for topic in public} | {f"{T2}status"}


def test_a_filter_cannot_carry_control_characters_between_nodes(broker, table, probe):
    """CVE-2026-58213: an older NATS passes them on to its other nodes, as its own protocol."""
    terminal = probe("t1-seat-1")
    if isinstance(broker, Nats):
        assert terminal.subscribe("croupier/v1/a\tb/state", "croupier/v1/a\r\nb/state") == []
    else:
        with pytest.raises(ConnectionError):
            terminal.subscribe("croupier/v1/a\tb/state")
    assert probe("t1-seat-1", node=-1).ask("t1", "t1-seat-1")["ok"]


def test_the_doctor_finds_sound_rules_and_leaves_no_trace(table, coup, probe):
    before = table.command("snapshot")["state"]
    assert doctor(table.table_file)["Broker"].startswith("ok: Connected")
    assert table.command("snapshot")["state"]["seq"] == before["seq"]
    latecomer = probe("t1-controller")
    latecomer.subscribe(f"{T1}#")
    latecomer.ask("t1", "t1-controller")
    assert [topic for topic, _ in latecomer.heard if "doctor" in topic] == []


def test_the_doctor_finds_that_the_rules_lack_a_table(broker, tmp_path, monkeypatch):
    monkeypatch.setattr("croupier.setup.brokers.ECHO_SECONDS", 0.3)
    (file := tmp_path / "t3.toml").write_text(
        f"table.id = 't3'\nshoe.protocol = 'manual'\n[mqtt]\nurl = {broker.urls}\n"
        f"username = 't1-controller'\npassword = '{password('t1-controller')}'\n"
        f"ca_file = '{broker.ca_file}'"
    )
    assert re.match("fault: .*its access rules", doctor(file)["Broker"])


@pytest.fixture(scope="module")
def misconfigured(broker, tmp_path_factory):
    """Started together, as silence takes seconds to notice."""
    mistakes = {
        "password": {"password": "wrong"},
        "authority": {"ca_file": make_certificates(tmp_path_factory.mktemp("stranger"))},
        "rules": {"username": "display", "password": "secret-of-display"},
    }
    with ExitStack() as running:
        tables = {}
        for name, mqtt in mistakes.items():
            table = FloorTable(broker, "t2", mqtt=mqtt, running=False)
            tables[name] = running.enter_context(table)
            table._controller.start()  # the table's own start would wait for `online`
        yield SimpleNamespace(**tables)


def test_a_controller_says_why_it_is_kept_out(misconfigured):
    for table, advice in (
        (misconfigured.password, "Check mqtt.username and the password."),
        (misconfigured.authority, "Check mqtt.ca_file."),
        (misconfigured.rules, "its access rules"),
    ):
        until(lambda table=table, advice=advice: advice in table.log, f"{advice!r} in the log")
        assert "INFO Broker" not in table.log
        assert "Traceback" not in table.log
        assert "secret-of" not in table.log


def test_the_loopback_file_serves_a_table_without_passwords(tmp_path, croupier_tables):
    (port,) = free_ports(1)
    file = install("mosquitto/loopback.conf", tmp_path, {f"1883 {HOST}": f"{port} {HOST}"})

    def listening():
        with suppress(OSError), socket.create_connection((HOST, port)):
            return True

    with subprocess.Popen([program("mosquitto"), "-c", file]) as mosquitto:
        try:
            until(listening, "Mosquitto")
            table = croupier_tables(broker=f"mqtt://{HOST}:{port}", relay=False)
            assert table.dealer.deals("tie")["winner"] == "tie"
        finally:
            mosquitto.kill()
