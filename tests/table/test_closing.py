"""Periods of play: closing and opening a table, and counting its chips."""

import json

import pytest

from tests.audit.helpers import columns, corrects, faults, journal, plays, rechain, sheet, tamper
from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL, TIE, with_a_bet
from tests.table.french import French
from tests.table.management import MANAGER, period, signs, tries, with_an_office
from tests.table.rulings import correction, lost
from tests.tabletop import refusal


def test_a_closed_table_takes_no_bets_or_buy_ins_but_cashes_out(tabletop):
    table = tabletop(betting="terminals", money="cashier", auto_open=True)
    table.buys_in(5000)
    table.deals(TIE)
    assert (table.state["closed"], table.state["phase"]) == (False, "betting")
    assert tries(table, "open_table") == "not-now"
    signs(table, "close_table")

    assert (table.state["closed"], table.state["phase"]) == (True, "ready")
    assert table.prompt == "Table closed"
    assert refusal(table.bets("player", 100, coup=2)) == "betting-closed"
    assert refusal(table.command("open_betting")) == "not-now"
    assert refusal(table.command("buy_in", seat="seat-1", amount=100)) == "not-now"
    assert tries(table, "close_table") == "not-now"
    assert table.command("cash_out", seat="seat-1")["amount"] == 5000

    table.burns("AC JD")  # a new shoe may be made ready
    assert (table.hold, table.state["shoe"], table.state["phase"]) == (None, 2, "ready")
    signs(table, "open_table")
    assert (table.state["closed"], table.state["phase"]) == (False, "betting")
    journal("verify", table)


def test_it_stays_closed_over_restarts_and_forks(tabletop):
    table = tabletop(betting="terminals", auto_open=True)
    signs(table, "close_table")
    table.reboot()
    with table.losing_its_log():
        table.burns("AC JD")
    assert "journal-forked" in table.alerts
    assert (table.state["closed"], table.state["phase"]) == (True, "ready")


def awaits_a_debit(table):
    table.does("open_betting")
    assert table.bets("player", 100) is None


@pytest.mark.parametrize(
    ("money", "begin", "case"),
    [
        (None, with_a_bet, "bets-stand"),
        ("wallet", awaits_a_debit, "bets-stand"),
        (None, lambda table: table.draws("9S"), "mid-coup"),
        (None, lambda table: table.does("call_supervisor"), "held"),
    ],
)
def test_it_does_not_close_on_play(tabletop, money, begin, case):
    table = tabletop(betting="terminals", money=money)
    table.deals(TIE)
    begin(table)
    error = table.command("close_table", **table.signature())["error"]
    assert (error["code"], error["args"]) == ("not-now", {"case": case})
    assert table.command("period")["objection"] == error


def test_closing_calls_in_commission_and_a_later_correction_gives_it_back(tabletop):
    table = tabletop(betting="terminals", money="cashier", commission_timing="deferred")
    table.buys_in(1000)
    plays(table, BANKER_NATURAL, banker=1000)
    assert table.credit() == 2000
    signs(table, "close_table")
    assert table.credit() == 1950
    corrects(table, 1, "9S KH", "3D 4C")
    assert table.credit() == 0
    journal("verify", table)


@pytest.mark.parametrize("game", ["chemin-de-fer", "banque"])
def test_closing_hands_back_a_bank_or_a_bid(tabletop, game):
    table = French(tabletop("lines", game=game, betting="terminals", money="cashier"))
    table.buys_in(1000)
    table.says("post_bank", "seat-1", amount=1000)
    signs(table, "close_table")

    assert table.refusal("post_bank", "seat-1", amount=1000) == "not-now"
    assert table.command("cash_out", seat="seat-1")["amount"] == 1000
    signs(table, "open_table")
    assert table.state["prompt"]["code"] in ("offer-bank", "auction")
    journal("verify", table)


def test_a_correction_does_not_bring_a_bank_back_to_a_closed_table(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays("7S 8D KH KC", "stand")
    signs(table, "close_table")
    assert (table.transfers("seat-1"), table.bank["cagnotte"]) == ([("ended", 1950)], 50)

    table.corrects(1, player="9S KH", banker="8D KC")
    assert table.transfers("seat-1")[1:] == [("adjustment", -1950)]
    assert table.transfers("seat-2") == [("adjustment", 2000)]
    assert table.bank["holder"] is None


@pytest.mark.parametrize("protocol", ["angel-eye", "bee-tek"])
@pytest.mark.parametrize("drawn", ["2S", BANKER_NATURAL])
def test_cards_drawn_while_closed_are_in_no_result_then_or_later(tabletop, protocol, drawn):
    table = tabletop(protocol, betting="terminals", burn="none", confirm="auto")
    table.deals(TIE)
    signs(table, "close_table")
    table.draws(drawn)
    table.power_cycle()

    assert (table.hold, table.hands) == ("drawn-while-closed", " / ")
    assert (tries(table, "open_table"), "resume" in table.offers) == ("not-now", False)
    table.rules("void")
    if table.shoe.leads:  # it must be let finish its own coup
        table.deals(BANKER_NATURAL.removeprefix(drawn))
    assert (table.hold, table.state["closed"]) == (None, True)

    signs(table, "open_table")
    plays(table, PLAYER_NATURAL, player=100)
    assert (table.winners, table.settlements()[-1]["net"]) == (["tie", "void", "player"], 100)
    assert table.state["cards"]["discarded"] == (4 if table.shoe.leads else len(drawn.split()))
    journal("verify", table)


def test_a_card_that_was_kept_over_a_closing_makes_a_free_hand(reader):
    table = reader(betting="terminals")
    table.draws(f"{TIE} 9S")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    assert "open_betting" in table.offers
    signs(table, "close_table")
    signs(table, "open_table")
    assert (table.state["free_hand"], "open_betting" in table.offers) == (True, False)


def test_bets_on_an_unheard_overdraw_that_was_kept_over_a_closing_go_back(tabletop):
    table = tabletop(betting="terminals")
    table.draws(TIE)
    with lost(table):
        table.shoe.overdraw("9S")
    table.shoe.keep_overdraw()
    table.rules("resume")
    table.presses_result()
    signs(table, "close_table")
    signs(table, "open_table")
    with_a_bet(table)
    table.shoe.draw("9S", "player", 0)
    assert (table.state["free_hand"], table.settlements()[-1]["status"]) == (True, "void")


def test_a_void_cannot_be_taken_back_onto_a_card_that_was_seen_in_the_shoe(reader):
    table = reader()
    table.draws("2S 2D")
    table.does("call_supervisor", cause="face-up-card")
    table.rules("void")
    signs(table, "close_table")
    table.draws(PLAYER_NATURAL)
    table.rules("void", discard_waiting=True)
    assert refusal(correction(table, 2, "9S KH", "3D 4C")) == "invalid"
    assert table.state["cards"]["drawn"] == 6


def test_a_void_that_is_taken_back_has_the_cards_that_waited_through_an_earlier_one(tabletop):
    table = tabletop(faces_at_draw=False)
    table.burns("AC JD")
    signs(table, "close_table")
    table.does("call_supervisor", cause="dispute")
    table.draws(PLAYER_NATURAL)
    table.rules("void")
    table.rules("void", discard_waiting=True)
    assert correction(table, 2, "9S KH", "3D 4C")["ok"]
    assert (table.state["cards"]["played"], table.state["cards"]["drawn"]) == (4, 6)


def test_a_burn_by_hand_goes_on_at_a_closed_table(tabletop):
    table = tabletop(betting="terminals", exposed_card="burn-by-value")
    table.deals(TIE)
    table.rules("deal_by_hand")
    table.does("open_betting")
    table.draws("2C")
    table.keys_in("2C")
    table.does("call_supervisor", cause="early-card")
    table.rules("dispose_card", remedy="burn-by-value")
    table.shoe.abandon_coup()
    table.abandons_coup()
    signs(table, "close_table")
    assert table.prompt == "Burn 2"
    table.draws("KD 9S")
    table.keys_in("?")
    assert (table.hold, table.prompt, table.state["cards"]["burned"]) == (None, "Table closed", 2)


@pytest.mark.parametrize("protocol", ["manual", "results"])
def test_nothing_is_keyed_in_while_closed(tabletop, protocol):
    table = tabletop(protocol)
    offer = next(each for each in table.state["offers"] if each["type"].startswith("enter"))
    signs(table, "close_table")
    reply = table.command(offer["type"], turn=offer["turn"], card="9S", winner="tie")
    assert (refusal(reply), table.prompt) == ("not-now", "Table closed")


def test_a_dealer_takes_no_outcome_back_that_could_not_be_keyed_in_again(tabletop):
    table = tabletop("results")
    table.does("enter_result", winner="tie")
    signs(table, "close_table")
    assert refusal(table.command("undo_result", coup=1)) == "not-now"
    signs(table, "correct", coup=1, revision=1, winner="banker")


def test_carried_stakes_must_be_played_or_voided_first(chemmy):
    table = chemmy(tie_stakes="stay")
    table.stakes(("seat-2", "player", 400))
    table.plays("7S 7D KH KC", "stand")
    assert (table.winners, tries(table, "close_table")) == (["tie"], "not-now")
    table.rules("void")
    signs(table, "close_table")
    assert (table.nets(), table.transfers("seat-1")[-1][0]) == ({"seat-2": 0}, "ended")
    assert sum(amount for _, amount in table.transfers("seat-1")) == 1000
    journal("verify", table)


@pytest.mark.parametrize("protocol", ["angel-eye", "bee-tek"])
def test_the_next_day_begins_with_a_new_shoe_and_a_changed_table_file(tabletop, protocol):
    table = tabletop(protocol, betting="terminals", confirm="auto", auto_open=True)
    table.burns("AS 3S")
    table.deals(TIE)
    signs(table, "close_table")
    table.document["wagers"] = {"player": {"min": 500}, "banker": {}}
    table.reboot(8 * 3600)
    if not table.shoe.leads:
        table.does("new_shoe")
    table.burns("AC JD")
    assert (table.hold, table.prompt) == (None, "Table closed")

    signs(table, "open_table")
    assert [refusal(table.bets("player", stake)) for stake in (499, 500)] == ["below-minimum", None]
    table.deals(PLAYER_NATURAL)
    result = table.results[-1]
    assert (result["shoe"], result["number"], table.settlements()[-1]["net"]) == (2, 1, 500)
    journal("verify", table)


def a_day_with_chips(table):
    signs(table, "close_table", chips=700_001, drop=0)
    signs(table, "open_table", chips=700_001)
    table.deals(TIE)
    signs(table, "chip_fill", amount=200_002)
    table.power_cycle()
    signs(table, "chip_fill", amount=100_000)
    signs(table, "chip_credit", amount=50_003)
    signs(table, "close_table", chips=600_004, drop=450_005)
    return table


def test_the_chip_win(tabletop):
    table = a_day_with_chips(tabletop())

    assert period(table)["win"] == 450_005 + 600_004 - 700_001 + 50_003 - 300_002 == 100_009
    assert table.alerts == []
    assert columns(sheet(table, "periods"), "period", "event", "fill", "chip_win") == [
        ("1", "close", "", ""),
        ("2", "open", "", ""),
        ("2", "fill", "200002", ""),
        ("2", "fill", "100000", ""),
        ("2", "credit", "", ""),
        ("2", "close", "", "100009"),
    ]
    assert "Period 2: closed; opening 700001" in journal("show", table)
    journal("verify", table)


def test_only_the_console_and_the_office_learn_the_amounts(tabletop):
    table = with_an_office(a_day_with_chips(tabletop()))
    assert table.command("open_table", "office", chips=600_000, **MANAGER)["ok"]

    said = json.dumps([message for topic, message in table.heard])
    assert not any(f": {amount}" in said for amount in (700_001, 200_002, 50_003, 450_005))
    assert table.command("period", "office")["period"]["difference"] == -4
    assert table.alerts == ["chips-differ"]
    for client in ("seat-1", "cashier", "stranger"):
        assert refusal(table.command("period", client)) == "forbidden"


def test_an_uncounted_tray_opens_as_it_closed_and_has_no_win_without_a_closing_count(tabletop):
    table = tabletop()
    signs(table, "close_table", chips=500, drop=0)
    signs(table, "open_table")
    signs(table, "close_table")
    assert (period(table)["opening"], period(table)["win"]) == (500, None)
    signs(table, "open_table", chips=900)
    assert table.alerts == []


def test_bad_counts_are_refused(tabletop):
    table = tabletop()
    for fields in ({"chips": 5}, {"chips": -1, "drop": 0}, {"drop": 10**13}):
        assert tries(table, "close_table", **fields) == "invalid"
    for amount in (0, -5, 10**30, 1.5):
        assert tries(table, "chip_fill", amount=amount) == "invalid"
    signs(table, "close_table")
    assert tries(table, "chip_credit", amount=5) == "not-now"
    assert tries(tabletop(betting="terminals"), "chip_fill", amount=5) == "not-offered"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"table-opened","chips":null', '"confirmed"', "while it was closed"),
        ('"seconds_left":0', '"seconds_left":60', "before their notice had run"),
        ('"ruled","ruling":"close_table","staff":"Supervisor","reason":"as seen","coup":null,'
         '"office":null', '"confirmed"', "without a ruling"),
    ],
)  # fmt: skip
def test_verify_finds_play_that_the_table_should_not_have_allowed(tabletop, old, new, fault):
    table = tabletop()
    signs(table, "close_table")
    signs(table, "open_table")
    signs(table, "set_limits", wagers={"tie": {"max": 500}})
    table.deals(TIE)
    table.crash()
    path = table.settings.journal_path
    tamper(path, f"UPDATE entries SET events = replace(events, '{old}', '{new}')")
    rechain(path)
    assert any(fault in line for line in faults(path))
