"""Simulated tables, players and scenarios with a source of money."""

import subprocess
import sys
from itertools import islice

import pytest

from croupier_sim import Discrepancy, SimTable, SimWallet
from croupier_sim.games.players import play
from tests.benchmarks.wallet_soak import soak
from tests.simulators.helpers import BRISK, ROOT, SCENARIOS

GAMES = ("punto-banco", "chemin-de-fer", "banque")


def test_seats_start_with_no_credit_and_a_slip_is_all_or_nothing(croupier_tables):
    table = croupier_tables(settings={"money": {"source": "cashier"}})
    seat, stakes = table.terminals[0], {"player": 500, "tie": 100}
    table.dealer.opens_betting()
    assert seat.available == 0
    table.buy_in("seat-1", 599)
    assert (seat.slip(stakes)["error"]["code"], seat.bets) == ("insufficient-funds", {})
    table.supervisor.adjusts("seat-1", 1)
    assert (seat.slip(stakes)["ok"], seat.available) == (True, 0)
    assert (seat.cancel(*seat.bets)["ok"], seat.bets, seat.available) == (True, {}, 600)
    with pytest.raises(Discrepancy, match="credit is 600, not 601"):
        table.play("expect credit seat-1 601")
    with pytest.raises(Discrepancy, match="should have refused it as seat-locked"):
        table.play("expect refusal seat-locked bet seat-1 tie 100")
    with pytest.raises(Discrepancy, match=r"refused \(seat-locked\)"):
        table.play("lock seat-1\nexpect refusal not-now bet seat-1 tie 100")


def test_a_table_takes_the_users_own_wallet(croupier_tables):
    with SimWallet(balance=0) as own:
        money = {"source": "wallet", "url": own.url, "secret": own.secret}
        table = croupier_tables(settings={"money": money}, auto_bet=True)
        own.deposit("seat-2", 50_000)
        table.dealer.deals()
        assert table.audit() == len(table.terminals[1].bets) > 0
        own.wait(lambda: not own.open_debits)
        assert own.balances == {"seat-1": 0, "seat-2": 50_000 + table.terminals[1].net}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("buy in seat-1 100", "set money cashier"),
        ("set money cashier\nwallet down", "set money wallet"),
        ("set money chips", "Use one of cashier, wallet"),
        ("set money cashier\nset betting chips", "Set betting to terminals"),
        ("set money wallet\nwallet deposit seat-9 5", "seat cannot be 'seat-9'"),
        ("slip seat-1 tie 100 banker", "each wager once with its stake"),
        ("expect refusal stale", "the code and then the verb"),
    ],
)
def test_a_mistake_about_money_is_refused_before_the_table_starts(tmp_path, text, cause):
    (path := tmp_path / "night.txt").write_text(text)
    with pytest.raises(ValueError, match=f"line .*{cause}"):
        SimTable(scenario=path)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "bets"), [("casino-wallet", 2), ("seat-credit", 1)])
def test_the_examples_play(croupier_tables, name, bets):
    assert croupier_tables(scenario=SCENARIOS / f"{name}.txt").play()[-1] == bets


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("money", ["cashier", "wallet"])
def test_players_get_money_as_they_need_it_and_sit_out_when_refused(croupier_tables, game, money):
    table = croupier_tables(game=game, money=money, auto_bet=True, terminals=3, **BRISK)
    if money == "wallet":
        for seat in table.options.seats:
            table.casino_wallet.deposit(seat, -table.casino_wallet.balance(seat))
    table.dealer.deals_coups(3)
    assert table.audit() > 0

    table.play("back up\nrestore\ndeal")  # every seat is locked
    assert table.audit() == 0
    table.supervisor.reconciles()
    if money == "wallet":
        table.play("wallet down\ndeal\nwallet up")
        assert table.audit() == 0
    table.dealer.deals_coups(2)
    assert table.audit() > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["chemin-de-fer", "banque"])
def test_players_who_know_only_the_broker_take_the_bank_once_they_can(croupier_tables, game):
    table = croupier_tables(game=game, money="cashier")
    table.dealer.starts_shoe()
    replies = islice(play(table.terminals, seed=1), 20)
    assert next(r for r in replies if not r["ok"])["error"]["code"] == "insufficient-funds"
    table.play("buy in seat-1 100000\nbuy in seat-2 100000")
    assert next(reply for reply in replies if "amount" in reply)["ok"]


@pytest.mark.slow
def test_the_example_terminal_stops_at_a_table_that_moves_the_money(croupier_tables, tmp_path):
    table = croupier_tables(money="cashier")
    table.buy_in("seat-1", 5000)
    table.dealer.opens_betting()
    command = [sys.executable, ROOT / "examples/terminal.py", table.addresses["mqtt"]]
    command += ["--table", "sim", "--name", "seat-1", "--wallet", tmp_path / "wallet.db"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, table.credit("seat-1")) == (1, 5000)
    assert "moves the money itself (cashier)" in done.stderr


@pytest.mark.slow
def test_a_short_soak_against_a_bad_wallet():
    figures = soak(120, terminals=8, seed=1)
    assert figures["bets accepted"] >= 120
    for happened in ("refused as betting-closed", "refused as wallet-down", "outages", "voids"):
        assert figures[happened], happened
