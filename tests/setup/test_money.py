"""What `check` and the doctor say of a table's source of money."""

import json
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from croupier.staff import Staff
from tests.audit.helpers import croupier
from tests.setup.helpers import SECRET, doctor

OTHER_SECRET = SECRET.replace("b25", "c25")


class Balances(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, answer = self.server.answer if self.path == "/in-the-url/balance" else (404, "")
        try:
            self.server.heard.append(Webhook(SECRET).verify(body, dict(self.headers)))
        except WebhookVerificationError:
            status = 401
        self.send_response(status)
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def wallet():
    with HTTPServer(("127.0.0.1", 0), Balances) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/in-the-url"
        server.answer, server.heard = (200, json.dumps({"available": 7_654_321})), []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def table_file(more=""):
    file = Path("t1.toml")
    file.write_text(
        "table.id = 't1'\ntable.betting = 'terminals'\nshoe.protocol = 'manual'\n"
        f"clients.terminals = ['seat-1', 'seat-2']\n{more}\n"
    )
    return file


def with_wallet(url, secret=f"secret = '{SECRET}'"):
    return table_file(f"[money]\nsource = 'wallet'\nurl = '{url}'\n{secret}")


def test_a_page_with_no_money_behind_it_is_a_warning():
    def warned(more=""):
        return "will take no bet" in croupier("check", table_file(more)).out

    assert not warned()
    assert "--role terminal` instead" in croupier("check", table_file()).out
    Staff(Path("staff.db")).add("seat-2", "terminal", "2468")
    assert warned()
    assert "warning: The table keeps no balances. The /terminal" in doctor(table_file())["Money"]
    assert not warned("money.source = 'cashier'")
    assert not warned("table.simulated = true")


def test_a_second_mover_of_money_and_an_open_secret_are_warnings():
    wallets = "clients.wallets = ['cage']\n"
    assert "pay twice" not in croupier("check", table_file(wallets)).out
    assert "pay twice" in croupier("check", table_file(wallets + "money.source = 'cashier'")).out
    Path("key").write_text(SECRET)
    file = with_wallet("https://wallet.example", "secret_file = 'key'")
    for mode, warned in ((0o644, True), (0o600, False)):
        Path("key").chmod(mode)
        assert ("chmod 600" in croupier("check", file).out) == warned


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((200, '{"available": 0}'), "gave seat-1's balance"),
        ((402, ""), "has nobody at seat-1"),
        ((200, "<html>"), "fault: The wallet's answers have no balance"),
        ((503, ""), "fault: The wallet gave HTTP error 503. It is failing"),
        ((302, ""), "fault: The wallet gave HTTP error 302. Check money.url"),
    ],
)
def test_the_doctor_asks_for_one_balance(wallet, answer, said):
    wallet.answer = answer
    found = doctor(with_wallet(wallet.url))["Money"]
    assert said in found
    assert found.startswith("fault") == said.startswith("fault")
    assert [(call["table"], call["seat"]) for call in wallet.heard] == [("t1", "seat-1")]


def test_the_doctor_names_what_is_wrong_with_the_way_to_the_wallet(wallet, monkeypatch):
    def said(*settings):
        return doctor(with_wallet(*settings))["Money"]

    assert "not accept the signature" in said(wallet.url, f"secret = '{OTHER_SECRET}'")
    assert "no /balance at that address" in said(wallet.url + "/v2")
    monkeypatch.setattr("croupier.setup.money.SLOW_SECONDS", 0)
    assert said(wallet.url).startswith("warning: The wallet answered")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}"
        assert said(url).startswith("fault: The wallet cannot be reached")
        ours.listen()
        monkeypatch.setattr("croupier.wallet.line.ANSWER_SECONDS", 0.05)
        assert said(url).startswith("fault: The wallet does not answer in time")


@pytest.mark.parametrize(
    "secret", [f"secret = '{SECRET}'", "secret_file = 'key'", "secret_env = 'KEY'"]
)
def test_the_bundle_holds_neither_the_wallets_secret_nor_a_balance(wallet, monkeypatch, secret):
    Path("key").write_text(SECRET)
    monkeypatch.setenv("KEY", SECRET)
    doctor(with_wallet(wallet.url, secret), "--bundle", "help.zip")
    with zipfile.ZipFile("help.zip") as bundle:
        text = "".join(bundle.read(name).decode() for name in bundle.namelist())
    assert '"source": "wallet"' in text
    assert "gave seat-1's balance" in text
    for private in (SECRET.removeprefix("whsec_"), "in-the-url", "7654321"):
        assert private not in text
