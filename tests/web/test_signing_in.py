"""Strangers, changed PINs and the dealer's credit, at a live table's real controller."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from croupier.guesses import STRANGERS
from croupier_sim import Refusal, SimTable
from tests.web.helpers import PIN, figure, hire, key_pin, pick, press, staff_of
from tests.web.test_access import ask, command, dial, sign_in

LIVE = {"table": {"simulated": False}}


@pytest.fixture(scope="module")
def table():
    with SimTable(protocol="manual", settings=LIVE) as table:
        for name, role in {"Ann": "dealer", "Bo": "dealer", "Sam": "supervisor"}.items():
            hire(table, name, role)
        hire(table, "seat-1", "terminal")
        yield table


def guess(table, who, address, pin="0000", **headers):
    fields = {"staff": who, "pin": pin}
    response = ask(table, "POST", "/console/session", fields, source=address, **headers)
    return response.status, response.text


def wrong_pins(table):
    table.command("snapshot")
    with closing(sqlite3.connect(f"file:{table.journal}?mode=ro", uri=True)) as journal:
        return sum("pin-refused" in row for row in journal.iterdump())


def dealer(table):
    return table.command("snapshot")["state"]["dealer"]


def test_only_a_signed_in_console_learns_names(table):
    def names(place, **headers):
        about = json.loads(ask(table, "GET", f"/{place}/session", **headers).text)
        return [member["name"] for member in about["staff"]]

    cookie = sign_in(table, "Ann")
    assert names("console") == names("terminal") == []
    assert names("terminal", Cookie=sign_in(table, "seat-1", "terminal")) == []
    assert names("console", Cookie=cookie)[:3] == ["Ann", "Bo", "Sam"]
    ask(table, "DELETE", "/console/session", Cookie=cookie)
    assert names("console", Cookie=cookie) == []
    answers = {guess(table, who, "127.0.0.2") for who in ("Sam", "Nobody", 3, 10**30)}
    assert [status for status, _ in answers] == [403]


def test_a_guesser_is_slowed_and_the_member_is_not(table):
    before = wrong_pins(table)
    statuses = [guess(table, "Sam", "127.0.0.3")[0] for _ in range(40)]
    assert statuses[:5] == [403] * 5
    assert statuses.count(429) > 25
    assert wrong_pins(table) - before == statuses.count(403)
    assert guess(table, "Sam", "127.0.0.4", PIN)[0] == 200


def test_a_crowd_of_guessers_cannot_stop_a_ruling_or_a_known_browser():
    with SimTable(protocol="manual", settings=LIVE) as table:
        hire(table, "Ann", "dealer")
        hire(table, "Sam", "supervisor")
        signed_in, signed_out = sign_in(table, "Ann"), sign_in(table, "Ann")
        ask(table, "DELETE", "/console/session", Cookie=signed_out)
        table.restart_controller()
        table.command("new_shoe", join=True)
        table.command("call_supervisor", cause="dispute")
        addresses = ["127.0.0.1"] * 20 + [f"127.0.0.{n}" for n in range(2, 200)]
        statuses = [guess(table, "Sam", address)[0] for address in addresses]
        assert wrong_pins(table) == statuses.count(403) < STRANGERS.tries + 8

        signed = {"staff": "Sam", "pin": PIN}
        assert ask(table, "POST", "/console/picture", signed, Cookie=signed_in).status == 404
        with dial(table, "console", Cookie=signed_in) as link:
            coup = table.wait_state(phase="held")["hold"]["coup"]
            reply = command(link, "a", type="resume", coup=coup, reason="as seen", **signed)
        assert reply["payload"]["ok"]
        assert guess(table, "Sam", "127.0.0.1", PIN, Cookie=signed_out)[0] == 200


def test_a_members_browsers_are_slowed_together_and_stay_known_once_they_leave(table):
    hire(table, "Nosy", "dealer")
    cookies = [sign_in(table, "Nosy") for _ in range(4)]
    statuses = [guess(table, "Sam", "127.0.0.1", Cookie=cookie)[0] for cookie in cookies * 4]
    assert statuses[:5] == [403] * 5
    assert statuses.count(403) < 12

    hire(table, "Gone", "dealer")
    kiosk = sign_in(table, "Gone")
    staff_of(table).remove("Gone")
    assert 429 in [guess(table, "Sam", "127.0.0.5")[0] for _ in range(9)]
    assert ask(table, "GET", "/console/picture", Cookie=kiosk).status == 401
    assert guess(table, "Sam", "127.0.0.5", PIN, Cookie=kiosk)[0] == 200


def test_a_console_names_only_its_own_dealer_and_clears_only_its_own_credit(table):
    def hand_over(link, id, name):
        reply = command(link, id, type="hand_over", dealer=name)["payload"]
        return reply["ok"] or reply["error"]["code"], dealer(table)

    with (
        dial(table, "console", Cookie=sign_in(table, "Ann")) as ann,
        dial(table, "console", Cookie=sign_in(table, "Bo")) as bo,
    ):
        assert hand_over(ann, "a", "ann") == (True, "Ann")
        assert hand_over(ann, "b", "Bo") == hand_over(bo, "a", None) == ("forbidden", "Ann")
        assert hand_over(bo, "b", "Bo") == (True, "Bo")
        assert hand_over(bo, "c", None) == (True, None)


def test_a_dealers_client_names_only_a_dealer_or_a_supervisor(table):
    table.command("hand_over", dealer="sam")
    for name in ("Nobody", "seat-1"):
        with pytest.raises(Refusal, match="croupier staff list"):
            table.command("hand_over", dealer=name)
    assert dealer(table) == "Sam"
    table.command("hand_over", dealer=None)
    assert dealer(table) is None


def test_a_removed_dealer_loses_the_table_also_while_it_is_down(table):
    for name in ("Early", "Late"):
        hire(table, name, "dealer")
    table.command("hand_over", dealer="Early")
    table.wait_state(dealer="Early")
    staff_of(table).remove("Early")
    table.wait_state(dealer=None)

    table.command("hand_over", dealer="Late")
    table.restart_controller()
    assert dealer(table) == "Late"
    table.kill_controller()
    staff_of(table).remove("Late")
    table.start_controller()
    assert dealer(table) is None


@pytest.mark.slow
def test_a_second_dealer_takes_the_table_only_by_asking(table, visit):
    table.command("hand_over", dealer="Ann")
    page = visit(table.addresses["console"])
    expect(page.locator(".dialog")).to_contain_text("Staff number or name")
    expect(page.locator("body")).not_to_contain_text("Ann")
    page.fill(".who input", "bo")
    page.keyboard.press("Enter")
    key_pin(page)
    pick(page, "Leave it with Ann")
    expect(figure(page, "dealer")).to_have_text("Ann")
    press(page, ".")
    pick(page, "Sign out")
    press(page, "Enter")
    expect(page.locator(".who")).to_be_visible()
    assert dealer(table) == "Ann"

    press(page, "2", "Enter")
    key_pin(page)
    pick(page, "Take the table")
    table.wait_state(dealer="Bo")
    expect(figure(page, "dealer")).to_have_count(0)
    table.command("hand_over", dealer="Ann")
    expect(figure(page, "dealer")).to_have_text("Ann")
    press(page, ".")
    pick(page, "Take the table")
    expect(figure(page, "dealer")).to_have_count(0)

    table.back_up()
    table.restore()
    expect(page.locator(".dialog")).to_contain_text("Take the table")
    press(page, "Enter")
    table.wait_state(dealer="Bo")

    def signs_out():
        press(page, ".")
        pick(page, "Sign out")
        press(page, "Enter")
        expect(page.locator(".who")).to_be_visible()

    with dial(table, "console", Cookie=sign_in(table, "Bo")):
        signs_out()
        assert dealer(table) == "Bo"
    press(page, "2", "Enter")
    key_pin(page)
    expect(page.locator(".dialog")).to_have_count(0)
    signs_out()
    table.wait_state(dealer=None)
