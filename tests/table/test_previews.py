"""What the table tells a console before a ruling: which coups can change, and what would follow."""

import tempfile

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from croupier_core.cards import DECK
from tests.table.coups import PLAYER_NATURAL
from tests.tabletop import Tabletop, layout, refusal

pytestmark = pytest.mark.usefixtures("quick_pins")
DEALS = ["face-up", "squeeze"]


def hands_of(text):
    cards = [[None if card == "?" else card for card in hand.split()] for hand in text.split("/")]
    return dict(zip(("player", "banker"), cards, strict=True))


def tries(table, hands, client="console", **coup):
    return table.command("preview", client, hands=hands_of(hands), **coup or {"coup": 1})


def objection(reply):
    error = reply["objection"]
    return error and f"{error['code']}/{error['args'].get('case')}"


def test_a_correction_is_foretold_and_nothing_is_written(reader):
    table = reader(confirm="auto")
    table.draws(PLAYER_NATURAL)
    length, heard = table.journal.length, len(table.heard)

    short = tries(table, "2S KH / 3D 4C", coup=1, revision=1)
    whole = tries(table, "2S KH 4H / 3D 4C", coup=1, revision=1)

    assert (objection(short), short["preview"]["draws"]) == ("invalid/no-coup", "player")
    assert [hand["total"] for hand in short["preview"]["hands"].values()] == [2, 7]
    assert (short["preview"]["winner"], whole["preview"]["winner"]) == (None, "banker")
    assert objection(whole) is None
    assert table.journal.length == length
    assert {topic for topic, _ in table.heard[heard:]} <= {"client/console", "heartbeat"}
    hands = hands_of("2S KH 4H / 3D 4C")
    assert table.command("correct", coup=1, revision=1, hands=hands, **table.signature())["ok"]
    assert table.results[-1]["hands"] == whole["preview"]["hands"]
    assert objection(tries(table, "9S KH / 3D 4C", coup=1, revision=1)) == "stale/revision"


def test_a_resume_is_foretold_with_the_cards_to_send_in_the_order_of_the_deal(reader):
    table = reader()
    table.draws("9S")
    table.does("call_supervisor")
    assert objection(tries(table, "9S /")) == "invalid/same-cards"
    assert objection(tries(table, "9S KH /")) == "invalid/order"
    assert tries(table, "2S KH / 3D 4C")["preview"]["draws"] == "player"

    shown = tries(table, "9S KH / 3D 4C")["preview"]

    assert [each["card"] for each in shown["cards"]] == ["3D", "KH", "4C"]
    assert (shown["winner"], shown["outcomes"]) == ("player", {"player": "win"})
    table.rules("resume", cards=shown["cards"])
    assert table.state["hands"] == shown["hands"]


def test_a_card_that_the_coup_would_not_need_is_named(reader):
    table = reader()
    table.draws("2S 3D KH 4C")
    table.shoe.draw("5H", "player", 0)
    table.shoe.draw("6H", "player", 0)
    assert table.hold == "extra-card"
    shown = tries(table, "9S KH 5H / 3D 4C")["preview"]
    assert (layout(shown), shown["surplus"]) == ("9S KH / 3D 4C", ["5H"])


def test_only_a_dealer_may_ask_and_only_about_a_coups_own_hands(reader):
    table = reader()
    table.draws("9S")
    assert objection(tries(table, "2S /")) == "not-now/not-held"
    assert refusal(tries(table, "2S /", "seat-1")) == "forbidden"
    assert refusal(tries(table, "2S /", "a-display")) == "forbidden"
    assert refusal(tries(table, "2S 2S 2S 2S /")) == "invalid"
    assert refusal(table.command("preview", coup=1, hands={"left": []})) == "invalid"


def test_recall_lists_just_the_coups_that_can_change(tabletop):
    table = tabletop("results")
    for _ in range(12):
        table.does("enter_result", winner="tie")
    table.does("new_shoe", join=False)
    table.does("enter_result", winner="banker")

    listed = [each["result"]["coup"] for each in table.command("recall", "a-display")["coups"]]

    voids = (
        table.command("void", coup=n, revision=1, **table.signature()) for n in range(13, 0, -1)
    )
    assert listed == [13 - at for at, reply in enumerate(voids) if reply["ok"]]
    assert len(listed) == 11


def test_a_void_is_offered_with_a_discard_only_if_that_makes_a_difference(reader):
    called = reader()
    called.draws("9S")
    called.does("call_supervisor")
    assert not called.state["hold"]["discardable"]
    called.draws("3D")
    assert called.state["hold"]["discardable"]

    stalled = reader(betting="terminals")
    stalled.does("new_shoe", join=True)
    stalled.does("open_betting")
    stalled.bets("player", 100)
    stalled.checks_timing = True
    stalled.draws("9S 3D KH")
    assert (stalled.hold, stalled.state["hold"]["discardable"]) == ("link-stalled", False)
    assert stalled.state["cards"]["waiting"] > 0


THREE = st.lists(st.sampled_from(DECK), min_size=1, max_size=3)


@pytest.mark.slow
@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(player=THREE, banker=THREE, finished=st.booleans(), deal=st.sampled_from(DEALS))
def test_the_ruling_is_refused_just_as_foretold(player, banker, finished, deal):
    hands = {"player": ["9S", *player[1:]], "banker": banker}
    with tempfile.TemporaryDirectory() as folder:
        table = Tabletop(folder, "bee-tek", burn="none", deal=deal)
        table.draws(PLAYER_NATURAL)
        turns_up(table)
        table.does("confirm")
        table.draws("2S 3D")
        table.does("call_supervisor")
        coup = {"coup": 1, "revision": 1} if finished else {"coup": 2}
        foretold = table.command("preview", hands=hands, **coup)
        cards = [
            {"hand": hand, "index": index, "card": hands[hand][index]}
            for index in range(3)
            for hand in hands
            if index < len(hands[hand])
        ]
        ruling = {"kind": "correct", "hands": hands} if finished else {"kind": "resume"}
        reply = table.command(**ruling, cards=cards, **coup, **table.signature())
        table.crash()
    assert foretold["objection"] == reply.get("error")


# No answer may depend on a concealed card. Each scene follows a finished coup, and hides four.


def face_down(table, hidden):
    table.draws(" ".join(hidden))
    table.does("call_supervisor")


def waiting(table, hidden):
    table.does("call_supervisor")
    table.draws(" ".join(hidden))


def kept(table, hidden):
    table.draws("9D 3H KC 4S")
    turns_up(table)
    table.draws(hidden[0])
    table.rules("dispose_card", remedy="keep")
    table.does("confirm")
    table.does("call_supervisor")


def kept_after_a_void(table, hidden):
    """Nobody has said whether the room saw it."""
    table.draws("9D 3H KC 4S")
    turns_up(table)
    table.draws(hidden[0])
    table.rules("void")
    table.does("call_supervisor")


def turns_up(table):
    while "reveal" in table.offers:
        table.does("reveal")


def answers(scene, deal, hidden, guesses):
    with tempfile.TemporaryDirectory() as folder:
        table = Tabletop(folder, "bee-tek", burn="none", deal=deal, surplus_card="keep")
        table.draws(PLAYER_NATURAL)
        turns_up(table)
        table.does("confirm")
        scene(table, hidden)
        replies, last = [], table.state["last_result"]
        for a, b, c, d in guesses:
            for hands in (f"{a} /", f"{a} {c} / {b} {d}", f"? {c} / {b} ?", f"? / {b}"):
                replies.append(tries(table, hands, coup=table.state["coup"]))
            for hands in (f"2S KH {a} / 3D 4C", f"2D KC {a} / 3H KS {b}", f"KH {a} / 3D 4C"):
                replies.append(tries(table, hands, coup=last["coup"], revision=last["revision"]))
        table.crash()
    return [(reply["preview"], reply["objection"]) for reply in replies]


FOUR = st.lists(st.sampled_from(DECK), min_size=4, max_size=4)
SCENES = [
    (face_down, "squeeze"),
    (waiting, "squeeze"),
    (waiting, "face-up"),
    (kept, "squeeze"),
    (kept, "face-up"),
    (kept_after_a_void, "face-up"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("scene", "deal"), SCENES)
@settings(max_examples=10, deadline=None, suppress_health_check=list(HealthCheck))
@given(one=FOUR, other=FOUR)
@example(one=DECK[:4], other=DECK[20:24])
def test_concealed_cards_make_no_difference_even_to_a_right_guess(scene, deal, one, other):
    guesses = [one, other]
    assert answers(scene, deal, one, guesses) == answers(scene, deal, other, guesses)
