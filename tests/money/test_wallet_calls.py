"""What goes over the wire to a wallet, and what is made of each answer."""

import asyncio
import base64
import hmac
import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from croupier.errors import UserError
from croupier.settings import load_settings
from croupier.wallet import line
from croupier.wallet.openapi import document
from croupier_core.wallet import Call
from tests.audit.helpers import croupier
from tests.end_to_end.floor import make_certificates
from tests.programs import program

KEY = bytes(range(24))
SECRET = "whsec_" + base64.b64encode(KEY).decode()
DEBIT = Call("debit", "d1", "seat-1", 500, 7, "bet")
CREDIT = Call("credit", "c1", "seat-1", -950, 7, "resettlement", ("d1",))
ROLLBACK = Call("rollback", "r1", "seat-1", 500, None, "rollback", ("d1",))
FINE = b'{"available": 12}'


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = self.rfile.read(int(self.headers["content-length"]))
        server.heard.append((self.path, self.headers, body))
        if server.status == "silent":
            server.released.wait(30)
        elif server.status != "hangs up":
            self.send_response(server.status)
            self.send_header("location", "/elsewhere")
            self.end_headers()
            self.wfile.write(server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def wallet():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.heard, server.status, server.body = [], 200, FINE
        server.released, server.handle_error = threading.Event(), lambda *_: None
        server.url = f"http://127.0.0.1:{server.server_port}/croupier/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def load(tmp_path):
    def load(money, table='betting = "terminals"', secret=SECRET + "\r\n"):
        (tmp_path / "secret").write_text(secret)
        (path := tmp_path / "table.toml").write_text(
            f'[table]\nid = "t1"\ncurrency = "HKD"\n{table}\n'
            f'[shoe]\nprotocol = "manual"\n[money]\n{money}'
        )
        return load_settings(path)

    return load


def at(url):
    return f'source = "wallet"\nurl = "{url}"\nsecret_file = "secret"\n'


def ask(settings, call):
    async def once():
        open_line = line.Line(settings)
        answer = await open_line.ask("seat-1", call)
        await open_line.close()
        return answer.outcome, answer.available, answer.fault and answer.fault.code

    return asyncio.run(once())


@pytest.mark.parametrize(
    ("call", "name", "fields"),
    [
        (None, "balance", {}),
        (DEBIT, "debit", {"transaction": "d1", "coup": 7, "amount": 500}),
        (CREDIT, "credit", {"transaction": "c1", "coup": 7, "amount": -950, "settles": ["d1"]}),
        (
            ROLLBACK,
            "rollback",
            {"transaction": "r1", "coup": None, "amount": 500, "reverses": "d1"},
        ),
    ],
)
def test_a_call_is_signed_and_is_as_the_document_has_it(wallet, load, call, name, fields):
    assert ask(load(at(wallet.url)), call) == ("done", 12, None)
    ((path, headers, body),) = wallet.heard
    assert path == f"/croupier/{name}"
    assert json.loads(body) == {"table": "t1", "seat": "seat-1", "currency": "HKD"} | fields

    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = base64.b64encode(hmac.digest(KEY, signed, "sha256")).decode()
    assert headers["webhook-signature"] == f"v1,{signature}"
    assert headers["webhook-id"] == fields.get("transaction", headers["webhook-id"])
    assert abs(int(headers["webhook-timestamp"]) - time.time()) < 300

    made = document()
    content = made["paths"][f"/{name}"]["post"]["requestBody"]["content"]["application/json"]
    Draft202012Validator(content["schema"] | made).validate(json.loads(body))


@pytest.mark.parametrize(
    ("call", "status", "body", "expected"),
    [
        (DEBIT, 402, b"", ("refused", None, None)),
        (DEBIT, 402, FINE, ("refused", 12, None)),
        (CREDIT, 422, b"no", ("refused", None, None)),
        (ROLLBACK, 422, b"", ("refused", None, None)),
        (DEBIT, 422, FINE, ("unknown", None, "wallet-rejects")),
        (CREDIT, 402, FINE, ("unknown", None, "wallet-rejects")),
        (DEBIT, 201, FINE, ("unknown", None, "wallet-rejects")),
        (DEBIT, 307, FINE, ("unknown", None, "wallet-rejects")),
        (DEBIT, 500, FINE, ("unknown", None, "wallet-rejects")),
        (DEBIT, 200, b"<html>", ("unknown", None, "wallet-garbled")),
        (DEBIT, 200, b'{"available": "12"}', ("unknown", None, "wallet-garbled")),
        (DEBIT, 200, b'{"available": true}', ("unknown", None, "wallet-garbled")),
        pytest.param(
            DEBIT, 200, FINE + b" " * 100_000, ("unknown", None, "wallet-garbled"), id="endless"
        ),
        (DEBIT, "hangs up", b"", ("unknown", None, "wallet-unreachable")),
    ],
)
def test_every_answer_is_done_refused_or_unknown(wallet, load, call, status, body, expected):
    wallet.status, wallet.body = status, body
    assert (ask(load(at(wallet.url)), call), len(wallet.heard)) == (expected, 1)


def test_silence_is_unknown(wallet, load, monkeypatch):
    monkeypatch.setattr(line, "ANSWER_SECONDS", 0.05)
    wallet.status = "silent"
    assert ask(load(at(wallet.url)), DEBIT) == ("unknown", None, "wallet-silent")


def test_a_wallets_certificate_is_checked(wallet, load, tmp_path):
    program("openssl")
    authority = make_certificates(tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "broker.crt", tmp_path / "broker.key")
    accept = wallet.get_request
    wallet.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), None)
    money = at(wallet.url.replace("http", "https"))
    assert ask(load(money), DEBIT) == ("unknown", None, "wallet-tls")
    assert ask(load(f"{money}ca_file = '{authority}'"), DEBIT) == ("done", 12, None)


@pytest.mark.parametrize(
    ("money", "more", "said"),
    [
        (at("http://wallet.example/x"), {}, "Use https"),
        (at("http://127.0.0.1.example/x"), {}, "Use https"),
        (at("https://name:hunter2@wallet.example"), {}, "no login"),
        (at("wallet.example"), {}, "must look like"),
        (at("https://wallet.example:port"), {}, "must look like"),
        (at("https://wallet.example"), {"secret": "hunter2"}, "whsec_"),
        (at("https://wallet.example"), {"secret": "whsec_hunter2"}, "24 or more bytes"),
        (at("https://wallet.example") + 'ca_file = "secret"', {}, "no certificate"),
        (at("https://wallet.example").replace('"secret"', '"whsec_hunter2"'), {}, "name of its"),
        ('source = "wallet"', {}, "url and secret_file"),
        ('url = "https://wallet.example"', {}, 'needs source = "wallet"'),
        ('source = "casheir"', {}, "cashier"),
        ('source = "cashier"', {"table": ""}, 'betting = "terminals"'),
        (
            'source = "cashier"',
            {"table": 'betting = "terminals"\ngame = "banque"\nbank_limit = "open"'},
            "could lose more",
        ),
    ],
)
def test_bad_settings_name_the_cause_and_no_secret(load, money, more, said):
    with pytest.raises(UserError, match=said) as error:
        load(money, **more)
    assert "hunter2" not in str(error.value)


def test_the_shipped_document_is_up_to_date():
    shipped = (Path(__file__).parents[2] / "docs/wallet-openapi.json").read_bytes()
    up_to_date = json.loads(croupier("openapi").out) == json.loads(shipped)
    assert up_to_date, "Run: .venv/bin/croupier openapi > docs/wallet-openapi.json"
