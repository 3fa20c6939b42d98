"""One finding needs one ruling, and one ruling answers one finding."""

import pytest

from croupier_drivers.frames import NOISE_RUN_BYTES
from tests.table.coups import BANKER_NATURAL, PLAYER_NATURAL, with_a_bet
from tests.table.rulings import card, layouts, nets, valid_layouts
from tests.tabletop import layout


def test_each_impossible_card_needs_its_own_ruling(reader):
    table = reader(decks=1, confirm="auto")
    table.draws(PLAYER_NATURAL)
    for face in PLAYER_NATURAL.split():
        table.draws(face)
        assert (table.hold, len(table.results)) == ("impossible-card", 1)
        table.rules("resume")
    assert len(table.results) == 2


def test_impossible_cards_that_are_turned_together_are_ruled_on_one_by_one(reader):
    table = reader(decks=1, deal="squeeze")
    table.draws("9S 9S 9S 4C")
    table.does("reveal", hand="banker")
    table.does("reveal", hand="player")
    table.rules("resume")
    assert table.hold == "impossible-card"
    table.rules("resume")
    assert table.hold is None


@pytest.fixture
def withheld(tabletop):
    table = with_a_bet(tabletop(faces_at_draw=False, betting="terminals"))
    table.draws("9S 8D KH QC")
    table.rules("deal_by_hand")
    return table


@pytest.mark.parametrize("faces", ["before keying", "before confirming"])
def test_a_slip_at_the_keypad_is_caught_by_the_shoes_withheld_face(withheld, faces):
    if faces == "before keying":
        withheld.presses_result()
        withheld.keys_in("8S")
    else:
        withheld.keys_in("8S KH 8D QC")
        withheld.presses_result()
    assert (withheld.hold, withheld.results) == ("entry-contradicted", [])

    withheld.rules("resume", cards=[card("player", 0, "9S")])
    withheld.keys_in("KH 8D QC" if faces == "before keying" else "")
    withheld.does("confirm")

    assert (layouts(withheld), nets(withheld)) == (["9S KH / 8D QC"], [1000])


@pytest.mark.parametrize(
    ("ruling", "cards", "stands", "net"),
    [
        ("resume", [card("player", 0, "9S")], ["9S KH / 8D QC"], 1000),
        ("resume", [], ["8S KH / 8D QC"], 0),
        ("void", None, [], 0),
    ],
)
def test_a_face_that_comes_after_the_confirmation_holds_that_coup(
    withheld, ruling, cards, stands, net
):
    withheld.keys_in("8S KH 8D QC")
    withheld.does("confirm")

    withheld.presses_result()

    hold = withheld.state["hold"]
    assert (hold["code"], hold["coup"], hold["revision"]) == ("entry-contradicted", 1, 1)
    read = [(each["shoe"], each["person"]) for hand in hold["readings"].values() for each in hand]
    assert read == [("9S", "8S"), ("KH", "KH"), ("8D", "8D"), ("QC", "QC")]
    withheld.rules(ruling, **({} if cards is None else {"cards": cards}))
    assert (withheld.hold, valid_layouts(withheld), nets(withheld)[-1]) == (None, stands, net)


def test_a_reader_that_still_works_checks_cards_that_are_keyed_in(reader):
    table = reader()
    table.rules("deal_by_hand")
    table.draws("9S")
    table.keys_in("8S")
    assert (table.hold, table.state["cards"]["drawn"]) == ("entry-contradicted", 1)


@pytest.mark.parametrize("restart", [False, True])
def test_a_coup_lost_to_a_garbled_link_is_not_settled_on_the_next(tabletop, restart):
    table = tabletop(faces_at_draw=False, betting="terminals")
    table.deals(BANKER_NATURAL)
    with_a_bet(table)
    table.line(b"\xff" * NOISE_RUN_BYTES)
    table.device("shoe", "garbled")
    table.plugged_in = False
    table.draws(BANKER_NATURAL)
    table.abandons_coup()
    for _ in range(5):  # four faces and the result: nine messages, so the digits follow on
        table.shoe.cut_card()
    table.plugged_in = True
    table.power_cycle() if restart else table.plug()

    table.deals(PLAYER_NATURAL)

    assert (table.hold, nets(table)) == ("shoe-unheard", [])
    table.rules("void")
    assert nets(table) == [0]


@pytest.mark.parametrize("shoe", ["reader", "angel-eye", "withheld"])
@pytest.mark.parametrize("strays", ["7D 6C", "8H 6C"])
def test_stray_cards_do_not_publish_a_squeezed_hand(tabletop, reader, shoe, strays):
    house = {"deal": "squeeze", "camera": True}
    faces = shoe == "angel-eye"
    table = reader(**house) if shoe == "reader" else tabletop(faces_at_draw=faces, **house)
    table.draws("8H 2C QS 5D")

    table.camera_sees(player=strays)
    table.presses_result()

    assert not any(f"'{face}'" in str(table.heard) for face in {"8H", "QS"} - {*strays.split()})
    table.camera_sees()
    table.camera_sees(player="8H QS")
    assert table.hands == "8H QS / ? ?"


@pytest.mark.parametrize(
    ("dealt", "seen", "follows", "more", "final"),
    [
        ("2S 7D 3H KC 4D", {"player": "5S 3H 4D", "banker": "7D KC"},
         {"draws": None, "surplus": ["4D"], "remedy": "free-hand"}, "", "5S 3H / 7D KC"),
        ("2S 4D 3H KC 8C", {"player": "3S 3H 8C", "banker": "4D KC"},
         {"draws": None, "surplus": [], "remedy": None}, "", "3S 3H / 4D KC 8C"),
        (PLAYER_NATURAL, {"player": "2S KH", "banker": "3D 4C"},
         {"draws": "player", "surplus": [], "remedy": None}, "6H", "2S KH 6H / 3D 4C"),
    ],
)  # fmt: skip
def test_taking_the_cameras_reading_is_one_ruling_that_shows_what_follows(
    reader, dealt, seen, follows, more, final
):
    table = reader(camera=True)
    table.draws(dealt)
    table.camera_sees(**seen)
    ruling = table.state["hold"]["camera_ruling"]
    assert ruling.items() >= follows.items()

    table.rules("resume", cards=ruling["cards"])

    assert (table.hold, table.hands) == (None, layout(ruling))
    table.draws(more)
    table.does("confirm")
    assert layouts(table) == [final]
    assert table.state["free_hand"] == (follows["remedy"] == "free-hand")


def test_a_ruling_on_one_sighting_does_not_blind_the_camera(reader):
    table = reader(camera=True)
    table.draws("2S 7D 3H KC")
    table.camera_sees(player="4S 3H", banker="7D KC")
    table.rules("resume")
    table.draws("4D")
    table.camera_sees(player="4S 3H 9D", banker="7D KC")
    assert table.state["hold"]["camera_ruling"]["cards"] == [card("player", 2, "9D")]


def test_an_overdraw_that_the_camera_saw_is_not_bet_on(tabletop):
    table = tabletop(camera=True, betting="terminals")
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("5H")
    table.camera_sees(player="9S KH 5H", banker="3D 4C")
    table.shoe.keep_overdraw()
    table.presses_result()
    assert (table.winners, table.state["free_hand"]) == (["player"], True)


@pytest.mark.parametrize("ruling", ["resume", "void"])
def test_nor_is_one_that_it_saw_during_a_hold(tabletop, ruling):
    table = tabletop(camera=True, betting="terminals")
    table.draws(PLAYER_NATURAL)
    table.does("call_supervisor")
    table.shoe.overdraw("5H")
    table.camera_sees(player="9S KH 5H", banker="3D 4C")
    table.shoe.keep_overdraw()
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.rules(ruling)
    table.presses_result()
    assert (table.state["coup"], table.state["free_hand"]) == (None, True)


def test_a_ruling_over_a_concealed_reading_is_checked_when_the_card_is_turned(reader):
    table = reader(deal="squeeze")
    table.draws(PLAYER_NATURAL)
    table.does("call_supervisor", cause="dropped-card")
    table.rules("resume", cards=[card("player", 0, "6S")])
    assert table.hold is None
    table.does("reveal", hand="player")
    assert table.hold == "ruling-contradicted"


@pytest.mark.parametrize("faces_at_draw", [True, False])
@pytest.mark.parametrize("when", ["beside face-down hands", "after the result"])
def test_nor_one_that_it_saw_at_any_other_time(tabletop, faces_at_draw, when):
    table = tabletop(camera=True, betting="terminals", deal="squeeze", faces_at_draw=faces_at_draw)
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("9D")
    if when == "beside face-down hands":
        table.camera_sees(player="9D")
        table.camera_sees()
    table.shoe.keep_overdraw()
    table.camera_sees(player="9S KH")
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.presses_result()
    if when == "after the result":
        assert not table.state["free_hand"]
        table.camera_sees(player="9S KH 9D", banker="3D 4C")
    assert (table.winners, table.state["free_hand"]) == (["player"], True)


def test_a_stray_key_does_not_publish_a_squeezed_card(tabletop):
    table = tabletop(deal="squeeze")
    table.burns("AS 5C")
    table.rules("deal_by_hand")
    table.draws(PLAYER_NATURAL)
    table.keys_in("2C ? ? ?")
    assert "'9S'" not in str(table.heard)
    table.does("reveal")
    table.does("reveal")
    assert table.hold == "entry-contradicted"


def test_a_ruling_on_a_misplaced_card_does_not_dismiss_a_misread_one(reader):
    table = reader(camera=True)
    table.draws(PLAYER_NATURAL)
    table.camera_sees(player="6S KH 4C", banker="3D")
    assert table.hold == "misplaced-card"
    table.camera_sees(player="6S KH", banker="3D 4C")
    table.rules("resume")
    assert (table.hold, table.state["readings"]["player"][0]["camera"]) == ("mismatch", "6S")


def test_the_camera_holds_a_misread_although_the_dealer_has_drawn_on(reader):
    table = reader(camera=True, confirm="auto")
    table.draws(f"{PLAYER_NATURAL} KD")
    table.camera_sees(player="2S KH KD", banker="3D 4C")
    assert table.hold == "mismatch"
    table.rules("resume", cards=[card("player", 0, "2S")])
    assert (table.hold, table.hands) == (None, "2S KH KD / 3D 4C")


def test_a_cut_card_under_a_hold_came_during_that_coup_although_it_is_voided(tabletop):
    table = tabletop(last_hand="finish")
    table.draws("9S 3D")
    table.does("call_supervisor", cause="dispute")
    table.shoe.cut_card()
    table.rules("void")
    assert table.state["phase"] == "shoe-ended"
