"""`place_bets` and `cancel_bets` take all or none."""

import pytest

from tests.table.coups import PLAYER_NATURAL
from tests.tabletop import refusal

WAGERS = {"player": {"min": 500, "max": 8000}, "banker": {"max": 8000}, "tie": {"max": 1000}}


@pytest.fixture
def table(card_room):
    table = card_room(differential=6000, sections={"wagers": WAGERS})
    table.does("open_betting")
    return table


def open_bets(table):
    return [(bet["wager"], bet["stake"]) for bet in table.command("snapshot", "seat-1")["bets"]]


def sends(table, *bets):
    slip = [{"id": name, "wager": wager, "stake": stake} for name, wager, stake in bets]
    return table.command("place_bets", "seat-1", coup=table.state["coup"], bets=slip)


@pytest.mark.parametrize(
    ("stakes", "code", "wager", "limit"),
    [
        ({"player": 500, "tie": 1001}, "above-maximum", "tie", 1000),
        ({"tie": 100, "player": 499}, "below-minimum", "player", 500),
        ({"player": 500, "banker": 6501}, "differential", "banker", 6000),
        ({"player": 5000, "banker": 5001}, "insufficient-funds", "banker", 10_000),
        ({"player": 500, "dragon": 100}, "unknown-wager", "dragon", None),
    ],
)
def test_one_bad_bet_refuses_the_slip_and_is_named(table, stakes, code, wager, limit):
    error = table.slip(**stakes)["error"]
    assert (error["code"], error["args"]["wager"], error["args"].get("limit")) == (
        code,
        wager,
        limit,
    )
    assert (open_bets(table), table.credit()) == ([], 10_000)


def test_limits_are_of_the_whole_slip(table):
    assert sends(table, ("a", "player", 200), ("b", "player", 300))["ok"]
    assert refusal(sends(table, ("c", "tie", 600), ("d", "tie", 600))) == "above-maximum"
    assert table.slip(banker=7000, player=600)["ok"]


def test_a_terminal_gets_one_reply_and_a_wallet_client_each_bet(table):
    reply = sends(table, ("a", "player", 500), ("b", "tie", 100))
    table.deals(PLAYER_NATURAL)
    kinds = [message["type"] for message in table.on("client/seat-1")]
    taken = [m["bet"] for m in table.on("client/cashier") if m["type"] == "bet_accepted"]
    assert kinds == ["balance", "reply", "balance", "settlement", "balance"]
    assert [bet["id"] for bet in taken] == ["a", "b"]
    assert reply["bets"] == taken


def test_a_bets_id_is_never_good_twice(table):
    assert refusal(sends(table, ("a", "tie", 100), ("a", "tie", 100))) == "id-reused"
    assert sends(table, ("a", "tie", 100))["ok"]
    assert table.command("cancel_bet", "seat-1", coup=1, bet="a")["ok"]
    assert refusal(sends(table, ("a", "tie", 100))) == "id-reused"
    assert refusal(table.bets("tie", 100, id="a")) == "id-reused"


@pytest.mark.parametrize(
    ("bets", "code"),
    [
        ([], "invalid"),
        ([("", "tie", 100)], "invalid"),
        ([("a", "tie", 100), ("b", "tie", -50)], "bad-stake"),
        ([("a", "tie", 1.5)], "bad-stake"),
        ([(f"a{n}", "banker", 1) for n in range(101)], "too-many-bets"),
    ],
)
def test_a_bad_slip_is_refused(table, bets, code):
    assert refusal(sends(table, *bets)) == code


def test_bets_that_offset_each_other_are_cancelled_together_or_not_at_all(table):
    def cancels(*ids):
        return table.command("cancel_bets", "seat-1", coup=1, bets=ids)

    sends(table, ("a", "player", 7000), ("b", "banker", 2000), ("c", "tie", 100))
    error = cancels("b", "c")["error"]
    assert (error["code"], error["args"]["wager"]) == ("differential", "banker")
    assert (refusal(cancels("c", "z")), len(open_bets(table))) == ("unknown-bet", 3)
    assert cancels("a", "b")["cancelled"]
    assert (open_bets(table), table.credit()) == ([("tie", 100)], 9900)
