"""Seat credit in the French games."""

import pytest

from tests.money.helpers import books, coups, items
from tests.table.test_chemin_de_fer import BANKER_WINS, PONTE_WINS, TIED
from tests.tabletop import MONEY, refusal


@pytest.fixture
def chemmy(french):
    table = french("cashier")
    table.buys_in(5000, "seat-1", "seat-2")
    table.says("post_bank", "seat-1", amount=1000)
    return table


def test_a_bank_comes_from_credit_and_returns_to_it(chemmy):
    chemmy.stakes(("seat-2", "player", 600))
    chemmy.plays(BANKER_WINS, "stand")
    assert books(chemmy) == {
        "cage": -10_000, "seat/seat-1": 4400, "seat/seat-2": 4400, "bank": 1170, "cagnotte": 30,
    }  # fmt: skip
    assert refusal(chemmy.command("cash_out", seat="seat-1")) == "not-now"
    chemmy.says("pass_bank", "seat-1")
    assert chemmy.credit() == 5570


def test_a_seat_cannot_bid_what_it_lacks_and_the_room_cannot_tell(french):
    table = french("cashier", "banque")
    table.buys_in(1000)
    table.says("post_bank", "seat-1", amount=800)
    assert table.refusal("post_bank", "seat-1", amount=201) == "insufficient-funds"
    assert table.bank["places"]["seat-2"]["least"] == 100
    assert refusal(table.command("cash_out", seat="seat-1")) == "not-now"


def test_stakes_that_stay_up_are_settled_once_even_if_the_tie_is_corrected(chemmy):
    chemmy.stakes(("seat-2", "banco", 1000))
    chemmy.plays(TIED, "stand")
    assert refusal(chemmy.command("cash_out", seat="seat-2")) == "not-now"
    chemmy.corrects(1, player="9S KH", banker="7D KC")
    assert books(chemmy) == {"cage": -10_000, "seat/seat-1": 4000, "seat/seat-2": 6000}
    assert coups(chemmy, "change", "before", "after", seat="seat-2") == [(1000, 5000, 6000)]


def test_stakes_that_stayed_up_show_the_credit_from_before_the_tie(chemmy):
    chemmy.stakes(("seat-2", "banco", 1000))
    chemmy.plays(TIED, "stand")
    chemmy.buys_in(300, "seat-2")
    chemmy.plays(PONTE_WINS, "natural")
    assert coups(chemmy, "number", "before", "after", seat="seat-2") == [(2, 5000, 6300)]


def test_a_banker_is_told_of_each_result_and_revision(chemmy):
    chemmy.stakes(("seat-2", "player", 600))
    chemmy.plays(PONTE_WINS, "natural")
    chemmy.corrects(1, player="7S KH", banker="8D KC")
    assert coups(chemmy, "status", "staked", "net", "change", "cagnotte", "after") == [
        ("corrected", 600, 570, 1170, 30, None),
        ("final", 600, -600, -600, 0, None),
    ]
    told = {topic for topic, body in chemmy.heard if body.get("type") == "bank_result"}
    assert told == {"client/seat-1"}


def test_with_no_source_of_money_a_banker_gets_no_notice(french):
    table = french(None)
    table.says("post_bank", "seat-1", amount=1000)
    table.stakes(("seat-2", "player", 600))
    table.plays(PONTE_WINS, "natural")
    assert (coups(table, "net"), coups(table, "net", seat="seat-2")) == ([], [(600,)])


def test_a_correction_puts_the_bank_back(chemmy):
    chemmy.stakes(("seat-2", "banco", 1000))
    chemmy.plays(PONTE_WINS, "natural")
    chemmy.says("post_bank", "seat-2", amount=700)
    chemmy.corrects(1, player="7S KH", banker="8D KC")
    assert (chemmy.credit("seat-2"), books(chemmy)["bank"]) == (4000, 1950)


def test_a_correction_does_not_hand_a_bank_to_the_next_player(chemmy):
    chemmy.stakes(("seat-2", "banco", 1000))
    chemmy.plays(PONTE_WINS, "natural")
    assert chemmy.command("cash_out", seat="seat-1")["amount"] == 4000
    chemmy.buys_in(100)
    chemmy.corrects(1, player="7S KH", banker="8D KC")

    assert (chemmy.bank["holder"], chemmy.credit(), chemmy.credit("seat-2")) == (None, 100, 4000)
    assert items(chemmy) == [("closed-account", "seat-1", 1950)]
    assert "bank" not in books(chemmy)
    seen = chemmy.command("statement", "seat-1")
    assert (seen["coups"], seen["listed"]) == ([], 0)


def test_seat_credit_waits_for_an_open_bank_to_end(french):
    table = french(None, "banque", bank_limit="open")
    table.does("new_shoe")
    table.document["table"]["bank_limit"] = "limited"
    table.document["money"] = MONEY["cashier"]
    table.power_cycle()
    assert (table.board["money"], "settings" in table.alerts) == (None, True)
