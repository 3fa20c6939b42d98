"""Two tables that differ only in concealed cards must look the same through every tool."""

import hashlib
from dataclasses import dataclass

import pytest

from croupier.audit.wording import tell
from croupier.journal.records import Step
from croupier.table.inbox import Signal
from croupier_core.cards import Card
from croupier_core.events import Event
from croupier_core.state import Table
from tests.audit.helpers import PLAYER_WINS, journal


def everything_shown(table):
    last = table.state["coup"] or table.results[-1]["coup"]
    views = [journal("show", table)]
    views += [journal("show", table, "--shoe", n + 1) for n in range(table.state["shoe"])]
    views += [journal(c, table, "--coup", n + 1) for n in range(last) for c in ("show", "export")]
    views += [journal("export", table, "--sheet", s) for s in ("results", "bets", "rulings")]
    return "\n".join(views).replace(table.journal.id, "")


def burn(make, secret):
    table = make()
    table.burns(f"AC {secret}")
    table.deals(PLAYER_WINS)
    return table


def squeeze(make, secret):
    table = make(deal="squeeze")
    table.deals(f"9S {secret} KH 4C")
    table.does("reveal", hand="player")
    return table


def void_with_cards_face_down(make, secret):
    table = make("bee-tek", deal="squeeze", burn="none")
    table.draws(f"{secret} 3D")
    table.rules("void")
    return table


def kept_card(make, secret):
    table = make("bee-tek", burn="none")
    table.draws(f"{PLAYER_WINS} {secret}")
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    return table


def discarded_card(make, secret):
    table = make("bee-tek", burn="none")
    table.draws(f"{PLAYER_WINS} {secret}")
    table.rules("dispose_card", remedy="burn")
    table.does("confirm")
    return table


def next_shoe_waits_behind_the_last_coup(make, secret):
    table = make(confirm="dealer")
    table.burns("AC 6H")
    table.deals(PLAYER_WINS)
    table.burns(f"AD {secret}")
    table.does("confirm")
    assert table.state["shoe"] == 2
    return table


def next_shoe_waits_at_a_card_reader(make, secret):
    table = make("bee-tek", burn=1, last_hand="finish")
    table.draws("6H 9S 3D")
    table.does("cut_card")
    table.draws(f"KH 4C {secret} 2C 2D 2H")
    table.does("confirm")
    assert table.state["shoe"] == 2
    return table


def one_frame_ends_a_shoe_and_begins_the_next(make, secret):
    table = make("bee-tek", burn=1, last_hand="finish")
    table.draws("6H 9S 3D KH 4C")
    table.does("cut_card")
    table.does("confirm")
    table.draws(secret)
    assert table.state["shoe"] == 2
    return table


def noise_before_the_next_shoe(make, secret):
    table = make()
    table.deals(PLAYER_WINS)
    table.loop.step([Signal("shoe-noise", None, secret.encode())])
    table.hands_over("Mei")
    table.burns("AC 6H")
    return table


def next_shoe_is_read_while_cards_are_keyed_in(make, secret):
    table = make("bee-tek", burn="none")
    table.draws(PLAYER_WINS)
    table.does("confirm")
    table.rules("deal_by_hand", enabled=True)
    table.draws(secret)
    table.does("call_supervisor", cause="dispute")
    table.rules("void", discard_waiting=True)
    table.does("new_shoe")
    table.draws("2S")
    return table


def dealt_from_after_its_end(make, secret):
    table = make(last_hand="finish")
    table.burns(f"AC {secret}")
    table.does("cut_card")
    table.deals(PLAYER_WINS)
    assert table.state["phase"] == "shoe-ended"
    table.draws("2S")
    return table


def joined_again_in_play(make, secret):
    table = make("bee-tek", burn=1)
    table.draws(f"{secret} {PLAYER_WINS}")
    table.does("confirm")
    for _ in range(2):
        table.does("new_shoe", join=True)
        table.draws(PLAYER_WINS)
        table.does("confirm")
    assert table.state["shoe"] == 3
    return table


SCENES = [
    burn,
    squeeze,
    void_with_cards_face_down,
    kept_card,
    discarded_card,
    next_shoe_waits_behind_the_last_coup,
    next_shoe_waits_at_a_card_reader,
    one_frame_ends_a_shoe_and_begins_the_next,
    noise_before_the_next_shoe,
    next_shoe_is_read_while_cards_are_keyed_in,
    dealt_from_after_its_end,
    joined_again_in_play,
]


@pytest.mark.parametrize("scene", SCENES)
def test_no_tool_tells_one_concealed_card_from_another(tabletop, scene):
    one, other = scene(tabletop, "5D"), scene(tabletop, "TH")
    assert everything_shown(one) == everything_shown(other)
    journal("verify", one)


@pytest.mark.parametrize(
    "scene", [burn, void_with_cards_face_down, kept_card, discarded_card, joined_again_in_play]
)
def test_the_card_is_shown_once_its_shoe_has_ended(tabletop, scene):
    table = scene(tabletop, "5D")
    assert "5D" not in everything_shown(table)
    table.does("new_shoe")
    assert "5D" in journal("show", table, "--coup", 1)
    assert "5D" in journal("show", table, "--shoe", 1)


def test_a_shoe_is_unsealed_by_its_last_hand(tabletop):
    table = tabletop(last_hand="finish")
    table.burns("AC 5D")
    table.does("cut_card")
    table.deals(PLAYER_WINS)
    text = journal("show", table, "--coup", 1)
    assert "Burned: 5D" in text
    assert "**" not in text


def test_a_kind_of_event_that_is_new_to_the_tools_is_named_but_masked():
    @dataclass(frozen=True)
    class CardPeeked(Event):
        card: Card

    step = Step(CardPeeked(Card("5D")), Table(), Table())
    assert tell(step, sealed=True).text == "Card peeked"
    assert tell(step, sealed=False).text == "Card peeked: (card 5D)"


def test_a_picture_with_a_concealed_card_in_it_waits_for_the_end_of_the_shoe(filmed):
    table = filmed(deal="squeeze")
    table.draws(PLAYER_WINS)
    table.rules("void")
    table.stop_filming()
    page = journal("export", table, "--coup", 1)
    assert "Withheld" in page
    assert "<img" not in page
    assert hashlib.sha256(table.picture).hexdigest() in page
    table.does("new_shoe")
    assert "<img" in journal("export", table, "--coup", 1)
