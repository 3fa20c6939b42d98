import pytest

from tests.audit.helpers import corrects
from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL, TIE
from tests.tabletop import refusal


@pytest.fixture
def betting(tabletop):
    def make(wagers=None, **settings):
        sections = {"wagers": wagers} if wagers else None
        table = tabletop(betting="terminals", sections=sections, **settings)
        table.does("open_betting")
        return table

    return make


def test_bets_are_settled_to_their_terminal_and_copied_to_the_wallet(betting):
    table = betting()
    first = table.bets("banker", 1000, id="a")
    table.bets("tie", 100, id="b")
    table.bets("player", 500, "seat-2")
    table.deals(BANKER_NATURAL)

    assert (first["ok"], first["client_seq"]) == (True, 1)
    (settlement,) = table.settlements()
    assert settlement.items() >= {
        "coup": 1, "revision": 1, "status": "final", "net": 850, "commission_owed": 0,
        "client_seq": 3,
        "bets": [
            {"id": "a", "wager": "banker", "stake": 1000, "returned": 1950},
            {"id": "b", "wager": "tie", "stake": 100, "returned": 0},
        ],
    }.items()  # fmt: skip
    assert [(m["client_seq"], m["type"], m["client"]) for m in table.on("client/cashier")] == [
        (1, "bet_accepted", "seat-1"), (2, "bet_accepted", "seat-1"), (3, "bet_accepted", "seat-2"),
        (4, "settlement", "seat-1"), (5, "settlement", "seat-2"),
    ]  # fmt: skip


def test_the_countdown_closes_betting_and_can_be_extended(betting):
    table = betting(betting_seconds=5)
    assert table.latest["heartbeat"]["betting_ms_left"] == 5000
    table.wait(4)
    table.does("extend_betting", seconds=3)
    table.wait(3)
    assert table.bets("tie", 100)["ok"]
    table.wait(1)
    assert refusal(table.bets("tie", 100)) == "betting-closed"
    assert table.latest["heartbeat"]["betting_ms_left"] is None


def test_a_card_closes_betting_before_anything_about_it_is_published(betting):
    table = betting()
    table.draws("9S")
    kinds = [event["type"] for event in table.on("event")]
    assert kinds.index("betting_closed") < kinds.index("card_drawn")
    assert not any(s["phase"] == "betting" and "9S" in str(s) for s in table.on("state"))
    assert refusal(table.bets("player", 100)) == "betting-closed"


def test_betting_opens_by_itself_until_paused_or_the_shoe_ends(betting):
    table = betting(auto_open=True, last_hand="finish")
    table.does("pause")
    table.deals(TIE)
    assert (table.state["phase"], table.prompt) == ("ready", "Paused")
    table.does("pause", paused=False)
    table.deals(TIE)
    assert (table.state["phase"], table.state["coup"]) == ("betting", 3)
    table.does("cut_card")
    table.deals(TIE)
    assert table.state["phase"] == "shoe-ended"
    table.burns("AC JD")
    assert table.state["phase"] == "betting"


def test_a_cancelled_bet_is_not_settled(betting):
    table = betting()
    table.bets("player", 100, id="a")
    assert refusal(table.command("cancel_bet", "seat-2", coup=1, bet="a")) == "unknown-bet"
    assert table.command("cancel_bet", "seat-1", coup=1, bet="a")["client_seq"] == 2
    table.bets("player", 200, id="b")
    table.draws("9S")
    assert refusal(table.command("cancel_bet", "seat-1", coup=1, bet="b")) == "betting-closed"
    table.deals("3D KH 4C")
    assert table.settlements()[0]["net"] == 200


def test_limits_count_a_terminals_total(betting):
    table = betting({"player": {"min": 100, "max": 500}})
    assert refusal(table.bets("player", 99)) == "below-minimum"
    table.bets("player", 100, id="a")
    assert table.bets("player", 50)["ok"]
    assert refusal(table.command("cancel_bet", "seat-1", coup=1, bet="a")) == "below-minimum"
    assert refusal(table.bets("player", 351)) == "above-maximum"
    assert table.bets("player", 350)["ok"]
    assert table.bets("player", 500, "seat-2")["ok"]


def test_the_differential_bounds_the_gap_between_player_and_banker(betting):
    table = betting(differential=1000)
    table.bets("player", 1000)
    assert refusal(table.bets("player", 100, "seat-2")) == "differential"
    table.bets("banker", 600, "seat-3", id="a")
    assert table.bets("player", 600, "seat-2")["ok"]
    assert refusal(table.command("cancel_bet", "seat-3", coup=1, bet="a")) == "differential"
    assert table.bets("tie", 5000)["ok"]


def test_a_side_bet_closes_after_its_last_coup(betting):
    table = betting({"player-pair": {"last_coup": 1}})
    table.bets("player-pair", 100)
    table.deals(TIE)
    table.does("open_betting")
    assert table.settlements()[0]["net"] == 1100
    assert refusal(table.bets("player-pair", 100)) == "wager-closed"


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"stake": stake}, "bad-stake") for stake in (0, -100, 100.5, 100.0, "100", True, None, [])]
    + [
        ({"stake": 10**40}, "above-maximum"),
        ({"wager": "dragon-7"}, "unknown-wager"),
        ({"wager": 7}, "invalid"),
        ({"coup": 0}, "stale"),
        ({"coup": 10**40}, "stale"),
        ({"coup": True}, "invalid"),
    ],
)
def test_a_bad_bet_is_refused_with_a_code(betting, fields, code):
    table = betting()
    assert refusal(table.bets(**{"wager": "player", "stake": 100} | fields)) == code
    table.deals(PLAYER_NATURAL)
    assert (table.winners, table.settlements()) == (["player"], [])


def test_deferred_commission_is_owed_reversed_by_a_correction_and_called_in(betting):
    table = betting(commission_timing="deferred", commission_step=25)
    table.bets("banker", 700)
    table.bets("banker", 1000, "seat-2")
    table.deals(BANKER_NATURAL)
    assert [(s["net"], s["commission_owed"]) for s in table.settlements()] == [(700, 50)]

    another = b'{"id": "x", "type": "commission_due", "client": "seat-1"}'
    assert refusal(table.raw_command("seat-3", another)) == "forbidden"
    assert table.command("commission_due", "seat-1")["ok"]
    assert table.command("void", coup=1, revision=1, **table.signature())["ok"]
    table.burns("AC JD")

    due = [m for m in table.on("client/cashier") if m["type"] == "commission_due"]
    assert [(m["client"], m["amount"]) for m in due] == [("seat-1", 50), ("seat-1", -50)]


def test_a_restart_closes_betting_and_keeps_the_bets(betting):
    table = betting()
    accepted = table.bets("player", 100, id="a")
    table.power_cycle()
    assert table.bets("player", 100, id="a") == accepted
    assert refusal(table.bets("player", 100)) == "betting-closed"
    table.deals(PLAYER_NATURAL)
    table.power_cycle()
    assert [(s["net"], s["client_seq"]) for s in table.settlements()] == [(100, 2)]


def test_a_table_with_chips_has_no_betting_window(tabletop):
    table = tabletop()
    assert refusal(table.command("open_betting")) == "not-now"
    table.draws("9S")
    assert refusal(table.bets("player", 100)) == "betting-closed"


def test_a_card_closes_betting_even_while_cards_are_keyed_in(betting):
    table = betting()
    table.rules("deal_by_hand")
    table.draws("9S")
    assert refusal(table.bets("player", 100)) == "betting-closed"


def test_betting_closes_when_a_card_may_have_left_an_unheard_shoe(betting):
    table = betting()
    table.unplug()
    table.wait(11)
    table.plug()
    assert refusal(table.bets("player", 100)) == "betting-closed"
    assert "open_betting" in table.offers


def test_one_client_may_be_both_dealer_and_terminal(tabletop):
    clients = {"clients": {"dealers": ["console"], "terminals": ["console"]}}
    table = tabletop(betting="terminals", sections=clients)
    table.does("open_betting")
    assert table.bets("tie", 100, "console")["ok"]


def test_commission_is_given_back_when_the_last_coup_of_a_shoe_is_corrected(reader):
    table = reader(betting="terminals", commission_timing="deferred", confirm="auto")
    table.does("open_betting")
    table.bets("banker", 1000)
    table.does("cut_card")
    table.deals(BANKER_NATURAL)
    assert table.state["phase"] == "shoe-ended"
    corrects(table, 1, "9S KH", "3D 4C")
    table.does("new_shoe", join=False)
    sent = table.on("client/seat-1")
    assert [m["amount"] for m in sent if m["type"] == "commission_due"] == [50, -50]


def test_bets_that_stand_at_a_burn_ride_on_the_new_shoe_with_an_alert(betting):
    table = betting()
    table.bets("player", 1000)
    table.burns("AC JD")
    assert table.alerts == ["bets-before-shoe"]
    table.deals(PLAYER_NATURAL)
    assert table.settlements()[0]["net"] == 1000


def test_a_void_that_names_a_finished_coup_is_asked_for_its_revision(betting):
    table = betting(auto_open=True)
    table.deals(PLAYER_NATURAL)
    error = table.command("void", coup=1, **table.signature())["error"]
    assert (error["code"], "`revision`" in error["message"]) == ("stale", True)
