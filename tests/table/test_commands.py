import json
import sqlite3
from contextlib import closing

import pytest

from croupier.staff import Staff
from croupier.table.inbox import Signal
from croupier_core.inputs import ShoeSays
from croupier_core.reports import Drawn
from tests.table.coups import TIE
from tests.tabletop import refusal


@pytest.mark.parametrize(
    ("payload", "code", "names"),
    [
        (b"", "malformed", "JSON"),
        (b"\xff\xfe", "malformed", "JSON"),
        (b'{"id": "a", "type": "cut_card"', "malformed", "JSON"),
        (b"[" * 60_000, "malformed", "JSON"),
        (b'["id"]', "malformed", "object"),
        (b'{"type": "cut_card"}', "malformed", "`id`"),
        (b'{"id": 7, "type": "cut_card"}', "malformed", "`id`"),
        (b'{"id": "\\ud800", "type": "cut_card"}', "malformed", "JSON"),
        (b'{"id": "a"}', "unknown-command", "`type`"),
        (b'{"id": "a", "type": ["x"]}', "unknown-command", "`type`"),
        (b'{"id": "a", "type": "cutcard"}', "unknown-command", "cut_card?"),
        (b'{"id": "a", "type": "confirm"}', "stale", "`coup`"),
        (b'{"id": "a", "type": "confirm", "coup": NaN}', "invalid", "`coup`"),
        (b'{"id": "a", "type": "enter_card", "turn": "", "card": "1X"}', "invalid", "not a card"),
        (b'{"id": "a", "x": "' + b"x" * 70_000 + b'"}', "too-large", "64 KiB"),
    ],
    ids=lambda value: str(value[:30]),
)
def test_a_malformed_command_is_told_why_and_play_goes_on(tabletop, payload, code, names):
    table = tabletop()
    reply = table.raw_command("console", payload)
    assert refusal(reply) == code
    assert names in reply["error"]["message"]
    table.deals(TIE)
    assert table.winners == ["tie"]


@pytest.mark.parametrize(
    ("client", "kind"),
    [("seat-1", "close_betting"), ("cashier", "place_bet"), ("console", "place_bet"),
     ("stranger", "close_betting"), ("seat-1", "void")],
)  # fmt: skip
def test_a_client_may_send_only_its_roles_commands(tabletop, client, kind):
    table = tabletop(betting="terminals")
    table.does("open_betting")
    reply = table.command(kind, client, coup=1, wager="tie", stake=100, **table.signature())
    assert refusal(reply) == "forbidden"
    assert table.state["phase"] == "betting"


def test_a_repeat_gets_the_same_reply_for_this_shoe_and_the_last(tabletop):
    table = tabletop(betting="terminals")
    refused = table.command("cut_card", id="early")
    opened = table.command("open_betting", id="open")
    table.deals(TIE)
    table.power_cycle()
    assert table.command("cut_card", id="early") == refused
    table.burns("AC JD")
    assert table.command("open_betting", id="open") == opened
    assert table.state["phase"] == "ready"
    assert refusal(table.command("cut_card", id="open")) == "id-reused"

    table.burns("AC JD")
    assert table.command("cut_card", id="open")["ok"]


def test_a_retained_command_does_nothing_but_never_disowns_an_accepted_one(tabletop):
    table = tabletop(betting="terminals")
    table.does("open_betting")
    bet = {"type": "place_bet", "coup": 1, "wager": "tie", "stake": 100}
    accepted = table.raw_command("seat-1", json.dumps(bet | {"id": "a"}).encode())
    again, other = (
        table.raw_command("seat-1", json.dumps(bet | {"id": name}).encode(), retained=True)
        for name in "ab"
    )
    assert (again, refusal(other)) == (accepted, "retained")


def test_a_flood_is_turned_away_and_not_remembered(tabletop):
    table = tabletop()
    inbox = table.loop.inbox
    payloads = [b'{"id": "%d", "type": "snapshot"}' % n for n in range(51)]
    *taken, refused = (inbox.submit("console", ("dealer",), payload) for payload in payloads)
    assert taken == [None] * 50
    assert inbox.submit("seat-1", (), payloads[0]) is None
    reply = json.loads(table.loop.refusal(refused).payload)
    assert (reply["id"], refusal(reply)) == ("50", "rate-limited")

    table.now += 1
    assert inbox.submit("console", ("dealer",), payloads[-1]) is None


def test_a_card_overtakes_a_bet_that_is_still_queued(tabletop):
    table = tabletop(betting="terminals")
    table.does("open_betting")
    inbox = table.loop.inbox
    bet = {"id": "a", "type": "place_bet", "coup": 1, "wager": "player", "stake": 100}
    inbox.submit("seat-1", ("terminal",), json.dumps(bet).encode())
    inbox.signal(Signal("shoe", ShoeSays((Drawn(None, "player", 0),))))
    while items := inbox.take(0):
        table.loop.step(items)
    assert refusal(table.latest["client/seat-1"]) == "betting-closed"


def test_anybody_gets_a_snapshot_with_their_own_bets(tabletop):
    table = tabletop(betting="terminals")
    table.does("open_betting")
    table.bets("tie", 100, id="a")
    table.bets("tie", 200, "seat-2")

    stakes = {
        client: [bet["stake"] for bet in table.command("snapshot", client)["bets"]]
        for client in ("seat-1", "cashier", "stranger")
    }

    assert stakes == {"seat-1": [100], "cashier": [100, 200], "stranger": []}
    reply = table.command("snapshot", "stranger")
    assert reply["state"] | {"at": ""} == table.state | {"at": ""}
    assert reply["board"]["wagers"] == table.board["wagers"]


def test_catch_up_pages_through_exactly_what_was_published(tabletop):
    table = tabletop(betting="terminals", decks=12)
    for coup in range(48):
        if coup % 12 == 0:
            table.burns("AC JD")
        table.does("open_betting")
        table.bets("tie", 100)
        table.deals(TIE)
    events, messages, more = [], [], True
    while more:
        reply = table.command("catch_up", "seat-1", since=len(events), client_since=len(messages))
        assert len(reply["events"]) + len(reply["messages"]) <= 500
        events, messages, more = (
            events + reply["events"],
            messages + reply["messages"],
            reply["more"],
        )

    assert len(events) > 500
    assert events == table.on("event")
    assert messages == [m for m in table.on("client/seat-1") if "coup" in m]
    assert table.command("catch_up", "seat-2", since=10**30, client_since=0)["messages"] == []


def test_wrong_pins_slow_their_client_and_are_recorded_without_the_pin(tabletop):
    table = tabletop(sections={"clients": {"dealers": ["console", "tablet"]}})
    table.draws("9S")
    signed = {"coup": 1, **table.signature()}
    tries = [refusal(table.command("void", **signed | {"pin": "1357"})) for _ in range(20)]
    assert tries == ["wrong-pin"] * 5 + ["rate-limited"] * 15
    assert refusal(table.command("void", id="a", **signed)) == "rate-limited"
    assert table.command("deal_by_hand", "tablet", enabled=True, **table.signature())["ok"]

    table.wait(1)

    assert refusal(table.command("void", **signed | {"reason": " "})) == "invalid"
    assert table.command("void", id="a", **signed)["ok"]
    recorded = "".join(row.entry.events for row in table.journal.rows())
    assert recorded.count("pin-refused") == 5
    assert '"1357"' not in recorded
    assert '"2468"' not in recorded


def test_a_dealers_pin_cannot_rule(tabletop):
    table = tabletop()
    Staff(table.settings.staff_path).add("Dealer", "dealer", "1111")
    table.draws("9S")
    reply = table.command("void", coup=1, staff="Dealer", pin="1111", reason="x")
    assert refusal(reply) == "forbidden"


def test_an_alert_stays_until_it_is_acknowledged(tabletop):
    table = tabletop()
    table.shoe._send("L", 0x81)
    table.deals(TIE)
    table.power_cycle()
    (alert,) = table.state["alerts"]
    assert table.command("acknowledge", alert=alert["id"])["ok"]
    assert table.alerts == []


def test_a_simulated_table_takes_any_dealer_but_drops_one_who_is_removed(tabletop):
    table = tabletop(simulated=True)
    assert table.command("hand_over", dealer="<b>Night</b>")["ok"]
    table.power_cycle()
    table.wait(2)
    assert table.state["dealer"] == "<b>Night</b>"
    assert refusal(table.command("hand_over", dealer="a\nb")) == "invalid"
    table.hands_over("Ann")
    Staff(table.settings.staff_path).remove("Ann")
    table.wait(1)
    assert table.state["dealer"] is None


def test_a_dealer_who_is_removed_is_not_credited_with_the_very_next_card(tabletop):
    table = tabletop()
    table.hands_over("Ann")
    table.deals(TIE)
    assert table.state["dealer"] == "Ann"
    Staff(table.settings.staff_path).remove("Ann")
    table.draws("9S")
    assert {state["dealer"] for state in table.on("state")[-2:]} == {None}


def test_a_busy_staff_file_stops_no_card_and_takes_no_credit(tabletop):
    table = tabletop()
    table.hands_over("Ann")
    with closing(sqlite3.connect(table.settings.staff_path)) as db:
        db.execute("BEGIN EXCLUSIVE")
        table.wait(2)
        table.deals(TIE)
        assert refusal(table.command("hand_over", dealer="Ann")) == "busy"
    assert (table.winners, table.state["dealer"]) == (["tie"], "Ann")
