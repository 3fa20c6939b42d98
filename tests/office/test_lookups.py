"""What a table tells an office, and nobody else."""

import base64
import json
from contextlib import closing
from unittest.mock import patch

import pytest

from croupier.audit.journal_view import Played
from croupier.history import paging
from croupier.history.lookups import Lookups
from croupier.journal.evidence import EvidenceStore
from croupier.table.inbox import LOOKUPS_MAX
from croupier.table.photographer import Photographer
from tests.audit.helpers import (
    BANKER_WINS,
    PLAYER_WINS,
    an_evening,
    corrects,
    journal,
    plays,
    tamper,
)
from tests.conformance import conformance
from tests.office.helpers import look_up
from tests.tabletop import refusal

LOOKUPS = {
    "history": {},
    "anchor": {},
    "timeline": {"coup": 1},
    "picture": {"coup": 1, "sha256": "00"},
}


def whole_history(table, lookups=None):
    found, page = [], {"through": 0, "more": True}
    while page["more"]:
        page = look_up(table, "history", lookups, since=page["through"])
        assert conformance().check("client/office", page) == "reply.history"
        found += page["records"]
    return found


@pytest.mark.parametrize("client", ["console", "seat-1", "cashier", "stranger"])
def test_only_an_office_may_ask(tabletop, client):
    table = tabletop()
    for kind, fields in LOOKUPS.items():
        assert refusal(table.command(kind, client, **fields)) == "forbidden"


def test_lookups_never_reach_the_tables_thread_and_cannot_pile_up(tabletop):
    inbox, ids = tabletop().loop.inbox, ["a", "a", *map(str, range(LOOKUPS_MAX))]
    asked = (json.dumps({"id": each, "type": "history"}).encode() for each in ids)
    refused = [inbox.submit("office", ("office",), each) for each in asked]
    assert [order.command.code for order in refused if order] == ["busy"]
    assert inbox.take(0) == []
    assert inbox.take_lookup().id == "a"


def test_the_records_are_the_same_however_they_are_paged(tabletop, monkeypatch):
    table = an_evening(tabletop(betting="terminals"))
    at_once = whole_history(table)
    assert [each["type"] for each in at_once].count("coup") == 5
    monkeypatch.setattr(paging, "ENTRIES_MAX", 3)
    assert whole_history(table) == at_once
    with closing(Lookups(table.settings)) as going_on:
        assert whole_history(table, going_on) == at_once


def test_a_ruling_has_its_supervisor_and_reason_and_a_wrong_pin_only_its_name(tabletop):
    records = whole_history(an_evening(tabletop(betting="terminals")))
    rulings = [(e["ruling"], e["staff"], e["reason"]) for e in records if e["type"] == "ruling"]
    assert rulings == [
        ("void", "Supervisor", "spilled drink"),
        ("correct", "Supervisor", "misread"),
    ]
    assert [each["staff"] for each in records if each["type"] == "wrong_pin"] == ["Supervisor"]


def test_no_reply_depends_on_a_concealed_face(tabletop):
    def replies(burned, face_down):
        table = tabletop("lines", deal="squeeze", betting="terminals", burn=2)
        table.does("new_shoe")
        table.draws(burned)
        table.does("open_betting")
        table.bets("banker", 100)
        table.draws(face_down)
        table.rules("void")
        table.draws(face_down)
        asked = [("history", {}), ("anchor", {}), ("timeline", {"coup": 1})]
        asked += [("timeline", {"coup": 2}), ("anchor", {"entry": table.journal.length})]
        return [look_up(table, kind, **fields) | {"journal": ""} for kind, fields in asked]

    said = replies("2C 7H", "9S 3D KH")
    assert said == replies("5D JS", "4C 8H 2D")
    assert [refusal(reply) for reply in said] == [None, None, None, None, "not-now"]
    assert said[2]["sealed"]


def test_a_timeline_is_the_one_that_the_journals_tools_show(tabletop):
    table = an_evening(tabletop(betting="terminals"))
    for coup in (1, 3, 4):
        shown, story = journal("show", table, "--coup", coup), look_up(table, "timeline", coup=coup)
        assert len(story["lines"]) > 10
        assert [line["text"] for line in story["lines"] if line["text"] not in shown] == []
    assert look_up(table, "timeline", coup=4, skip=3)["lines"] == story["lines"][3:]
    assert refusal(look_up(table, "timeline", coup=5)) == "invalid"


def test_an_anchor_is_the_one_that_verify_prints(tabletop):
    table = an_evening(tabletop(betting="terminals"))
    anchor = look_up(table, "anchor")
    assert f"Anchor: {anchor['entry']}:{anchor['hash']}\n" in journal("verify", table)
    assert look_up(table, "anchor", after=anchor["entry"])["entry"] is None
    assert refusal(look_up(table, "anchor", entry=anchor["entry"] + 1)) == "not-now"


def test_a_picture_with_a_concealed_card_waits_for_the_end_of_its_shoe(tabletop, monkeypatch):
    table = tabletop(camera=True, deal="squeeze")
    store = EvidenceStore(table.settings.journal_path, bytes_max=1000)
    table.loop.photographer = Photographer(store, lambda: b"a card, half lifted")
    store.start()
    table.burns("AS 3S")
    table.draws("9S")
    table.does("call_supervisor")
    store.stop()
    (picture,) = look_up(table, "timeline", coup=1)["pictures"]
    asked = {"coup": 1, "sha256": picture["sha256"]}
    assert picture["withheld"]
    assert refusal(look_up(table, "picture", **asked)) == "no-picture"

    assert refusal(look_up(table, "picture", **asked, skip=1)) == "no-picture"

    table.loop.photographer = None
    table.rules("void")
    table.abandons_coup()
    table.does("new_shoe")
    assert base64.b64decode(look_up(table, "picture", **asked)["jpeg"]) == b"a card, half lifted"
    assert refusal(look_up(table, "picture", coup=1, sha256="../t1.db")) == "no-picture"

    monkeypatch.setattr("croupier.history.lookups.PICTURE_BYTES_MAX", 10)
    with closing(Lookups(table.settings)) as lookups:
        parts = [look_up(table, "picture", lookups, **asked, skip=skip) for skip in (0, 10)]
    assert [(base64.b64decode(part["jpeg"]), part["more"]) for part in parts] == [
        (b"a card, ha", True),
        (b"lf lifted", False),
    ]


@pytest.mark.parametrize("number", [-1, 10**6, 10**30])
def test_a_number_out_of_range_is_answered_plainly(tabletop, number):
    table = an_evening(tabletop(betting="terminals"))
    assert look_up(table, "history", since=number)["follows"] is False
    assert refusal(look_up(table, "timeline", coup=number)) == "invalid"
    assert refusal(look_up(table, "anchor", after=number, entry=number)) == "not-now"


def test_a_damaged_entry_costs_only_the_rest_of_its_shoe(tabletop):
    table = an_evening(tabletop(betting="terminals"))
    void = next(each for each in whole_history(table) if each["coup"] == 2)
    path = table.settings.journal_path
    tamper(path, f"UPDATE entries SET events = '[]' WHERE id = {void['entry']}")
    records = whole_history(table)
    assert [each["entry"] for each in records if each["type"] == "damage"] == [void["entry"]]
    assert [each["coup"] for each in records if each["type"] == "coup"] == [1, 3, 4]

    head = table.journal.length
    plays(table, BANKER_WINS, banker=100)
    tamper(path, f"UPDATE entries SET events = '[]' WHERE id = {head + 1}")
    assert refusal(look_up(table, "history", since=head)) == "journal-damaged"


def replaying():
    return patch.object(Played, "of", wraps=Played.of)


def test_a_second_office_costs_a_table_only_the_new_entries(tabletop):
    table = an_evening(tabletop(betting="terminals"))
    with closing(Lookups(table.settings)) as lookups:
        since = look_up(table, "history", lookups)["through"]
        plays(table, BANKER_WINS, banker=100)
        with replaying() as replayed:
            first, second = (look_up(table, "history", lookups, since=since) for _ in range(2))
    assert first["records"] == second["records"] != []
    assert replayed.call_count == 2 * (table.journal.length - since)


def test_a_timeline_skips_the_shoes_in_which_its_money_only_waited(tabletop, monkeypatch):
    monkeypatch.setattr("croupier_core.events.coup.HISTORY_MAX", 2)
    table = tabletop(betting="terminals", money="cashier")
    table.buys_in(1000)
    plays(table, PLAYER_WINS, banker=100)
    table.command("cash_out", seat="seat-1")
    corrects(table, 1, "2S 5H", "4D 4H")
    for shoe in range(24):
        table.burns("AC 6H")
        table.deals(PLAYER_WINS)
        if shoe == 20:
            assert table.command("clear_item", item=1, outcome="paid", **table.signature())["ok"]
    with replaying() as replayed:
        told = [line["text"] for line in look_up(table, "timeline", coup=1)["lines"]]
    assert any("Settled by hand: item 1" in text for text in told)
    assert replayed.call_count < table.journal.length / 2
