"""The table's side of the wallet, with each answer given at a moment of the test's choosing."""

import pytest

from croupier_core.deciding.funding import UNANSWERED_PER_SEAT_MAX
from croupier_core.inputs import WalletSays
from tests.audit.helpers import journal
from tests.money.helpers import BANKER_WINS, PLAYER_WINS, balances, books, corrects, items, rules
from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL
from tests.table.test_chemin_de_fer import BANKER_WINS as BANK_WINS
from tests.table.test_chemin_de_fer import PONTE_WINS
from tests.tabletop import MONEY, refusal


@pytest.fixture
def open_table(tabletop):
    def make(**settings):
        table = tabletop(betting="terminals", money="wallet", **settings)
        table.does("open_betting")
        return table

    return make


def replies(table, command="bet", seat="seat-1"):
    return [refusal(m) for m in table.on(f"client/{seat}") if m.get("id") == command]


def debit_for(table, wager="player", stake=1000, **fields):
    assert table.bets(wager, stake, **{"id": "bet"} | fields) is None
    return [call for call in table.calls if call.kind == "debit"][-1]


def queued(table):
    return [(call.kind, call.amount, call.debits) for call in table.calls]


def test_a_bet_is_accepted_only_once_it_is_debited_and_is_answered_once(open_table):
    table = open_table()
    debit = debit_for(table)
    assert table.bets("player", 1000, id="bet") is None
    assert (table.calls, table.command("snapshot", "seat-1")["bets"]) == ([debit], [])

    table.wallet_answers(debit, available=4000)
    assert replies(table) == [None]
    table.power_cycle()
    assert table.bets("player", 1000, id="bet", coup=1)["ok"]
    table.deals(PLAYER_NATURAL)
    assert queued(table) == [("credit", 2000, (debit.transaction,))]

    table.wallet_answers(table.calls[0], available=6000)
    assert (table.calls, balances(table)) == ([], [("bet", 4000), ("settlement", 6000)])
    (line,) = table.command("statement", "seat-1")["coups"]
    assert (line["before"], line["after"]) == (5000, 6000)
    assert books(table) == {"wallet/seat-1": 1000, "house": -1000}


def test_a_slip_is_one_debit_and_a_loss_is_a_credit_of_nothing(open_table):
    table = open_table()
    table.slip(player=1000, tie=100)
    (debit,) = table.calls
    table.wallet_answers(debit)
    tie = table.on("client/seat-1")[0]["bets"][1]["id"]
    table.command("cancel_bet", "seat-1", coup=1, bet=tie)
    table.deals(BANKER_NATURAL)
    settles = (debit.transaction,)
    assert (debit.amount, queued(table)) == (
        1100,
        [("credit", 100, settles), ("credit", 0, settles)],
    )


def test_a_refused_debit_needs_no_rollback(open_table):
    table = open_table()
    table.wallet_answers(debit_for(table), "refused", available=30)
    assert (replies(table), table.calls, table.credit()) == (["insufficient-funds"], [], 30)
    assert refusal(table.bets("player", 1000, id="bet")) == "insufficient-funds"


@pytest.mark.parametrize(
    ("happens", "code"),
    [
        (lambda table: table.wallet_answers(table.calls[0], "unknown"), "wallet-down"),
        (lambda table: table.does("close_betting"), "betting-closed"),
        (lambda table: table.draws("9S"), "betting-closed"),
        (lambda table: table.unplug(), "betting-closed"),
        (lambda table: table.wait(21), "betting-closed"),
        (lambda table: table.power_cycle(), "wallet-down"),
    ],
)
def test_a_debit_that_is_not_confirmed_in_time_is_rolled_back(open_table, happens, code):
    table = open_table()
    debit = debit_for(table)
    happens(table)
    table.wallet_answers(debit)

    assert (replies(table), queued(table)) == ([code], [("rollback", 1000, (debit.transaction,))])
    assert (table.command("snapshot", "seat-1")["bets"], books(table)) == ([], {})
    table.wallet_answers(table.calls[0], available=5000)
    assert (balances(table), table.on("client/seat-1")[-1]["change"]) == ([("wallet", 5000)], None)


def test_an_answer_that_waits_behind_a_card_or_the_clock_is_late(open_table):
    table = open_table()
    debit = debit_for(table)
    table.now += 21
    table.loop.step([WalletSays("seat-1", debit.transaction, "done", 0)])
    assert replies(table) == ["betting-closed"]


def test_a_reserved_stake_counts_toward_the_limits(open_table):
    table = open_table(differential=5000, sections={"wagers": {"player": {"max": 4000}}})
    debit_for(table, stake=3000)
    assert refusal(table.bets("player", 1001)) == "above-maximum"
    assert refusal(table.bets("player", 2001, "seat-2")) == "differential"


def test_a_bet_that_leant_on_a_failed_one_is_rolled_back(open_table):
    table = open_table()
    first, top_up = debit_for(table, id="first"), debit_for(table, stake=5)
    table.wallet_answers(first, "refused")
    table.wallet_answers(top_up)
    assert replies(table) == ["below-minimum"]
    assert queued(table) == [("rollback", 5, (top_up.transaction,))]


def test_a_statement_has_what_its_own_player_has_yet_to_be_paid(open_table):
    def unpaid(seat="seat-1"):
        seen = table.command("statement", seat)
        return seen["sending"], seen["listed"]

    table = open_table()
    table.wallet_answers(debit_for(table))
    table.deals(PLAYER_NATURAL)
    assert (unpaid(), unpaid("seat-2")) == ((2000, 0), (0, 0))
    table.wallet_answers(table.calls[0], "refused")
    assert (unpaid(), unpaid("seat-2")) == ((0, 2000), (0, 0))
    assert rules(table, "clear_item", item=1, outcome="retry") is None
    assert unpaid() == (2000, 0)

    assert table.command("vacate_seat", seat="seat-1")["ok"]
    assert unpaid() == (0, 0)
    table.wallet_answers(table.calls[0], "refused")
    assert unpaid() == (0, 0)


def test_what_the_wallet_will_not_take_is_listed_and_can_be_sent_again(open_table):
    table = open_table()
    table.wallet_answers(debit_for(table))
    table.deals(PLAYER_NATURAL)
    table.wallet_answers(table.calls[0])
    corrects(table, BANKER_WINS)
    (credit,) = table.calls
    table.wallet_answers(credit, "refused")

    assert (table.calls, table.alerts) == ([], ["money-listed"])
    assert items(table) == [("credit-refused", "seat-1", -2000)]
    assert books(table) == {"wallet/seat-1": 1000, "house": 1000, "suspense": -2000}
    assert rules(table, "clear_item", item=1, outcome="retry") is None
    assert [call.transaction for call in table.calls] == [credit.transaction]
    assert queued(table) == [("credit", -2000, credit.debits)]


def test_after_a_rewind_credits_go_again_and_an_undecided_debit_is_only_listed(open_table):
    table = open_table()
    table.wallet_answers(debit_for(table, id="won"))
    table.deals(PLAYER_NATURAL)
    (credit,) = table.calls
    table.does("open_betting")
    debit = debit_for(table, stake=700)
    with table.losing_its_log():
        table.wallet_answers(credit)
        table.wallet_answers(debit)
        lost = debit_for(table, id="lost")

    assert (table.calls, items(table)) == ([credit], [("undecided-debit", "seat-1", 700)])
    table.does("open_betting")
    assert refusal(table.bets("tie", 100)) == "seat-locked"
    assert rules(table, "reconcile") is None
    assert debit_for(table, id="new").transaction != lost.transaction


def test_a_dead_wallet_leaves_a_bounded_outbox(open_table):
    table = open_table()
    for number in range(UNANSWERED_PER_SEAT_MAX):
        table.wallet_answers(debit_for(table, id=f"bet-{number}"), "unknown")
    assert refusal(table.bets("player", 100)) == "wallet-down"
    assert len(table.calls) == UNANSWERED_PER_SEAT_MAX


def test_calls_are_listed_if_the_table_file_drops_the_wallet(open_table):
    table = open_table()
    table.wallet_answers(debit_for(table))
    del table.document["money"]
    table.power_cycle()
    table.deals(PLAYER_NATURAL)
    table.does("open_betting")
    assert items(table) == [("no-wallet", "seat-1", 2000)]
    assert (table.calls, refusal(table.bets("tie", 100))) == ([], "wallet-down")


def wins_on_banker(table, name):
    table.wallet_answers(debit := debit_for(table, "banker", id=name), available=4000)
    table.deals(BANKER_NATURAL)
    table.wallet_answers(table.calls[-1], available=6000)
    table.does("open_betting")
    return (debit.transaction,)


@pytest.mark.parametrize(
    "leaves",
    [
        lambda table: table.loop.step([WalletSays("seat-1", "", "refused")] * 2),
        lambda table: table.command("vacate_seat", seat="seat-1"),
    ],
)
def test_a_seat_starts_afresh_when_its_player_has_left(open_table, leaves):
    table = open_table(commission_timing="deferred")
    won = wins_on_banker(table, "first")
    leaves(table)
    assert queued(table) == [("credit", -50, won)]
    table.wallet_answers(table.calls[0], available=5950)
    corrects(table, PLAYER_WINS)
    assert queued(table) == [("credit", -2000, won), ("credit", 50, won)]
    table.wallet_answers(table.calls[0], available=3950)

    seen = table.command("statement", "seat-1")
    assert (seen["available"], seen["players_left"], seen["commission_owed"]) == (None, 1, 0)
    assert (seen["coups"], seen["transfers"]) == ([], [])
    journal("verify", table)


def test_no_credit_spans_two_coups_as_they_may_be_two_players(open_table):
    table = open_table(commission_timing="deferred")
    called_in = wins_on_banker(table, "first")
    table.command("commission_due", "seat-1")
    table.wallet_answers(table.calls[0])
    second, third = wins_on_banker(table, "second"), wins_on_banker(table, "third")
    corrects(table, PLAYER_WINS)
    table.wallet_answers(table.calls[0])
    table.command("commission_due", "seat-1")
    assert queued(table) == [
        ("credit", -50, second),
        ("credit", -50, third),
        ("credit", 50, called_in),
    ]
    journal("verify", table)


def test_a_bare_refusal_names_the_wager_by_the_last_balance(open_table):
    table = open_table()
    table.loop.step([WalletSays("seat-1", "", "done", 1050)])
    table.slip(player=1000, tie=100)
    table.wallet_answers(table.calls[0], "refused", available=None)
    args = table.on("client/seat-1")[-1]["error"]["args"]
    assert (args["wager"], args["limit"]) == ("tie", 1050)


def test_a_wallet_that_is_not_yet_the_source_tells_no_seat_its_balance(card_room):
    table = card_room()
    table.does("open_betting")
    table.bets("player", 1000)
    table.document["money"] = MONEY["wallet"]
    table.power_cycle()
    table.loop.step([WalletSays("seat-1", "", "done", 5)])
    assert (table.credit(), balances(table)[-1]) == (9000, ("bet", 9000))


def posts(table, seat, amount):
    table.command("post_bank", seat, id="post", turn=table.bank["turn"], amount=amount)
    return table.calls[-1]


def test_a_bank_is_debited_first_and_its_end_settles_that_debit(french):
    table = french("wallet")
    bank = posts(table, "seat-1", 1000)
    assert (bank.coup, table.bank["holder"]) == (None, None)
    table.wallet_answers(bank)
    table.does("open_betting")
    table.wallet_answers(stake := debit_for(table, client="seat-2", stake=600))
    table.plays(PONTE_WINS, "natural")
    assert queued(table) == [
        ("credit", 400, (bank.transaction,)),
        ("credit", 1200, (stake.transaction,)),
        ("credit", 0, (bank.transaction,)),
    ]


def test_a_bid_that_is_debited_after_the_award_is_rolled_back(french):
    table = french("wallet", "banque")
    table.wallet_answers(posts(table, "seat-1", 1000))
    late = posts(table, "seat-2", 2000)
    table.does("award_bank")
    table.wallet_answers(late)
    assert (table.bank["holder"], replies(table, "post", "seat-2")) == ("seat-1", ["stale"])
    assert queued(table) == [("rollback", 2000, (late.transaction,))]


def test_a_correction_does_not_charge_a_new_bank_for_the_one_that_the_seat_had_before(french):
    table = french("wallet")
    table.wallet_answers(first := posts(table, "seat-1", 1000))
    table.does("open_betting")
    table.wallet_answers(stake := debit_for(table, client="seat-2", stake=600))
    table.does("close_betting")
    table.plays(BANK_WINS, "stand")
    table.says("pass_bank", "seat-1")
    while table.bank["asked"] != "seat-1":
        table.does("decline_bank")
    for call in table.calls:
        table.wallet_answers(call)
    again = table.command("post_bank", "seat-1", turn=table.bank["turn"], amount=500)
    assert again is None  # perhaps from another player
    table.wallet_answers(table.calls[0])
    table.corrects(1, player="9S KH", banker="7D KC")

    assert queued(table) == [
        ("credit", 1200, (stake.transaction,)),
        ("credit", -1170, (first.transaction,)),
    ]
    assert (table.bank["holder"], table.bank["amount"]) == ("seat-1", 500)
