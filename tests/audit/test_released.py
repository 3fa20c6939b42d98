"""A journal that a release wrote opens whole. `released_tables` says how these were made."""

import json
import re
from contextlib import closing

import pytest

from croupier.journal.writing import Journal
from croupier.messages import body
from croupier_core.public.views import state_view
from tests.audit.helpers import croupier, journal
from tests.audit.released_tables import (
    NAMES,
    UpgradedTable,
    copy_of,
    less_additions,
    recorded,
    rows,
)
from tests.tabletop import layout

pytestmark = pytest.mark.usefixtures("quick_pins")

NINE_SEVEN = "9S KH / 3D 4C"
TURNED = "choose choice=natural; reveal hand=player; reveal hand=banker; confirm"
# What people do next, the hands that come of it, and what the bets are paid. A card reader
# cannot show that a restart lost nothing, so those tables have one more hold to resume.
PLAY = {
    "backup": ("draw 9S 3D KH 4C; result", NINE_SEVEN, [400]),
    "banque": (
        "resume; draw 7C 5H KD KS; choose choice=natural; reveal hand=right;"
        "choose choice=natural; reveal hand=left; reveal hand=banker; confirm",
        "4S 5H / 8D KD / 7C KS",
        [400],
    ),
    "checkpoint": ("resume; confirm", "4D 5S / 9H KC", [200]),
    "chemin-de-fer": (f"resume; draw 5H KC; {TURNED}", "4S 5H / 8D KC", [400]),
    "chemin-de-fer-rebuilt": (
        f"dispose_card remedy=burn; confirm; resume; draw 9S 3D KH 4C; {TURNED}",
        f"7S KH / 2D KC 5H; {NINE_SEVEN}",
        [2000],
    ),
    "chemin-de-fer-tie": (f"resume; draw 9S 3D KH 4C; {TURNED}", NINE_SEVEN, [600]),
    "eye-by-hand": ("key 4C; confirm", NINE_SEVEN, [400]),
    "eye-camera": ("resume; confirm", NINE_SEVEN, [400]),
    "eye-discarded": ("bet player; draw 9S 3D KH 4C; result", NINE_SEVEN, [400]),
    "eye-gap": ("resume; resume; key 3D; confirm", NINE_SEVEN, [400]),
    "eye-kept": ("kept 4D; draw 3D 5H 4C; result", "4D 5H / 3D 4C", [400]),
    "eye-mid-coup": ("draw KH 4C; result", NINE_SEVEN, [400]),
    # The shoe opens a coup with the 4D that a correction has played, and that coup is let go by.
    "eye-overdraw-played": (
        "kept 4D; unfollowed 3D 5H 4C; result; bet player; draw 9S 3D KH 4C; result",
        NINE_SEVEN,
        [400],
    ),
    "eye-overruled": ("draw KH 4C; result; key KH 4C; confirm", "9S KH / 3C 4C", [400]),
    "eye-void": ("result; draw 9S 3D KH 4C; result", NINE_SEVEN, [400]),
    "eye-waived": ("draw 4C; result; resume; key 3D; confirm", NINE_SEVEN, [400]),
    "eye-withheld": ("draw 4C; result", NINE_SEVEN, [400]),
    "manual": ("key KH 4C; confirm", NINE_SEVEN, [400]),
    "outbox": ("burn AC 6H; bet player; draw 9S 3D KH 4C; result", NINE_SEVEN, [400]),
    "punto-banco": ("draw 5H KC; result", "4S 5H / 8D KC", [0]),
    "reader-card-twice": ("resume; draw 9S 3D KH 4C", NINE_SEVEN, [400]),
    "reader-extra-card": (
        "dispose_card remedy=keep; dispose_card remedy=burn; confirm; bet banker;"
        "draw 8H 2C QS; confirm",
        f"{NINE_SEVEN}; 5D 2C / 8H QS",
        [400, 390],
    ),
    "reader-face-up-void": ("draw 9S 3D KH 4C; confirm", NINE_SEVEN, []),
    "reader-free-hand": ("draw 3D 5H 4C; confirm", "4D 5H / 3D 4C", []),
    "reader-impossible": ("resume; draw KS 5C; confirm", "9S KS / 2D 5C", [400]),
    "reader-kept": ("bet player; draw 3D 5H 4C; confirm", "4D 5H / 3D 4C", [400]),
    # The 9S was called as face up before a correction's hold took the place of that one.
    "reader-overwritten": ("void; draw 9S 3D KH 4C; confirm", NINE_SEVEN, [200]),
    "reader-reassigned": ("void; bet player; draw 9S 3D KH 4C; confirm", NINE_SEVEN, [200, 400]),
    "reader-rulings": (
        "dispose_card remedy=free-hand; resume; draw 3D KH 4C; confirm",
        NINE_SEVEN,
        [200],
    ),
    "reader-unreadable": ("rescan; resume; draw KH 4C; confirm", NINE_SEVEN, [400]),
    "results": ("enter_result winner=tie", " / ", []),
}
# The faces that the room had not seen when the table stopped.
CONCEALED = {
    "chemin-de-fer": "4S",
    "eye-gap": "6H KH 4C",
    "reader-extra-card": "5D 6D",
}


def upgrade(path):
    with closing(Journal(path, "t1")) as opened:
        return opened.recover()


def tool(*arguments):
    ran = croupier(*arguments)
    assert (ran.code, ran.err) == (0, ""), ran
    return ran.out


def as_released(state):
    """Without `turn`, which only has to be given back."""
    offers = [{k: v for k, v in offer.items() if k != "turn"} for offer in state["offers"]]
    return state | {"offers": sorted(offers, key=str)}


def test_between_them_they_hold_every_kind_of_event(tmp_path):
    entries = (rows(copy_of(name, tmp_path), "SELECT events FROM entries") for name in NAMES)
    kinds = {event["$"] for each in entries for (text,) in each for event in json.loads(text)}
    assert len(kinds) == 67


@pytest.mark.parametrize("name", NAMES)
def test_it_verifies_and_exports_alike_before_and_after_its_upgrade(name, tmp_path):
    path, then = copy_of(name, tmp_path), recorded(name)
    for _ in ("before", "after"):
        verdict = tool("journal", "verify", path, "--anchor", then["anchor"])
        # Until a shoe has ended it prints none, and the one recorded is of the last entry.
        assert (then["anchor"] in verdict) == (then["state"]["shoe"] > 1)
        for sheet, lines in then["sheets"].items():
            assert tool("journal", "export", path, "--sheet", sheet).splitlines() == lines
        upgrade(path)


@pytest.mark.parametrize("name", NAMES)
def test_the_room_sees_the_table_as_it_was(name, tmp_path):
    then = as_released(recorded(name)["state"])
    if name == "results":  # it never knew how many cards were left
        then["cards"]["left"] = None
    if name == "reader-rulings":  # a face-up card now counts as seen from the call
        then["offers"].remove({"type": "resume", "coup": 7})
        then["free_hand"] = True
    if name == "chemin-de-fer-tie":  # it was never announced
        then["prompt"]["text"] = "Égalité. The stakes stay up. Card to Ponte"
    if name == "eye-overruled":  # a sighting that was overruled is dismissed
        then["readings"]["player"][0] |= {"verdict": "unsure", "camera": None}
    now = as_released(json.loads(body(state_view(upgrade(copy_of(name, tmp_path))))))
    assert less_additions(now, then) == then


@pytest.mark.parametrize("name", NAMES)
def test_play_goes_on_to_the_right_result(name, tmp_path):
    script, hands, returned = PLAY[name]
    copy_of(name, tmp_path)
    table = UpgradedTable(name, tmp_path)
    table.follows(script)
    table.crash()

    assert "; ".join(layout(each) for each in table.results if each["status"] == "final") == hands
    assert [bet["returned"] for m in table.settlements("cashier") for bet in m["bets"]] == returned
    assert table.hold is None
    assert "is sound" in journal("verify", table, "--anchor", table.recorded["anchor"])
    assert re.search(r"Unaccounted +0\n", journal("show", table, "--shoe", table.state["shoe"]))


def test_a_correction_can_take_a_card_that_was_kept_in_format_1(tmp_path):
    copy_of("reader-kept", tmp_path)
    table = UpgradedTable("reader-kept", tmp_path)
    hands = {"player": ["2S", "3H", "4D"], "banker": ["KD", "7C"]}
    assert table.command("correct", coup=2, revision=1, hands=hands, **table.signature())["ok"]
    table.follows("draw 9S 3D KH 4C; confirm")
    table.crash()
    assert [layout(result) for result in table.results] == ["2S 3H 4D / KD 7C", NINE_SEVEN]


def test_a_card_is_still_known_whose_hold_another_had_overwritten(tmp_path):
    copy_of("reader-overwritten", tmp_path)
    table = UpgradedTable("reader-overwritten", tmp_path)
    table.follows("void")
    table.crash()
    assert table.state["free_hand"]
    assert "open_betting" not in table.offers


def test_a_timeline_runs_across_the_upgrade(tmp_path):
    copy_of("eye-gap", tmp_path)
    table = UpgradedTable("eye-gap", tmp_path)
    table.follows(PLAY["eye-gap"][0])
    table.crash()
    told = [
        "bets 200",
        "Player 1: 9S",
        "sequence-gap",
        "rules resume",
        "Player 2: KH",
        "returns 400",
    ]
    assert re.search(".*".join(told), journal("show", table, "--coup", 2), re.DOTALL)


@pytest.mark.parametrize("name", CONCEALED)
def test_no_tool_shows_a_concealed_face_or_changes_the_file(name, tmp_path):
    path, state = copy_of(name, tmp_path), recorded(name)["state"]
    for copy in ("before.db", "after.db"):
        stored = path.read_bytes()
        shown = tool("journal", "show", path) + tool("sim", "replay", path)
        shown += tool("journal", "show", path, "--shoe", state["shoe"])
        for command in ("show", "export"):
            shown += tool("journal", command, path, "--coup", state["coup"])
        shown += tool("journal", "backup", path, tmp_path / copy)
        assert "**" in shown
        assert not set(CONCEALED[name].split()) & set(re.findall(r"\w+", shown))
        assert path.read_bytes() == stored
        upgrade(path)
