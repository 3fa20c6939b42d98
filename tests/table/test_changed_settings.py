"""A restart with another table file, at any point of a shoe."""

import pytest

from croupier_sim.shoes import make_shoe
from tests.audit.helpers import journal
from tests.table.coups import PLAYER_NATURAL, TIE, with_a_bet
from tests.table.french import French

BANKER_WINS = "7S 8D KH KC"
RESULTS = {"protocol": "results"}


def restart_with(table, shoe=None, **settings):
    table.document["table"] |= settings
    if shoe:
        table.document["shoe"], table.protocol = shoe, shoe["protocol"]
    table.power_cycle()


def wallet_hears(table):
    messages = table.command("catch_up", "cashier", client_since=0)["messages"]
    return [(m["client"], m["amount"]) for m in messages if m["type"] == "transfer"]


def banker_has_won(tabletop, betting):
    """seat-1's bank of 1000 has beaten seat-2's Banco, and holds 1950."""
    table = tabletop("lines", game="chemin-de-fer", betting=betting, confirm="auto")
    banker, punter = ("seat-1", "seat-2") if betting == "terminals" else ("console", "console")
    table.command("post_bank", banker, turn=table.state["bank"]["turn"], amount=1000, seat="seat-1")
    table.does("open_betting")
    assert table.bets("banco", 1000, punter, seat="seat-2")["ok"]
    French(table).plays(BANKER_WINS, "stand")
    assert table.state["bank"]["amount"] == 1950
    return table


def test_changed_settings_wait_for_the_next_shoe(tabletop):
    table = tabletop()
    table.deals(TIE)
    table.document["wagers"] = {"tie": {"pays": 9}}
    table.power_cycle()
    assert table.board["wagers"]["tie"]["pays"] == {"win": 8}
    assert "settings" in table.alerts

    table.burns("AC JD")

    assert table.board["wagers"]["tie"]["pays"] == {"win": 9}
    assert "settings" not in table.alerts


@pytest.mark.parametrize("game", ["punto-banco", "chemin-de-fer", "banque"])
@pytest.mark.parametrize(
    ("before", "after", "heard"),
    [
        ("terminals", "chips", [("seat-1", 1950), ("seat-2", 2000), ("seat-1", -1950)]),
        ("chips", "terminals", []),
    ],
)
def test_a_banks_money_goes_back_the_way_that_it_came(tabletop, game, before, after, heard):
    table = banker_has_won(tabletop, before)
    restart_with(table, game=game, betting=after)
    table.does("new_shoe")
    assert not (table.state["bank"] or {}).get("holder")

    French(table).corrects(1, player="9S KH", banker="8D KC")

    assert wallet_hears(table) == heard
    assert "is sound" in journal("verify", table)


def test_a_bet_from_a_wallet_is_corrected_there_after_a_change_to_chips(tabletop):
    table = with_a_bet(tabletop("lines", betting="terminals", confirm="auto"))
    table.draws(PLAYER_NATURAL)
    restart_with(table, game="chemin-de-fer", betting="chips")
    table.does("new_shoe")

    French(table).corrects(1, player="7S KH", banker="8D KC")

    assert [settlement["net"] for settlement in table.settlements()] == [1000, -1000]
    assert "is sound" in journal("verify", table)


def test_a_table_that_now_takes_only_results_takes_no_more_bets(tabletop):
    table = tabletop(betting="terminals")
    table.deals(TIE)
    table.does("open_betting")

    restart_with(table, RESULTS, betting="chips")

    assert ("open_betting" in table.offers, "shoe-withdrawn" in table.alerts) == (False, True)
    table.does("enter_result", winner="banker")
    assert [(r["shoe"], r["winner"]) for r in table.results] == [(1, "tie"), (2, "banker")]


def test_an_angel_eye_never_deals_a_french_game(tabletop):
    table = banker_has_won(tabletop, "terminals")

    restart_with(table, {"protocol": "angel-eye", "port": "COM1"}, game="punto-banco")

    assert (table.state["game"], wallet_hears(table)) == ("punto-banco", [("seat-1", 1950)])


@pytest.fixture
def stranded(tabletop):
    table = with_a_bet(tabletop("lines", betting="terminals", confirm="auto"))
    table.draws("9S 3D")
    restart_with(table, RESULTS, betting="chips")
    assert (table.hold, "resume" in table.offers) == ("equipment-changed", False)
    return table


def test_a_coup_that_the_new_equipment_cannot_finish_is_voided_by_a_person(stranded):
    stranded.rules("void")
    stranded.does("new_shoe")
    stranded.does("enter_result", winner="banker")

    assert (stranded.winners, stranded.settlements()[0]["net"]) == (["void", "banker"], 0)


def test_or_is_finished_once_the_file_is_put_right(stranded):
    restart_with(stranded, {"protocol": "manual"}, betting="terminals")
    stranded.rules("resume")
    stranded.keys_in("KH 4C")

    assert stranded.settlements()[0]["net"] == 1000


def test_new_equipment_waits_behind_an_earlier_hold(tabletop):
    table = with_a_bet(tabletop("lines", betting="terminals"))
    table.draws("9S 3D")
    table.does("call_supervisor", cause="dropped-card")

    restart_with(table, RESULTS, betting="chips")

    assert table.hold == "dropped-card"
    table.rules("resume")
    assert table.hold == "equipment-changed"


def test_a_bank_that_was_paid_out_is_not_revived_by_a_correction(tabletop):
    table = banker_has_won(tabletop, "terminals")
    restart_with(table, betting="chips")
    table.does("new_shoe")
    restart_with(table, betting="terminals")
    table.does("new_shoe", join=True)

    French(table).corrects(1, player="7S KH", banker="9D KC")

    assert (table.state["bank"]["holder"], wallet_hears(table)) == (None, [("seat-1", 1950)])


def test_a_leading_shoes_overdraw_stays_concealed_after_a_change_to_a_card_reader(tabletop):
    table = tabletop(deal="squeeze")
    table.burns("AC 6H")
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("5C")
    table.presses_result()
    table.does("reveal")
    table.does("reveal")
    table.protocol = table.document["shoe"]["protocol"] = "bee-tek"
    table.shoe = make_shoe("bee-tek", table.line)
    table.power_cycle()
    table.draws("2H")
    assert (table.hands, table.state["cards"]["discarded"]) == ("? / ", 1)
