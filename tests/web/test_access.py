"""Who may do what over HTTP and the WebSocket, without a browser."""

import asyncio
import http.client
import json
import socket
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from croupier.errors import UserError
from croupier.messages import Message
from croupier.settings.sections import WebSection
from croupier.staff import Member
from croupier.web import sessions
from croupier.web.hub import BACKLOG_MAX, Hub
from croupier.web.site import new_app, open_site
from croupier_sim import SimTable
from tests.web.helpers import PATIENCE_SECONDS, PIN, hire, staff_of, until


@pytest.fixture(scope="module")
def table():
    settings = {"table": {"simulated": False, "betting_seconds": 600}}
    with SimTable(protocol="manual", betting="terminals", terminals=3, settings=settings) as table:
        for name, role in {"Ann": "dealer", "seat-1": "terminal", "seat-2": "terminal"}.items():
            hire(table, name, role)
        yield table


def ask(table, method, path, fields=None, source="127.0.0.1", **headers):
    address = urlsplit(table.addresses["console"]).netloc
    options = {"timeout": PATIENCE_SECONDS, "source_address": (source, 0)}
    with closing(http.client.HTTPConnection(address, **options)) as connection:
        body = fields if isinstance(fields, bytes | None) else json.dumps(fields)
        connection.request(method, path, body, {"Content-Type": "application/json", **headers})
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def sign_in(table, name, place="console"):
    response = ask(table, "POST", f"/{place}/session", {"staff": name, "pin": PIN})
    assert response.status == 200, response.text
    return response.headers["Set-Cookie"].partition(";")[0]


def dial(table, place, **headers):
    url = table.addresses[place].replace("http", "ws") + "/socket"
    return connect(url, additional_headers=headers, proxy=None, max_queue=None, close_timeout=1)


def heard_until(link, wanted):
    heard = []
    while not (heard and wanted(heard[-1])):
        heard.append(json.loads(link.recv(PATIENCE_SECONDS)))
    return heard


def command(link, id, **fields):
    link.send(json.dumps({"id": id, **fields}))
    return heard_until(link, lambda message: message["payload"].get("id") == id)[-1]


def refused_socket(table, place, **headers):
    with pytest.raises(InvalidStatus) as refusal:
        dial(table, place, **headers)
    return refusal.value.response.status_code


def test_a_scoreboard_gets_the_retained_messages_first_and_cannot_command(table):
    with dial(table, "scoreboard") as link:
        first = [json.loads(link.recv(PATIENCE_SECONDS)) for _ in range(3)]
        assert {message["topic"] for message in first} == {"status", "state", "board"}
        with pytest.raises(ConnectionClosed):
            command(link, "a", type="hand_over", dealer="Nobody")
    table.command("snapshot")
    assert table.state["dealer"] != "Nobody"


def test_a_session_is_needed_and_is_good_for_its_own_page_origin_and_host_name(table):
    cookie, seat = sign_in(table, "Ann"), sign_in(table, "seat-1", "terminal")
    assert refused_socket(table, "console") == refused_socket(table, "terminal") == 401
    assert refused_socket(table, "console", Cookie=seat.replace("terminal", "console")) == 401
    assert ask(table, "POST", "/console/scan", {"code": "001"}).status == 401
    assert ask(table, "GET", "/console/picture").status == 401
    assert ask(table, "GET", "/console/picture", Cookie=cookie).status == 403
    for origin in ("http://elsewhere.test", "http://127.0.0.1:1", "null"):
        assert refused_socket(table, "console", Cookie=cookie, Origin=origin) == 403
        fields = {"staff": "Ann", "pin": PIN}
        assert ask(table, "POST", "/console/session", fields, Origin=origin).status == 403
    rebound = ask(table, "GET", "/console/session", Cookie=cookie, Host="elsewhere.test")
    assert json.loads(rebound.text)["member"] is None
    with dial(table, "console", Cookie=cookie) as link:
        assert command(link, "a", type="snapshot")["topic"] == "client/web/Ann"


def test_each_role_signs_in_only_to_its_own_page(table):
    hire(table, "seat-9", "terminal")  # not in clients.terminals
    for name, place in (("Ann", "terminal"), ("seat-1", "console"), ("seat-9", "terminal")):
        response = ask(table, "POST", f"/{place}/session", {"staff": name, "pin": PIN})
        assert (response.status, response.headers["Set-Cookie"]) == (403, None)


def test_a_terminal_bets_as_itself_and_nobody_else_hears(table):
    table.command("open_betting")
    coup = table.wait_state(phase="betting")["coup"]
    with (
        dial(table, "terminal", Cookie=sign_in(table, "seat-1", "terminal")) as own,
        dial(table, "terminal", Cookie=sign_in(table, "seat-2", "terminal")) as other,
        dial(table, "scoreboard") as public,
    ):
        bet = command(own, "b", type="place_bet", coup=coup, wager="tie", stake=100)
        assert (bet["topic"], bet["payload"]["ok"]) == ("client/seat-1", True)
        closing = command(own, "c", type="close_betting", coup=coup)
        assert closing["payload"]["error"]["code"] == "forbidden"
        table.command("close_betting", coup=coup)
        for link in (other, public):
            heard = heard_until(link, lambda m: m["payload"].get("type") == "betting_closed")
            assert not any(message["topic"].startswith("client/") for message in heard)


def test_a_flood_and_an_oversized_command_are_refused_with_codes(table):
    with dial(table, "terminal", Cookie=sign_in(table, "seat-2", "terminal")) as link:
        huge = command(link, "huge", type="snapshot", padding="x" * 70_000)
        assert huge["payload"]["error"]["code"] == "too-large"
        for number in range(200):
            link.send(json.dumps({"id": str(number), "type": "catch_up"}))
        refusal = heard_until(link, lambda message: "error" in message["payload"])[-1]
        assert refusal["payload"]["error"]["code"] == "rate-limited"


@pytest.mark.slow
def test_only_a_dealer_or_a_supervisor_signs_a_terminal_out(table):
    hire(table, "seat-3", "terminal")
    cookie = sign_in(table, "seat-3", "terminal")

    def signs_out(fields, **headers):
        return ask(table, "DELETE", "/terminal/session", fields, **headers).status

    assert signs_out({"staff": "Ann", "pin": PIN}) == 401
    assert signs_out({}, Cookie=cookie) == 400
    assert signs_out({"staff": "seat-3", "pin": PIN}, Cookie=cookie) == 403
    guesses = (signs_out({"staff": "Ann", "pin": "0000"}, Cookie=cookie) for _ in range(12))
    assert next(status for status in guesses if status != 403) == 429
    with dial(table, "terminal", Cookie=cookie) as link:
        assert command(link, "still-in", type="statement")["payload"]["ok"]
    until(lambda: signs_out({"staff": "Ann", "pin": PIN}, Cookie=cookie) == 200)
    assert refused_socket(table, "terminal", Cookie=cookie) == 401
    staff_of(table).remove("seat-3")


@pytest.mark.parametrize("leaving", ["removed", "signed out", "new PIN", "added again", "seat-3"])
def test_whoever_leaves_or_gets_a_new_pin_is_cut_off(table, leaving):
    place, role = ("terminal", "terminal") if leaving == "seat-3" else ("console", "dealer")
    hire(table, leaving, role)
    cookie, bystander = sign_in(table, leaving, place), sign_in(table, "Ann")
    with dial(table, place, Cookie=cookie) as link:
        if leaving == "signed out":
            ask(table, "DELETE", "/console/session", Cookie=cookie)
        elif leaving in ("removed", "added again"):
            staff_of(table).remove(leaving)
        else:
            staff_of(table).set_pin(leaving, "1357")
        if leaving == "added again":
            hire(table, leaving, role)
        deadline = time.monotonic() + PATIENCE_SECONDS
        with pytest.raises(ConnectionClosed):
            heard_until(link, lambda _: time.monotonic() > deadline)
    assert refused_socket(table, place, Cookie=cookie) == 401
    assert json.loads(ask(table, "GET", "/console/session", Cookie=bystander).text)["member"]


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"\xff", b'{"staff": "Ann", "pin": 2580}', b"[" * 4000], ids=range(5)
)
def test_a_malformed_sign_in_is_refused_plainly(table, body):
    response = ask(table, "POST", "/console/session", body)
    assert (response.status, json.loads(response.text)["error"]["code"]) == (400, "malformed")
    assert "Traceback" not in table.log


def test_a_live_table_cannot_be_framed_and_hides_its_cookie_from_scripts(table):
    policy = ask(table, "GET", "/console").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    cookie = ask(table, "POST", "/console/session", {"staff": "Ann", "pin": PIN}).headers
    assert {"HttpOnly", "SameSite=Strict"} <= set(cookie["Set-Cookie"].split("; "))


def test_health_and_metrics(table):
    health = ask(table, "GET", "/healthz")
    assert (health.status, json.loads(health.text)["state"]) == (200, "ok")
    families = {
        f.name: f for f in text_string_to_metric_families(ask(table, "GET", "/metrics").text)
    }
    phases = [s.labels["phase"] for s in families["croupier_phase"].samples if s.value]
    assert phases == [table.command("snapshot")["state"]["phase"]]


def test_sessions_expire_are_bounded_and_keep_no_token(tmp_path, monkeypatch):
    path = tmp_path / "sessions"
    path.write_text("{ damaged")
    store = sessions.Sessions(path)
    ann = Member("Ann", "dealer", 1, b"salt", b"hash")
    tokens = [store.open(ann, "console", "host") for _ in range(20)]
    store = sessions.Sessions(path)
    assert [token for token in tokens if store.find(token)] == tokens[-8:]
    assert tokens[-1] not in path.read_text()
    later = time.time() + sessions.LIFETIME_SECONDS["console"] + 1
    monkeypatch.setattr(sessions.time, "time", lambda: later)
    assert store.find(tokens[-1]) is None
    assert store.recall(tokens[-1]).name == "Ann"
    later += sessions.REMEMBERED_SECONDS
    assert store.recall(tokens[-1]) is None


def test_a_page_that_reads_nothing_is_dropped_and_others_are_not():
    async def scenario():
        hub = Hub(asyncio.get_running_loop())
        with hub.join() as stalled, hub.join() as reading:
            for _ in range(BACKLOG_MAX + 1):
                hub.send([], [Message("event", "{}")])
                await reading.take()
            return stalled.dropped.is_set(), reading.dropped.is_set()

    assert asyncio.run(scenario()) == (True, False)


def test_a_busy_port_is_passed_over_unless_it_was_asked_for():
    async def port_taken(listen, default):
        runner, url = await open_site(new_app(), WebSection(listen=listen), default, "web.listen")
        await runner.cleanup()
        return urlsplit(url).port

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert asyncio.run(port_taken(None, port)) > port
        with pytest.raises(UserError, match=r"it is in use\. Change web\.listen"):
            asyncio.run(port_taken(f"127.0.0.1:{port}", port))


@pytest.mark.parametrize(("agent", "code"), [("Mozilla/5.0", "not-offered"), ("a vendor", "stale")])
def test_with_no_source_of_money_a_program_may_bet_and_a_page_may_not(table, agent, code):
    url = table.addresses["terminal"].replace("http", "ws") + "/socket"
    headers = {"Cookie": sign_in(table, "seat-1", "terminal")}
    origin = table.addresses["terminal"].removesuffix("/terminal")
    options = {"origin": origin, "user_agent_header": agent, "proxy": None}
    with connect(url, additional_headers=headers, **options) as link:
        bet = {"id": agent, "type": "place_bet", "coup": 0, "wager": "tie", "stake": 100}
        link.send(json.dumps(bet))
        reply = heard_until(link, lambda frame: frame["payload"].get("id") == agent)[-1]
    assert reply["payload"]["error"]["code"] == code
