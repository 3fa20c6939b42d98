"""Two shoes that differ only in concealed cards give the same output until those are exposed.

Web pages are sent the very messages that are compared here.
"""

import logging
import tempfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from croupier_core.cards import DECK
from tests.tabletop import Tabletop

pytestmark = pytest.mark.usefixtures("quick_pins")

CARDS = st.lists(st.sampled_from(DECK), min_size=9, max_size=9)
TABLES = {
    "reader": {"protocol": "bee-tek", "deal": "squeeze"},
    "faces at draw": {"deal": "squeeze"},
    "faces withheld": {"deal": "squeeze", "faces_at_draw": False},
    "chemin de fer": {"protocol": "bee-tek", "game": "chemin-de-fer"},
    "banque": {"protocol": "bee-tek", "game": "banque"},
}
MOMENTS = st.lists(
    st.sampled_from(
        ["restart", "overdraw", "hold", "void", "wait", "snapshot", "confirm", "result"]
    ),
    max_size=4,
)


def outputs(options, hidden, moments, caplog):
    caplog.clear()
    with tempfile.TemporaryDirectory() as folder:
        # With one deck, most of these shoes hold an impossible card.
        table = Tabletop(folder, camera=True, decks=1, betting="terminals", **options)
        table.burns(f"2H {hidden[0]} {hidden[1]}")
        table.command("open_betting")
        table.bets("player", 100)
        table.draws(" ".join(hidden[2:][: 2 * len(table.state["hands"])]))
        for moment in moments:
            happen(table, moment, hidden[8])
        table.crash()
    heard = [(topic, timeless(message)) for topic, message in table.heard]
    return heard, caplog.messages


def happen(table, moment, spare):
    coup = table.state["coup"]
    match moment:
        case "restart":
            table.power_cycle()
        case "overdraw":
            table.shoe.overdraw(spare)
        case "hold":
            table.command("call_supervisor", coup=coup)
        case "void":
            table.command("void", coup=coup, **table.signature())
        case "wait":
            table.wait(3)
        case "snapshot":
            table.command("snapshot", "seat-1")
            table.command("catch_up", "seat-1", since=0)
        case "confirm":
            table.command("confirm", coup=coup)
        case "result":
            table.presses_result()


def timeless(value):
    if isinstance(value, list):
        return [timeless(item) for item in value]
    if isinstance(value, dict):
        return {k: timeless(v) for k, v in value.items() if k not in ("journal", "instance")}
    return value


@pytest.mark.parametrize("kind", TABLES)
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(one=CARDS, other=CARDS, moments=MOMENTS)
def test_concealed_cards_make_no_difference(caplog, kind, one, other, moments):
    caplog.set_level(logging.DEBUG)
    assert outputs(TABLES[kind], one, moments, caplog) == outputs(
        TABLES[kind], other, moments, caplog
    )


def test_exposed_cards_do(caplog):
    assert outputs({}, DECK[:9], [], caplog) != outputs({}, DECK[1:10], [], caplog)


def test_a_ruled_card_does_not_tell_whether_it_matches_a_face_down_one(tabletop):
    def by_hand(first):
        table = tabletop(deal="squeeze")
        table.draws(f"{first} 3D KH 4C")
        table.does("call_supervisor")
        table.rules("resume", cards=[{"hand": "player", "index": 0, "card": "9S"}])
        assert table.hands == "? ? / ? ?"
        return table.state["by_hand"]

    assert by_hand("9S") == by_hand("2S")


def test_a_card_in_the_wrong_zone_does_not_expose_its_copy(reader):
    table = reader(deal="squeeze", camera=True)
    table.draws("3S 7H 2C 3H")
    table.does("reveal", hand="player")
    table.does("reveal", hand="banker")
    table.draws("TD")
    table.does("reveal", hand="player")
    table.draws("2C")
    table.camera_sees(player="3S TD", banker="7H 3H 2C")
    assert [reading["shoe"] for reading in table.state["readings"]["banker"]] == ["7H", "3H", None]
