"""Limits that a supervisor or an office sets, and their notice."""

import pytest

from tests.audit.helpers import columns, corrects, in_order, journal, plays, sheet
from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL, TIE
from tests.table.management import MANAGER, limits, sets, signs, time_left, tries, with_an_office
from tests.tabletop import refusal

FILED = (100, 1_000_000)
NEW = (500, 2000)
BANKER = {"banker": {"min": 500, "max": 2000}}


@pytest.fixture
def table(tabletop):
    return tabletop(betting="terminals")


def test_between_coups_they_apply_at_once(table):
    table.deals(TIE)
    sets(table, banker=NEW)

    assert (limits(table), limits(table, "player"), table.state["notices"]) == (NEW, FILED, [])
    table.does("open_betting")
    assert refusal(table.bets("banker", 499)) == "below-minimum"
    assert refusal(table.bets("banker", 2001)) == "above-maximum"
    assert table.bets("banker", 2000)["ok"]
    changed = [event for event in table.on("event") if event["type"] == "limits_changed"]
    assert [event["wagers"] for event in changed] == [BANKER]


def test_an_open_coup_keeps_its_limits_and_pays_in_full(tabletop):
    table = tabletop(betting="terminals", auto_open=True)
    table.deals(TIE)
    table.bets("banker", 100_000)
    sets(table, banker=NEW)

    assert table.state["notices"] == [{"wagers": BANKER, "seconds_left": 0}]
    assert table.bets("banker", 100, "seat-2")["ok"]
    assert limits(table) == FILED
    table.deals(BANKER_NATURAL)
    assert table.settlements()[-1]["net"] == 95_000
    assert (table.state["phase"], limits(table)) == ("betting", NEW)
    assert refusal(table.bets("banker", 100)) == "below-minimum"

    corrects(table, 2, "9S KH", "3D 4C")
    assert table.settlements()[-1]["net"] == -100_000
    journal("verify", table)


def test_a_coup_that_opens_during_the_notice_has_the_old_limits(table):
    sets(table, 25, banker=NEW)
    table.wait(6)
    assert time_left(table) == [20]
    table.wait(18)
    table.does("open_betting")
    table.wait(2)

    assert (time_left(table), limits(table)) == ([0], FILED)
    assert table.bets("banker", 100)["ok"]
    table.deals(TIE)
    assert (time_left(table), limits(table)) == ([], NEW)


def test_a_notice_that_ends_with_a_coup_counts_for_the_next(tabletop):
    table = tabletop(betting="terminals", auto_open=True)
    table.deals(TIE)
    table.draws(TIE)
    sets(table, 600, banker=NEW)
    table.now += 600
    table.presses_result()
    assert (table.state["phase"], limits(table)) == ("betting", NEW)


def fork(table):
    with table.losing_its_log():
        table.deals(TIE)


def set_the_clock(seconds):
    def change(table):
        table.clock_offset += seconds

    return change


@pytest.mark.parametrize(
    "upset",
    [
        lambda table: table.power_cycle(3600),
        lambda table: table.reboot(3600),
        lambda table: table.burns("AC JD"),
        set_the_clock(86_400),
        set_the_clock(-86_400),
        fork,
    ],
)
def test_nothing_shortens_a_notice_or_undoes_its_limits(table, upset):
    sets(table, 60, banker=NEW)
    table.wait(31)
    upset(table)
    table.wait(28)
    assert (time_left(table), limits(table)) == ([10], FILED)
    table.wait(3)
    assert limits(table) == NEW

    upset(table)
    assert limits(table) == NEW
    assert "settings" not in table.alerts
    journal("verify", table)


def test_the_house_sets_the_least_notice(tabletop):
    table = tabletop()
    table.deals(TIE)
    table.document["table"]["notice_seconds"] = 1800
    table.power_cycle()  # in mid-shoe

    assert (table.board["notice_seconds"], table.alerts) == (1800, [])
    assert tries(table, "set_limits", wagers=BANKER, notice_seconds=1799) == "invalid"
    sets(table, banker=NEW)
    sets(table, 3600, player=NEW)
    assert time_left(table) == [1800, 3600]


def test_a_second_notice_replaces_only_the_wagers_that_it_names(table):
    sets(table, 20, banker=NEW, player=NEW, tie=NEW)
    table.wait(11)
    sets(table, 20, banker=(700, 900), tie=FILED)
    table.wait(10)
    assert [limits(table, name) for name in ("banker", "player", "tie")] == [FILED, NEW, FILED]
    table.wait(11)
    assert [limits(table, name) for name in ("banker", "tie")] == [(700, 900), FILED]


def test_a_limit_that_is_left_out_stays(table):
    signs(table, "set_limits", wagers={"banker": {"max": 2000}})
    assert limits(table) == (100, 2000)
    signs(table, "set_limits", wagers={"banker": {"min": 500}})
    assert limits(table) == NEW


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"wagers": {}}, "invalid"),
        ({"wagers": {"banker": {}}}, "invalid"),
        ({"wagers": {"banker": {"min": 0}}}, "invalid"),
        ({"wagers": {"banker": {"max": -5}}}, "invalid"),
        ({"wagers": {"banker": {"max": 10**30}}}, "invalid"),
        ({"wagers": {"banker": {"max": 99}}}, "invalid"),
        ({"wagers": {"banker": {"min": 150.5}}}, "invalid"),
        ({"wagers": {"banker": {"min": True}}}, "invalid"),
        ({"wagers": {"banker": {"min": 900, "max": 800}}}, "invalid"),
        ({"wagers": BANKER | {"bank": {"min": 500}}}, "unknown-wager"),
        ({"wagers": BANKER, "notice_seconds": -1}, "invalid"),
        ({"wagers": BANKER, "notice_seconds": 10**9}, "invalid"),
        ({"wagers": BANKER, "reason": " "}, "invalid"),
        ({"wagers": BANKER, "pin": "0000"}, "wrong-pin"),
    ],
)
def test_a_bad_command_changes_nothing(table, fields, code):
    assert tries(table, "set_limits", **fields) == code
    assert (limits(table), table.state["notices"]) == (FILED, [])


def restart_with(table, **wagers):
    table.document["wagers"] = {"player": {}, "banker": {}, "tie": {}} | wagers
    table.power_cycle()


def test_they_last_until_the_table_plays_by_a_file_that_changes_that_wager(table):
    restart_with(table)
    table.deals(TIE)
    sets(table, banker=NEW, player=NEW)
    sets(table, 600, tie=NEW)
    restart_with(table, banker={"max": 7000}, tie={"pays": 9})
    assert (limits(table), time_left(table)) == (NEW, [600])

    table.burns("AC JD")
    assert (limits(table), limits(table, "player"), time_left(table)) == ((100, 7000), NEW, [])
    restart_with(table)
    table.deals(TIE)
    table.burns("AC JD")
    assert limits(table) == FILED


def test_they_outlast_a_change_to_the_file_that_came_before_them(table):
    table.deals(TIE)
    restart_with(table, banker={"max": 7000})
    sets(table, banker=NEW)
    table.burns("AC JD")
    assert limits(table) == NEW


@pytest.mark.parametrize("kept", [FILED, NEW])
def test_the_present_limits_can_be_kept_against_a_change_to_the_file(table, kept):
    table.deals(TIE)
    sets(table, banker=kept)
    restart_with(table, banker={"max": 7000})
    sets(table, banker=kept)
    table.burns("AC JD")
    assert limits(table) == kept


def test_withdrawing_a_notice_keeps_nothing_against_the_file(table):
    table.deals(TIE)
    restart_with(table, banker={"max": 7000})
    sets(table, 600, banker=NEW)
    sets(table, banker=FILED)
    table.burns("AC JD")
    assert (limits(table), time_left(table)) == ((100, 7000), [])


def test_a_french_game_has_limits_on_its_stakes_and_its_bank(chemmy):
    table = chemmy(bank=0)
    sets(table, player=(200, 300), bank=(1000, 5000))

    assert tries(table, "set_limits", wagers={"banco": {"min": 5}}) == "unknown-wager"
    assert (table.bank["minimum"], table.bank["maximum"]) == (1000, 5000)
    assert table.refusal("post_bank", "seat-1", amount=999) == "below-minimum"
    assert table.refusal("post_bank", "seat-1", amount=5001) == "above-maximum"
    table.says("post_bank", "seat-1", amount=1000)
    table.does("open_betting")
    assert limits(table, "player") == (200, 300)
    stakes = [refusal(table.bets("player", stake, "seat-2")) for stake in (199, 200, 200)]
    assert stakes == ["below-minimum", None, "above-maximum"]
    assert table.bets("banco", 1000, "seat-3")["ok"]


def test_a_correction_still_puts_a_bank_back(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "banco", 1000))
    table.plays("7S 8D KH KC", "stand")
    sets(table, player=NEW)
    table.corrects(1, player="9S KH", banker="8D KC")
    assert (table.bank["holder"], table.nets()) == (None, {"seat-2": 1000})


def test_an_office_needs_no_pin_and_the_journal_says_where_it_came_from(table):
    with_an_office(table).deals(TIE)
    assert table.command("set_limits", "office", wagers=BANKER, notice_seconds=5, **MANAGER)["ok"]
    table.wait(6)
    plays(table, PLAYER_NATURAL, banker=500)

    assert columns(sheet(table, "rulings"), "ruling", "staff") == [("set_limits", "Maya")]
    assert columns(
        sheet(table, "limits"), "wager", "change", "max", "notice_seconds", "office"
    ) == [
        ("banker", "announced", "2000", "5", "office"),
        ("banker", "applied", "2000", "", ""),
    ]
    told = (
        "Maya rules set_limits from the office",
        "Notice of 5 s",
        "in force: banker 500 to 2000",
    )
    assert in_order(journal("show", table, "--coup", 2), *told)
    assert in_order(journal("show", table, "--shoe", 1), *told)
    assert "table file's: banker 500 to 2000" in journal("show", table)


@pytest.mark.parametrize("name", ["", "  ", "M" * 65, "Maya\nrules", "\x1b[2J"])
def test_an_office_must_name_its_manager(table, name):
    reply = with_an_office(table).command("close_table", "office", staff=name, reason="late")
    assert refusal(reply) == "invalid"


def test_an_office_may_send_nothing_else_and_nobody_else_does_without_a_pin(table):
    with_an_office(table).does("open_betting")
    signed = table.signature() | {"coup": 1, "seat": "seat-1", "amount": 5}
    for kind in ("void", "deal_by_hand", "adjust_credit", "close_betting", "buy_in", "accounts"):
        assert refusal(table.command(kind, "office", **signed)) == "forbidden"
    for client, code in (("console", "invalid"), ("seat-1", "forbidden"), ("cashier", "forbidden")):
        assert refusal(table.command("set_limits", client, wagers=BANKER, **MANAGER)) == code
