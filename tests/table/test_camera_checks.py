import pytest

from tests.table.coups import PLAYER_DRAWS, PLAYER_NATURAL, TIE
from tests.tabletop import layout, refusal

NATURAL = {"player": "9S KH", "banker": "3D 4C"}


def verdicts(table):
    return [reading["verdict"] for hand in table.state["readings"].values() for reading in hand]


@pytest.mark.parametrize("faces_at_draw", [True, False])
def test_a_coup_is_final_once_the_camera_agrees(tabletop, faces_at_draw):
    table = tabletop(camera=True, faces_at_draw=faces_at_draw)
    table.deals(PLAYER_NATURAL)
    table.camera_sees(player="9S KH", banker="3D")
    assert verdicts(table) == ["match", "match", "match", "unsure"]
    assert refusal(table.command("confirm", coup=1)) == "not-now"
    assert table.results == []

    table.camera_sees(**NATURAL)

    assert table.results[0]["checked_by"] == ["shoe", "camera"]


@pytest.mark.parametrize("faces_at_draw", [True, False])
def test_a_mismatch_holds_the_coup_and_publishes_nothing(tabletop, faces_at_draw):
    table = tabletop(camera=True, faces_at_draw=faces_at_draw)
    table.draws(PLAYER_NATURAL)
    table.camera_sees(player="9C KH", banker="3D 4C")
    table.presses_result()
    table.wait(60)

    assert (table.hold, table.state["phase"], table.results) == ("mismatch", "held", [])
    assert table.state["readings"]["player"][0] == {
        "verdict": "mismatch", "shoe": "9S", "camera": "9C", "person": None
    }  # fmt: skip
    assert refusal(table.command("confirm", coup=1)) == "not-now"

    table.rules("void")

    assert table.winners == ["void"]
    assert table.board["results"] == []


@pytest.mark.parametrize("trouble", ["unsure", "down"])
def test_without_the_cameras_word_the_dealer_confirms_by_eye(tabletop, trouble):
    table = tabletop(camera=True)
    table.deals(PLAYER_NATURAL)
    if trouble == "down":
        table.device("camera", "down")
    else:
        table.wait(2)
    assert table.state["prompt"]["code"] == "confirm-by-eye"

    table.does("confirm")

    assert table.results[0]["checked_by"] == ["shoe", "person"]


def test_with_faces_withheld_the_camera_gives_the_prompts(tabletop):
    table = tabletop(camera=True, faces_at_draw=False)
    table.draws("KS 3D 2H KC")
    assert table.prompt == "Checking the cards"
    table.camera_sees(player="KS 2H", banker="3D KC")
    assert table.prompt == "Player draws"
    table.draws("8C")  # It sorts between the others, and Banker stands on 3 against it alone.
    table.camera_sees(player="KS 2H 8C", banker="3D KC")
    assert table.prompt.startswith("Banker stands")

    table.presses_result()

    assert layout(table.results[0]) == "KS 2H 8C / 3D KC"


def test_an_unsure_camera_gives_way_to_the_shoe(tabletop):
    table = tabletop(camera=True, faces_at_draw=False)
    table.draws("KS 3D 2H KC")
    table.camera_sees(player="KS", banker="3D KC")
    table.wait(2)
    assert table.prompt == "Follow the shoe"

    table.draws("8C")
    table.camera_sees(player="KS 2H 8C", banker="3D KC")
    table.wait(2)
    assert table.prompt == "Follow the shoe", "nothing shows which card came third"

    table.presses_result()
    assert table.results[0]["checked_by"] == ["shoe", "camera"]


def test_a_draw_against_the_cameras_prompt_is_judged_when_the_faces_come(tabletop):
    table = tabletop(camera=True, faces_at_draw=False)
    table.draws("2S 7D 3H KC")
    table.camera_sees(player="2S 7H", banker="7D KC")
    assert table.prompt.startswith("Natural 9")
    table.draws("4D")
    assert table.hold is None

    table.camera_sees(player="2S 7H 4D", banker="7D KC")
    table.presses_result()

    assert table.hold == "mismatch"


def test_a_match_stays_a_match_when_the_cards_are_swept(tabletop):
    table = tabletop(camera=True, confirm="dealer")
    table.deals(PLAYER_NATURAL)
    table.camera_sees(**NATURAL)
    table.camera_sees(banker="9S KH 3D")
    table.camera_sees()
    table.does("confirm")

    assert table.results[0]["checked_by"] == ["shoe", "camera", "person"]


@pytest.mark.parametrize("covered", [False, True])
def test_cards_left_from_the_last_coup_never_verify_this_one(tabletop, covered):
    table = tabletop(camera=True)
    table.deals(PLAYER_NATURAL)
    table.camera_sees(**NATURAL)
    if covered:
        table.camera_sees()
        table.camera_sees(**NATURAL)
    table.deals(PLAYER_NATURAL)
    table.wait(2)

    assert len(table.results) == 1
    assert (table.hold, table.state["prompt"]["code"]) == (None, "confirm-by-eye")


def test_the_next_coups_cards_raise_no_alarm_about_an_unconfirmed_one(tabletop):
    table = tabletop(camera=True)
    table.deals(PLAYER_NATURAL)
    table.deals(TIE)
    table.camera_sees(player="4S 4H", banker="8D QC")
    table.wait(2)
    table.does("confirm")

    assert [r["checked_by"] for r in table.results] == [["shoe", "person"], ["shoe", "camera"]]


def test_twins_need_two_sightings(tabletop):
    table = tabletop(camera=True)
    table.deals("4S 8D 4S QC")
    table.camera_sees(player="4S", banker="8D QC")
    assert table.results == []
    table.camera_sees(player="4S 4S", banker="8D QC")
    assert table.winners == ["tie"]


@pytest.mark.parametrize(
    ("later", "hold"),
    [
        ({"player": "9C KH", "banker": "3D 4C"}, "mismatch"),
        ({"player": "9S KH", "banker": "3D 4C 2S"}, "card-on-felt"),
    ],
)
def test_a_change_after_verification_holds(tabletop, later, hold):
    table = tabletop(camera=True, confirm="dealer")
    table.deals(PLAYER_NATURAL)
    table.camera_sees(**NATURAL)
    table.camera_sees(**later)
    assert table.hold == hold


def test_a_card_in_the_wrong_zone_holds(tabletop):
    table = tabletop(camera=True)
    table.deals(PLAYER_DRAWS)
    table.camera_sees(player="2S 3H", banker="7D KC 4D")
    assert table.hold == "misplaced-card"


def test_an_overdraw_lying_on_the_felt_is_expected(tabletop):
    table = tabletop(camera=True)
    table.draws(PLAYER_NATURAL)
    table.shoe.overdraw("5H")
    table.camera_sees(player="9S KH 5H", banker="3D 4C")
    table.shoe.discard_overdraw()
    table.presses_result()
    assert table.winners == ["player"]


def test_in_a_squeeze_the_camera_exposes_what_it_sees_and_no_more(tabletop):
    table = tabletop(camera=True, deal="squeeze")
    table.deals(PLAYER_NATURAL)
    table.camera_sees(player="KH")
    assert table.hands == "KH ? / ? ?"
    table.camera_sees(player="KH 9S")
    assert (table.hands, table.prompt) == ("9S KH / ? ?", "Show Banker")
    table.camera_sees(**NATURAL)
    assert table.results[0]["checked_by"] == ["shoe", "camera"]


def test_play_without_the_camera_is_authorised_and_marks_each_result(tabletop):
    table = tabletop(camera=True)
    table.rules("play_without_camera", reason="lens cracked")
    table.deals(TIE)
    assert (table.results[0]["without_camera"], table.results[0]["checked_by"]) == (True, ["shoe"])

    table.rules("play_without_camera", enabled=False)
    table.deals(TIE)
    assert len(table.results) == 1


@pytest.mark.parametrize(
    "sights",
    [
        [{"player": "5C"}, {}, {"player": "KH"}],
        [{"player": "3D"}, {"banker": "3D"}, {"banker": "3D", "player": "KH"}],
    ],
)
def test_a_stray_that_has_gone_does_not_help_to_expose_a_hand(tabletop, sights):
    table = tabletop("lines", camera=True, deal="squeeze")
    table.draws("9S 3D KH 4C")

    for sight in sights:
        table.camera_sees(**sight)

    assert (table.hands.split(" / ")[0], table.hold) == ("KH ?", None)


@pytest.mark.parametrize(("last_sight", "verdict"), [("2S 4D", "unsure"), ("2S 3H 4D", "match")])
def test_a_card_replaced_beside_a_face_down_one_must_be_seen_again(tabletop, last_sight, verdict):
    table = tabletop("lines", camera=True, deal="squeeze")
    table.draws("2S 7D 3H KC")
    table.camera_sees(player="2S 3H", banker="7D KC")
    table.draws("4D")

    table.camera_sees(player="2S 5C", banker="7D KC")
    table.camera_sees(player="2S", banker="7D KC")  # a hand covers it
    table.does("reveal", hand="player")
    table.camera_sees(player=last_sight, banker="7D KC")

    assert (table.hands, table.hold) == ("2S 3H 4D / 7D KC", None)
    assert verdicts(table) == ["match", verdict, "match", "match", "match"]


def test_a_misreading_does_not_expose_a_third_card(tabletop):
    table = tabletop("lines", camera=True, deal="squeeze")
    table.draws("2S 7D 3H KC")
    table.camera_sees(player="2S 3H", banker="7D KC")
    table.draws("4D")

    table.camera_sees(player="2S 3D", banker="7D KC")
    table.camera_sees(player="2S 3H", banker="7D KC")

    assert (table.hands, table.hold) == ("2S 3H ? / 7D KC", None)


@pytest.mark.parametrize("first_seen_in", ["player", "banker"])
def test_with_faces_withheld_one_hands_cards_do_not_expose_the_other(tabletop, first_seen_in):
    table = tabletop(camera=True, deal="squeeze", faces_at_draw=False)
    table.draws("9S 3D KH 4C")

    for zone in (first_seen_in, "banker", "player"):
        table.camera_sees(**{zone: "9S KH"})
    table.presses_result()

    assert (table.hands, table.hold) == ("9S KH / ? ?", None)


def test_a_misreading_that_was_overruled_is_not_shown_as_the_third_card(reader):
    table = reader(deal="squeeze", camera=True)
    table.draws("2S 7D 3H KC")
    table.camera_sees(player="4S 3H")  # it misreads the 2S
    table.does("reveal", hand="player")
    assert table.hold == "mismatch"
    table.rules("resume")
    table.camera_sees(player="2S 3H", banker="7D KC")
    table.does("reveal", hand="banker")
    table.draws("AD")  # face down
    assert (table.hands, table.state["hands"]["player"]["total"]) == ("2S 3H ? / 7D KC", None)


def test_the_last_coups_cards_do_not_expose_a_face_down_hand(reader):
    table = reader(deal="squeeze", camera=True, confirm="auto")
    table.draws(PLAYER_NATURAL)
    table.camera_sees(player="9S KH", banker="3D 4C")
    assert table.winners == ["player"]
    table.draws("2S")
    table.camera_sees(banker="3D 4C")  # the dealer's arm covers the old cards
    table.draws("7D 3H KC")
    table.camera_sees(player="9S KH", banker="3D 4C")
    assert "2S" not in table.hands
