"""The order and the persistence of calls, with a real controller and a simulated wallet."""

import pytest

from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL

pytestmark = pytest.mark.slow


def wins_1000(table):
    table.dealer.opens_betting()
    assert table.terminals[0].bet("player", 1000)["ok"]
    table.dealer.deals(PLAYER_NATURAL)


def credits(wallet):
    return [call.request.amount for call in wallet.calls if call.kind == "credit"]


def test_money_is_not_taken_back_before_it_is_paid(croupier_tables):
    table = croupier_tables(money="wallet")
    wallet = table.casino_wallet
    wallet.arm("stall", on="credit")
    wins_1000(table)
    wallet.wait(lambda: credits(wallet))
    table.supervisor.corrects(BANKER_NATURAL)
    wallet.release()
    wallet.wait(lambda: not table.command("accounts")["unanswered"])
    assert [each.amount for each in wallet.transactions] == [1000, 2000, -2000]


def test_a_payment_that_keeps_failing_is_shown_although_other_calls_are_answered(croupier_tables):
    table = croupier_tables(money="wallet")
    wallet, seat = table.casino_wallet, table.terminals[1]
    wallet.arm("lose-request", on="credit", rate=1)
    wins_1000(table)

    def is_stuck():  # each snapshot has the table ask for a balance, which is answered
        return seat.command("snapshot")["status"]["devices"]["wallet"]["state"] == "stuck"

    wallet.wait(is_stuck)
    table.wait_device("wallet", "stuck")  # or its status may still be an earlier "ok"
    wallet.heal()
    table.wait_device("wallet", "ok")
    assert wallet.moved("seat-1") == 1000
