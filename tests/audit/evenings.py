"""Three tables with money, each with most of what can happen to it."""

from tests.audit.helpers import BANKER_WINS, PLAYER_WINS, corrects
from tests.table.french import French
from tests.tabletop import Tabletop


def rules(table, kind, reason="as seen", **fields):
    reply = table.command(kind, **fields, **table.signature(reason))
    assert reply["ok"], reply


def on_credit(folder):
    """Two shoes. Coup 1 is corrected after seat 2 has left, and overdraws seat 3."""
    table = Tabletop(folder, betting="terminals", money="cashier", commission_timing="deferred")
    table.hands_over("Mei")
    table.buys_in(10_000)
    table.buys_in(1000, "seat-2", "seat-3")
    rules(table, "adjust_credit", "=miscounted", seat="seat-1", amount=-500, against="cage")
    table.burns("2C 7H JD")
    table.does("open_betting")
    tie = table.slip(banker=2000, tie=100)["bets"][1]["id"]
    assert table.command("cancel_bet", "seat-1", coup=1, bet=tie)["ok"]
    assert table.bets("banker", 400, "seat-2")["ok"]
    assert table.bets("player", 1000, "seat-3")["ok"]
    table.deals(PLAYER_WINS)
    assert table.command("cash_out", seat="seat-2")["amount"] == 600
    table.does("open_betting")
    assert table.bets("tie", 1500, "seat-3")["ok"]
    table.deals(PLAYER_WINS)
    corrects(table, 1, "2S 5H", "4D 4H")
    table.wait(60)
    table.burns("AC 6H")
    assert table.command("cash_out", seat="seat-3")["owes"] == 1500
    rules(table, "clear_item", "came back", item=1, outcome="paid")
    assert table.command("lock_seat", seat="seat-4")["ok"]
    table.does("open_betting")
    assert table.bets("player", 300)["ok"]
    return table


def with_a_bank(folder):
    settings = {"betting": "terminals", "confirm": "auto", "money": "cashier", "burn": "none"}
    table = French(Tabletop(folder, "lines", game="chemin-de-fer", **settings))
    table.buys_in(5000, "seat-1", "seat-2")
    table.says("post_bank", "seat-1", amount=1000)
    table.stakes(("seat-2", "player", 600))
    table.plays("7S 9D KH KC", "stand")
    with table.losing_its_log():
        table.says("pass_bank", "seat-1")
    rules(table, "reconcile", seat="seat-1", credit=5570)
    rules(table, "reconcile")
    return table


def with_a_wallet(folder):
    """Seat 1 wins, seat 2 lacks the money, seat 3 is too late and seat 4 loses."""
    table = Tabletop(folder, betting="terminals", money="wallet")
    table.burns("2C 7H JD")
    table.does("open_betting")
    table.slip(banker=1000, tie=100)
    for seat in (2, 3, 4):
        table.bets("player", seat * 100, f"seat-{seat}")
    first, second, _, fourth = table.calls
    table.wallet_answers(first, available=8900)
    table.wallet_answers(second, "refused", available=30)
    table.wallet_answers(fourth, available=600)
    table.does("close_betting")
    table.deals(BANKER_WINS)
    table.wait(60)
    table.burns("AC 6H")
    rollback, win, _ = table.calls
    table.wallet_answers(rollback, available=300)
    table.wallet_answers(win, "refused")
    rules(table, "clear_item", "account reopened", item=1, outcome="retry")
    table.wallet_answers(table.calls[-1], available=10_850)
    return table
