"""The simulated wallet by itself, called as a table would call it."""

import asyncio
import json
import signal
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest
from standardwebhooks import Webhook

from croupier_sim import Discrepancy, SimWallet
from croupier_sim.scenarios.wallet_verbs import read_verb
from croupier_sim.wallet.requests import REQUESTS
from croupier_sim.wallet.server import new_secret
from tests.simulators.helpers import ROOT, croupier, json_lines, running


class Table:
    def __init__(self, url, secret):
        self.url, self.secret = url, secret

    def signed(self, fields, at=None, name=None):
        body = json.dumps({"table": "t1", "seat": "North", "currency": "USD", **fields})
        at, name = at or datetime.now(UTC), name or fields.get("transaction", "any")
        return body.encode(), {
            "content-type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": str(int(at.timestamp())),
            "webhook-signature": Webhook(self.secret).sign(name, at, body),
        }

    def post(self, kind, fields, **how):
        """The status and the balance, or None if the connection fails."""
        request = urllib.request.Request(f"{self.url}/{kind}", *self.signed(fields, **how))
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                return response.status, json.load(response)["available"]
        except urllib.error.HTTPError as error:
            with error:
                is_json = error.headers.get_content_type() == "application/json"
                return error.status, json.load(error).get("available") if is_json else None
        except OSError:
            return None

    def move(self, kind, name, amount, **more):
        return self.post(kind, {"transaction": name, "coup": 1, "amount": amount, **more})

    def debit(self, name, amount, **more):
        return self.move("debit", name, amount, **more)

    def credit(self, name, amount, *settles, **more):
        return self.move("credit", name, amount, settles=settles, **more)

    def rollback(self, name, amount, reverses):
        return self.move("rollback", name, amount, reverses=reverses)


@pytest.fixture
def wallet():
    with SimWallet(balance=1000) as wallet:
        yield wallet


@pytest.fixture
def table(wallet):
    return Table(wallet.url, wallet.secret)


def test_it_takes_the_fields_of_the_published_description():
    described = json.loads((ROOT / "docs/wallet-openapi.json").read_text())
    assert {f"/{kind}" for kind in REQUESTS} == described["paths"].keys()
    for kind, model in REQUESTS.items():
        schema = described["components"]["schemas"][f"{kind.title()}Request"]
        assert list(model.model_fields) == schema["required"]


def test_each_transaction_is_taken_once_and_a_repeat_gets_the_first_answer(wallet, table):
    assert table.debit("a", 300) == (200, 700)
    assert table.debit("b", 701) == (402, 700)
    assert table.credit("c", 585, "a") == (200, 1285)
    assert (table.debit("a", 300), table.debit("b", 701)) == ((200, 700), (402, 700))
    assert table.credit("d", -1300, "a") == (200, -15)
    assert wallet.balances == {"North": -15}
    assert [each.transaction for each in wallet.transactions] == ["a", "c", "d"]
    assert [call.status for call in wallet.calls] == [200, 402, 200, 200, 402, 200]
    wallet.check()


def test_a_rollback_undoes_its_debit_whichever_comes_first(wallet, table):
    table.debit("a", 300)
    assert [each.transaction for each in wallet.open_debits] == ["a"]
    assert table.rollback("ra", 300, "a") == table.rollback("rb", 200, "b") == (200, 1000)
    assert table.debit("b", 200) == (402, 1000)
    assert (wallet.open_debits, wallet.objections) == ([], [])


def test_a_seat_with_no_money_paid_in_is_empty():
    with SimWallet(balance=0) as wallet:
        table = Table(wallet.url, wallet.secret)
        assert table.post("balance", {}) == (402, None)
        wallet.deposit("North", 50)
        assert table.post("balance", {}) == (200, 50)


def test_a_player_takes_no_more_than_they_have_and_leaves_the_seat_empty():
    with SimWallet(balance=50) as wallet:
        table = Table(wallet.url, wallet.secret)
        with pytest.raises(ValueError, match="North has only 50"):
            read_verb(["withdraw", "North", "51"])(wallet)
        assert read_verb(["leave", "North"])(wallet) == 50
        assert (table.post("balance", {}), table.debit("a", 1)) == ((402, None), (402, 0))
        wallet.deposit("North", 7)
        assert table.post("balance", {}) == (200, 7)


@pytest.mark.parametrize(
    ("wrong", "status", "objection"),
    [
        (lambda t: t.debit("open", 101), 422, "has the id of another call"),
        (lambda t: t.credit("x", 1, "unknown"), 422, "never taken"),
        (lambda t: t.credit("x", 1, "refused"), 422, "never taken"),
        (lambda t: t.credit("x", 1, "undone"), 422, "was rolled back"),
        (lambda t: t.credit("x", 1, "open", seat="South"), 422, "a debit of North"),
        (lambda t: t.rollback("x", 100, "settled"), 422, "was settled"),
        (lambda t: t.rollback("x", 100, "undone"), 422, "rolled back already"),
        (lambda t: t.rollback("x", 99, "open"), 422, "not its debit"),
        (lambda t: t.debit("x", 0), 400, "amount: Input should be greater than 0"),
        (lambda t: t.debit("x", "1"), 400, "amount: Input should be a valid integer"),
        (lambda t: t.move("credit", "x", 1), 400, "settles: Field required"),
        (
            lambda t: t.post("debit", {"transaction": "x", "coup": 1, "amount": 1}, name="y"),
            400,
            "webhook-id",
        ),
        (lambda t: Table(t.url, new_secret()).debit("x", 1), 401, "No matching signature"),
        (lambda t: t.post("balance", {}, at=datetime.now(UTC) - timedelta(minutes=6)), 401, "old"),
    ],
)
def test_it_objects_to_what_no_table_should_send(wallet, table, wrong, status, objection):
    for name, amount in {"open": 100, "settled": 100, "undone": 100, "refused": 5000}.items():
        table.debit(name, amount)
    table.credit("loss", 0, "settled")
    table.rollback("undo", 100, "undone")
    wallet.check()

    assert wrong(table)[0] == status

    assert wallet.balance("North") == 800
    with pytest.raises(Discrepancy, match=objection):
        wallet.check()


@pytest.mark.parametrize(
    ("verb", "answer", "balance", "calls"),
    [
        ("lose request", None, 1000, 1),
        ("lose answers 1 debit", None, 900, 1),
        ("error", (500, None), 900, 1),
        ("repeat", (200, 900), 900, 2),
        ("slow by 0.01 seconds", (200, 900), 900, 1),
        ("lose-request credit", (200, 900), 900, 1),
    ],
)
def test_a_fault_strikes_the_next_call_that_moves_money(
    wallet, table, verb, answer, balance, calls
):
    read_verb(verb.split())(wallet)
    assert table.post("balance", {}) == (200, 1000)
    assert table.debit("a", 100) == answer
    assert (wallet.balance("North"), len(wallet.calls[1:])) == (balance, calls)
    assert table.debit("a", 100) == (200, 900)


def test_a_late_debit_waits_for_its_rollback(wallet, table):
    wallet.arm("late")
    with ThreadPoolExecutor() as threads:
        late = threads.submit(table.debit, "a", 100)
        wallet.wait(lambda: wallet.calls)
        assert table.rollback("r", 100, "a") == (200, 1000)
        assert late.result() == (402, 1000)


def test_a_refused_credit_is_taken_when_it_is_sent_again(wallet, table):
    table.credit("a", 5)
    wallet.arm("refuse")
    assert table.credit("a", 5) == (200, 1005)
    assert [table.credit("b", 10), table.credit("b", 10)] == [(422, 1005), (200, 1015)]


def test_it_comes_up_where_it_went_down(wallet, table):
    wallet.down()
    assert table.debit("a", 100) is None
    wallet.up()
    assert table.debit("a", 100) == (200, 900)


def test_a_rate_is_seeded():
    def struck(seed):
        with SimWallet(seed=seed) as wallet:
            read_verb(["error", "50%"])(wallet)
            table = Table(wallet.url, wallet.secret)
            return [table.debit(str(n), 1)[0] for n in range(16)]

    assert struck(1) == struck(1) != struck(2)
    assert set(struck(1)) == {200, 500}


def test_it_holds_many_calls_at_once(wallet, table):
    async def rush():
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:

            async def debit(name):
                body, headers = table.signed({"transaction": name, "coup": 1, "amount": 1})
                async with session.post(f"{wallet.url}/debit", data=body, headers=headers) as reply:
                    return reply.status

            return await asyncio.gather(*(debit(str(n)) for n in range(200)))

    wallet.arm("stall", 200)
    with ThreadPoolExecutor() as threads:
        statuses = threads.submit(asyncio.run, rush())
        wallet.wait(lambda: len(wallet.calls) == 200)
        assert wallet.balance("North") == 1000
        wallet.release()
        assert (statuses.result(), wallet.balance("North")) == ([200] * 200, 800)


@pytest.mark.parametrize(
    ("verb", "cause"),
    [
        ("lose anwser", "Did you mean lose answer?"),
        ("late 2 credits", "cannot be 'credit'"),
        ("error 150%", "rate cannot be 1.5"),
        ("error 0.5", "not a count"),
        ("slow by soon", "not a time"),
        ("deposit seat-1", "a seat and an amount"),
        ("down 5", "one word too many"),
    ],
)
def test_a_mistaken_verb_names_its_cause(verb, cause):
    with pytest.raises(ValueError, match=cause):
        read_verb(verb.split())


@pytest.mark.slow
def test_the_command_takes_verbs_and_with_none_serves_on(tmp_path):
    secret = tmp_path / "wallet-secret"
    verbs = 'deposit North 5\n{"id": 7, "verb": "lose_answer", "args": [2]}\nsolw\nbalances\n'
    done = croupier("sim", "wallet", "--secret-file", secret, "--balance", 10, input=verbs)
    ready, deposit, armed, mistake, balances = json_lines(done.stdout)
    assert (ready["secret"], secret.stat().st_mode & 0o777) == (secret.read_text().strip(), 0o600)
    assert (deposit["value"], armed["ok"], balances["value"]) == (15, True, {"North": 15})
    assert (mistake["error"]["code"], done.returncode) == ("mistake", 0)

    with running("sim", "wallet", "--secret-file", secret) as served:
        served.stdin.close()
        table = Table(json.loads(served.stdout.readline())["url"], ready["secret"])
        assert table.debit("a", 100) == (200, 999_900)
        assert table.credit("b", 100, "c")[0] == 422
        assert "never taken" in served.stderr.readline()
        served.send_signal(signal.SIGTERM)
        assert served.wait(30) == 0

    secret.write_text("open sesame")
    done = croupier("sim", "wallet", "--secret-file", secret)
    assert (done.returncode, "must be whsec_" in done.stderr) == (2, True)
