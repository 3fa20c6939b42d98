"""Who may do what on the embedded broker of a real controller."""

import json
import threading
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

from croupier.messages import PUBLIC
from croupier.mqtt.access import CONTROLLER
from croupier.settings import load_settings
from croupier.staff import Staff
from croupier_sim import SimTable
from tests.audit.helpers import croupier, refused
from tests.end_to_end.floor import Example
from tests.service.bare_client import Client

T = "croupier/v1/t1/"
LIVE = {"betting": "terminals", "relay": False, "settings": {"table": {"simulated": False}}}
WIDE = ("#", "croupier/v1/+/client/#", f"{T}+/+", f"{T}command/+", f"{T}client/seat-2")
STRANGERS = {
    "anonymous": None,
    "a name alone": ("dealer", None),
    "an unknown name": ("visitor", "anything"),
    "the controller's name": (CONTROLLER, None),
}


def user(name):
    return name, f"secret-of-{name}"


@pytest.fixture(scope="module")
def table():
    passwords = dict(map(user, ("dealer", "cashier", "seat-1", "seat-2")))
    with SimTable(table_id="t1", passwords=passwords, **LIVE) as table:
        table.dealer.starts_shoe()
        yield table
        assert "Traceback" not in table.log


@pytest.fixture
def connect(table):
    with ExitStack() as open_:
        yield lambda *topics, **how: open_.enter_context(Client(table.mqtt_port, topics, **how))


@pytest.fixture
def coup(table):
    yield table.dealer.opens_betting()
    if table.state["coup"]:
        table.dealer.finishes_coup()


def ask(client, name, *, retain=False, **command):
    command = {"id": uuid.uuid4().hex, "type": "snapshot", **command}
    client.publish(f"{T}command/{name}", json.dumps(command), retain=retain)
    replies = client.wait(
        lambda: [p for t, p in client.heard if t == f"{T}client/{name}" and command["id"] in p]
    )
    return json.loads(replies[0])


def bet(coup):
    return {"type": "place_bet", "coup": coup, "wager": "player", "stake": 100}


def topics_until_the_result(client):
    client.wait(lambda: f"{T}result" in dict(client.heard))
    return {topic.removeprefix(T) for topic, _ in client.heard}


def test_clients_with_passwords_deal_bet_and_are_paid(table, coup):
    assert table.terminals[0].bet("player", 100)["ok"]
    table.dealer.finishes_coup()
    assert table.terminals[0].audit(table.dealer.ledger) == 1
    messages = table.wallet.command("catch_up", client_since=0)["messages"]
    assert [m["type"] for m in messages if m["coup"] == coup] == ["bet_accepted", "settlement"]


@pytest.mark.parametrize("name", ["dealer", CONTROLLER])
def test_a_wrong_password_is_refused(connect, name):
    with pytest.raises(PermissionError, match="Not authorized"):
        connect(user=(name, "secret-of-seat-1"))


@pytest.mark.parametrize("who", [*STRANGERS.values(), user("seat-1")], ids=[*STRANGERS, "a seat"])
def test_nobody_can_publish_as_another(table, coup, connect, who):
    witnesses = {name: connect("#", user=user(name)) for name in ("dealer", "seat-2", "cashier")}
    forgeries = {
        "command/dealer": {"type": "close_betting", "coup": coup},
        "command/seat-2": bet(coup),
        "command/seat-1/more": {},
        **{topic: {} for topic in (*PUBLIC, "client/seat-2", "client/cashier")},
    }
    for topic, body in forgeries.items():
        forged = json.dumps({"id": "forged", **body})
        forger = connect(user=who, will=(T + topic, forged))
        forger.publish(T + topic, forged, retain=True)
        forger.publish(T + topic, "", retain=True)  # which would clear what is retained
        forger.vanish()

    latecomer = connect("#", user=user("cashier"))
    for name, witness in [*witnesses.items(), ("cashier", latecomer)]:
        snapshot = ask(witness, name)
        assert (snapshot["state"]["phase"], snapshot["bets"]) == ("betting", [])
        assert [topic for topic, payload in witness.heard if "forged" in payload] == []
    assert {T + topic for topic in ("status", "state", "board")} <= dict(latecomer.heard).keys()
    assert table.log.count("a command as dealer was dropped") == 1


def test_any_subscription_brings_the_public_topics_and_ones_own_alone(table, coup, connect):
    owner = connect(f"{T}client/seat-2", user=user("seat-2"))
    assert ask(owner, "seat-2", retain=True)["ok"]
    strangers = [connect(*WIDE, user=who) for who in STRANGERS.values()]
    seat = connect(*WIDE, user=user("seat-1"))
    assert ask(owner, "seat-2", **bet(coup))["ok"]
    assert ask(seat, "seat-1")["ok"]
    table.supervisor.voids()

    sure = {"status", "state", "board", "sign", "house", "result", "event"}
    for stranger in strangers:
        assert topics_until_the_result(stranger) - {"heartbeat"} == sure
    assert topics_until_the_result(seat) - {"heartbeat"} == {*sure, "client/seat-1"}


@pytest.mark.parametrize("clean", [True, False])
def test_nobody_can_take_anothers_client_id_or_session(table, coup, connect, clean):
    id = uuid.uuid4().hex[:20]
    owner = connect(f"{T}client/seat-2", user=user("seat-2"), id=id, clean=False)
    board = connect(f"{T}result", id=id, clean=False)
    with pytest.raises(PermissionError):
        connect(user=("seat-2", "wrong"), id=id, clean=clean)
    others = [
        connect(f"{T}result", user=who, id=taken, clean=clean)
        for who in (None, ("seat-2", None), user("seat-1"))
        for taken in (id, f"seat-2/{id}")
    ]
    assert ask(owner, "seat-2", **bet(coup))["ok"]
    table.dealer.finishes_coup()
    for other in (board, *others):
        assert not other.resumed
        assert topics_until_the_result(other) == {"result"}


def test_a_client_may_leave_a_command_of_its_own_as_its_will(connect):
    listener = connect(f"{T}client/seat-1", user=user("seat-1"))
    will = (f"{T}command/seat-1", json.dumps({"id": "last-words", "type": "snapshot"}))
    connect(user=user("seat-1"), will=will).vanish()
    assert json.loads(listener.wait(lambda: listener.heard)[0][1])["id"] == "last-words"


def test_a_stranger_who_keeps_subscribing_costs_nobody_a_message(table, connect):
    stranger, enough = connect(f"{T}client/+"), threading.Event()
    seat = connect("+/+/+/client/seat-2", user=user("seat-2"))

    def subscribe():
        for number in range(5000):
            if not enough.is_set():
                stranger.subscribe(f"topic-{number % 500}")

    (thread := threading.Thread(target=subscribe)).start()
    try:
        assert all(ask(seat, "seat-2")["ok"] for _ in range(20))
    finally:
        enough.set()
        thread.join()
    assert "Traceback" not in table.log


def test_a_simulated_table_stays_open(croupier_table):
    prefix = croupier_table.prefix
    with Client(croupier_table.mqtt_port, [f"{prefix}client/#"]) as anybody:
        anybody.publish(f"{prefix}command/dealer", json.dumps({"id": "mine", "type": "snapshot"}))
        anybody.wait(lambda: any('"mine"' in payload for _, payload in anybody.heard))


def test_the_example_terminal_signs_in_with_a_password_from_the_command(croupier_tables, tmp_path):
    table = croupier_tables(table_id="t1", **LIVE)
    ran = croupier("password", table.table_file, "seat-1")
    assert (ran.code, ran.out.strip() in table.table_file.read_text()) == (0, False)
    table.restart_controller()
    with pytest.raises(PermissionError):
        Client(table.mqtt_port, user=("seat-1", table.options.embedded_passwords["seat-1"]))

    terminal = Example(tmp_path, "t1", "seat-1")
    with terminal.running(table.addresses["mqtt"], secret=ran.out.strip()):
        table.dealer.starts_shoe()
        terminal.wait_bet(table, table.dealer.opens_betting())


# The table file

MANUAL = '[table]\nid = "t1"\n[shoe]\nprotocol = "manual"\n'
NAMED = f'{MANUAL}[clients]\nterminals = ["seat-1", "seat-2"]  # ours\nwallets = ["cashier"]\n'


@pytest.fixture
def file(tmp_path):
    return Path(tmp_path, "t1.toml")


def warning(file):
    ran = croupier("check", file)
    assert ran.code == 0
    return next((line for line in ran.out.splitlines() if "embedded broker" in line), None)


def test_check_names_the_clients_that_cannot_sign_in(file, quick_pins):
    file.write_text(NAMED)
    assert "seat-1, seat-2, cashier cannot sign in" in warning(file)
    Staff(file.with_name("staff.db")).add("seat-2", "terminal", "2468")
    croupier("password", file, "seat-1")
    assert warning(file).startswith("Warning: cashier cannot sign in")
    croupier("password", file, "cashier")
    assert warning(file) is None
    assert file.read_text().startswith(NAMED)

    for needless in ("[table]\nsimulated = true", "mqtt.url = 'mqtt://127.0.0.1:1'\n[table]"):
        file.write_text(NAMED.replace("[table]", needless))
        assert warning(file) is None


@pytest.mark.parametrize(
    "text",
    [
        MANUAL,
        f"{MANUAL}[clients]\n# terminals = []\n",
        f"{NAMED}[clients.passwords]\n[web]\n",
        f"{NAMED}\n# About the pages\n[web]\n",
        f"clients = {{ wallets = ['cashier'] }}\n{MANUAL}",
    ],
)
def test_passwords_are_added_and_replaced_in_a_file_of_any_shape(file, text):
    file.write_text(text)
    seen = []
    for name in ("cashier", "tv", "cashier"):
        ran = croupier("password", file, name)
        assert ran.code == 0, ran
        seen.append(load_settings(file).clients.passwords)
        assert ("has no role" in ran.err) == (name not in text)
    assert seen[2] == seen[1] | {"cashier": seen[2]["cashier"]} != seen[1]


def test_mistakes_with_passwords_are_explained(file):
    file.write_text(NAMED)
    assert "letters, digits" in refused("password", file, CONTROLLER)
    file.write_text(f"{NAMED}passwords.cashier = 'in-the-clear'")
    said = refused("check", file)
    assert "clients.passwords.cashier is not a password's hash" in said
    assert "in-the-clear" not in said
    file.write_text(f"{NAMED}passwords.'{CONTROLLER}' = 'sha256:{'0' * 64}'")
    assert f"clients.passwords.{CONTROLLER} may hold only" in refused("check", file)
    file.write_text(f"{NAMED}[mqtt]\nurl = 'mqtt://127.0.0.1:1'")
    assert "on that broker" in refused("password", file, "cashier")
