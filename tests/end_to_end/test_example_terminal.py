"""The example terminal keeps its wallet exact, whatever happens to it or to the table."""

import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from croupier.table.inbox import BUSY, RATE_LIMITED
from croupier.table.orders import Order
from tests.end_to_end.floor import Example, until

BANKER_WINS, PLAYER_WINS = "2S 8D 3H KC", "9S 3D KH 4C"
KILLER = Path(__file__).with_name("killer.py")
pytestmark = pytest.mark.croupier(betting="terminals", broker="mosquitto")


def settings(**table):
    return {"table": {"betting_seconds": 3600, **table}}


def plays(table, terminal, cards):
    terminal.wait_bet(table, table.dealer.opens_betting())
    table.dealer.draws(cards)
    table.dealer.finishes_coup()


@pytest.mark.slow
def test_killed_at_every_line_it_keeps_its_wallet_exact(croupier_tables, tmp_path):
    table = croupier_tables(settings=settings())
    table.dealer.starts_shoe()
    marks, died_in = tmp_path / "marks", set()
    marks.mkdir()

    def again():
        for mark in list(marks.iterdir()):
            died_in.add(mark.name.partition("-")[0])
            mark.unlink()

    terminal = Example(tmp_path, "sim", "seat-1")
    with terminal.running(table.addresses["mqtt"], launcher=(KILLER, marks)):
        terminal.wait_bet(table, table.dealer.opens_betting())
        terminal.wait_net(-1000)
        again()
        table.dealer.draws(BANKER_WINS)
        table.dealer.finishes_coup()
        terminal.wait_net(950)
        again()
        table.supervisor.corrects(PLAYER_WINS)
        terminal.wait_net(-1000)
        again()
        table.supervisor.voids_last()
        terminal.wait_net(0)
        again()

    assert {"debit", "send_bets", "send", "on_catch_up", "on_numbered", "enter"} <= died_in
    messages = table.client("seat-1").command("catch_up", client_since=0)["messages"]
    assert [message["type"] for message in messages] == ["reply", *["settlement"] * 3]
    assert terminal.rows("SELECT client_seq FROM positions") == [(4,)]


def test_repeats_losses_and_other_journals_move_no_money_twice(croupier_tables, tmp_path):
    table = croupier_tables(settings=settings(commission_timing="deferred"))
    table.dealer.starts_shoe()
    terminal = Example(tmp_path, "sim", "seat-1")
    with terminal.running(table.addresses["mqtt"]):
        table.duplicate("client/seat-1", 3)
        plays(table, terminal, BANKER_WINS)
        terminal.wait_net(1000)

        table.drop("client/seat-1")
        table.command("commission_due", client="seat-1")
        terminal.wait_bet(table, table.dealer.opens_betting())  # its reply shows the gap
        terminal.wait_net(-50)
        table.supervisor.voids()
        terminal.wait_net(950)

        table.play("back up\nrestore")
        until(lambda: terminal.rows("SELECT client_seq FROM positions") == [(5,)] * 2, "a replay")
        terminal.wait_net(950)

        table.new_journal()
        table.dealer.starts_shoe()
        plays(table, terminal, PLAYER_WINS)
        until(lambda: len(terminal.rows("SELECT 1 FROM bets WHERE state='settled'")) == 3, "pay")
        terminal.wait_net(-50)
        assert terminal.rows("SELECT coup FROM bets ORDER BY rowid") == [(1,), (2,), (1,)]


def test_a_restore_undoes_no_correction_and_repeats_no_commission(croupier_tables, tmp_path):
    table = croupier_tables(settings=settings(commission_timing="deferred"))
    table.dealer.starts_shoe()
    terminal = Example(tmp_path, "sim", "seat-1")
    with terminal.running(table.addresses["mqtt"]):
        plays(table, terminal, BANKER_WINS)
        table.command("commission_due", client="seat-1")
        plays(table, terminal, BANKER_WINS)
        terminal.wait_net(1950)
        table.back_up()  # with a win that is about to be corrected, and its commission owed
        table.command("commission_due", client="seat-1")
        terminal.wait_net(1900)
        table.supervisor.corrects(PLAYER_WINS)
        table.command("commission_due", client="seat-1")
        terminal.wait_net(-50)

        table.restore()

        plays(table, terminal, BANKER_WINS)
        table.dealer.starts_shoe()
        messages = table.client("seat-1").command("catch_up", client_since=0)["messages"]
        assert [message["type"] for message in messages] == [
            *("reply", "settlement", "commission_due", "reply", "settlement", "unreconciled"),
            *("reply", "settlement", "commission_due"),
        ]
        query = "SELECT client_seq FROM positions WHERE journal = ?"
        until(lambda: terminal.rows(query, table.state["journal"]) == [(9,)], "every message")
        assert terminal.rows("SELECT * FROM wallet") == [(Example.DEPOSIT - 50 + 950,)]


def test_a_payment_is_keyed_by_its_id_or_else_by_its_time_and_number():
    wallet = runpy.run_path(Example.PROGRAM)["Wallet"](":memory:", 0)
    old = {"type": "transfer", "amount": 1, "at": "2027-01-31T21:30:00.000Z", "client_seq": 1}
    # A clock that starts again where it stopped can give two payments one time and number.
    new = [old | {"amount": 10, "id": "a"}, old | {"amount": 100, "id": "b"}]
    for journal in ("parent", "restored"):
        for payment in (old, *new):
            wallet.enter(payment | {"journal": journal})
    assert wallet.balance() == 111


def test_only_a_refusal_that_decides_is_refunded(tabletop):
    table, example = tabletop(betting="terminals"), runpy.run_path(Example.PROGRAM)
    wallet = example["Wallet"](":memory:", 5000)
    terminal = example["Terminal"](SimpleNamespace(table="t1", name="seat-1"), wallet)
    wallet.debit(table.journal.id, 1, "banker", 1000)
    ((bet, *_),) = wallet.unanswered(table.journal.id)

    def hears(payload):
        delivered = SimpleNamespace(topic="croupier/v1/t1/client/seat-1", payload=payload)
        terminal.on_message(None, None, delivered)

    for undecided in (BUSY, RATE_LIMITED):
        hears(table.loop.refusal(Order("seat-1", (), bet, undecided)).payload)
        assert wallet.balance() == 4000
    for _ in range(2):
        hears(json.dumps(table.bets("banker", 1000, id=bet, coup=1)))
        assert wallet.balance() == 5000
