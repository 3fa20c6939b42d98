import pytest

from tests.table.coups import (
    BANKER_DRAWS,
    BANKER_NATURAL,
    BOTH_DRAW,
    BOTH_STAND,
    PLAYER_DRAWS,
    PLAYER_NATURAL,
    TIE,
)
from tests.tabletop import layout, refusal


def test_the_dealer_is_told_each_step(tabletop):
    table, prompts = tabletop(), []
    for card in BOTH_DRAW.split():
        prompts.append(table.prompt)
        table.draws(card)

    assert prompts == ["Card to Player", "Card to Banker"] * 2 + ["Player draws", "Banker draws"]
    assert table.results == []

    table.presses_result()

    (result,) = table.results
    assert result["hands"] == {
        "player": {"cards": ["AS", "2H", "4S"], "total": 7},
        "banker": {"cards": ["2D", "AC", "5H"], "total": 8},
    }
    assert (result["winner"], result["outcomes"]) == ("banker", {"player": "lose"})
    assert (result["status"], result["revision"], result["checked_by"]) == ("final", 1, ["shoe"])
    assert (table.state["phase"], table.state["coup"]) == ("ready", None)
    assert table.state["last_result"]["coup"] == result["coup"]


@pytest.mark.parametrize(
    ("cards", "call"),
    [
        (PLAYER_NATURAL, "Natural 9."),
        (BOTH_STAND, "Both stand."),
        (PLAYER_DRAWS, "Banker stands."),
        (BANKER_DRAWS, "No more cards."),
        ("6S 2D TH 3C", "Player stands. Banker draws"),
    ],
)
def test_the_prompt_says_who_stands(tabletop, cards, call):
    table = tabletop()
    table.draws(cards)
    assert table.prompt.startswith(call)


def test_with_faces_withheld_and_no_camera_the_dealer_follows_the_shoe(tabletop):
    table = tabletop(faces_at_draw=False)
    table.draws("2S 7D 3H KC")
    assert (table.prompt, table.hands) == ("Follow the shoe", "? ? / ? ?")

    table.deals("4D")

    assert layout(table.results[0]) == "2S 3H 4D / 7D KC"


def test_a_card_reader_gets_its_burn_positions_and_confirmation_from_the_table(tabletop):
    table = tabletop("bee-tek")
    assert table.prompt == "Turn the burn card"
    table.draws("3H")
    assert (table.prompt, table.state["phase"], table.state["burn_card"]) == (
        "Burn 3",
        "burning",
        "3H",
    )
    table.draws(f"5C 5C 5C {BANKER_DRAWS}")
    assert table.prompt == "No more cards. Confirm Player 6, Banker 7"
    assert table.results == []

    table.does("confirm")

    assert layout(table.results[0]) == "6S TH / 2D 3C 2H"
    assert table.results[0]["checked_by"] == ["shoe", "person"]
    assert "5C" not in str(table.heard)
    assert table.state["cards"] == {
        "drawn": 9, "burned": 4, "played": 5, "discarded": 0, "on_table": 0, "waiting": 0,
        "left": 407,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("burn", "first", "burned"),
    [("by-value", "AS", 2), ("by-value", "TS", 11), ("by-value", "KS", 11), ("by-decks", "KS", 8),
     (3, "KS", 3)],
)  # fmt: skip
def test_burn_settings(tabletop, burn, first, burned):
    table = tabletop("bee-tek", burn=burn)
    table.draws(first + " 2C" * (burned - 1))
    assert (table.prompt, table.state["cards"]["burned"]) == ("Card to Player", burned)


def test_a_leading_shoes_burn_starts_a_new_shoe(tabletop):
    table = tabletop()
    table.deals(TIE)
    assert table.board["partial"]

    table.burns("2C JD 5S")
    table.deals(BANKER_NATURAL)

    assert [(r["coup"], r["shoe"], r["number"]) for r in table.results] == [(1, 1, 1), (2, 2, 1)]
    assert (table.board["roads"]["outcomes"], table.board["partial"]) == ("B", False)


def test_new_shoe_and_then_its_burn_is_one_shoe(tabletop):
    table = tabletop()
    table.does("new_shoe")
    assert refusal(table.command("new_shoe")) == "not-now"
    table.burns("AC JD")
    assert (table.state["shoe"], table.prompt) == (1, "Card to Player")


def test_a_card_reader_can_join_a_shoe_in_play(tabletop):
    table = tabletop("bee-tek", confirm="auto")
    table.does("new_shoe", join=True)
    table.draws(TIE)
    assert (table.winners, table.board["partial"]) == (["tie"], True)


def test_a_coup_joined_half_way_gives_no_result(tabletop):
    table = tabletop(faces_at_draw=False)
    table.unplug()
    table.draws("9S 3D")
    table.plug()
    table.deals("KH 4C")
    table.deals(TIE)

    assert table.winners == ["tie"]
    assert "missed-coup" in table.alerts


@pytest.mark.parametrize(
    ("last_hand", "before_cut", "coups", "played"),
    [
        ("one-more", 1, [PLAYER_NATURAL] * 3, 2),
        ("one-more", 0, [PLAYER_NATURAL] * 3, 1),
        ("finish", 1, [TIE] * 3, 1),
        ("finish-unless-tie", 1, [PLAYER_NATURAL] * 3, 1),
        ("finish-unless-tie", 1, [TIE] * 3, 2),
    ],
)
def test_the_last_hand(tabletop, last_hand, before_cut, coups, played):
    table = tabletop("lines", last_hand=last_hand, confirm="auto")
    table.draws(BOTH_STAND)
    cards = " ".join(coups).split()
    for at, card in enumerate(cards):
        if at == before_cut:
            table.does("cut_card")
        table.draws(card)
        if table.state["phase"] == "shoe-ended":
            break

    assert len(table.results) == 1 + played
    assert any(state["last_hand"] for state in table.on("state"))
    assert table.state["prompt"]["action"] == "new-shoe"


def test_after_the_last_hand_a_card_reader_burns_the_next_shoe_unasked(tabletop):
    table = tabletop("bee-tek", burn=1, confirm="auto", last_hand="finish")
    table.draws("5C 9S")
    table.does("cut_card")
    table.draws(f"3D KH 4C 5C {TIE}")
    assert [(r["shoe"], r["winner"]) for r in table.results] == [(1, "player"), (2, "tie")]


def test_a_leading_shoe_is_followed_past_its_last_hand_until_it_is_restarted(tabletop):
    table = tabletop(last_hand="finish")
    table.deals(TIE)
    table.shoe.cut_card()
    table.deals(TIE)
    table.deals(BOTH_STAND)
    assert "past-last-hand" in table.alerts

    table.shoe.power_up()
    table.deals(BOTH_STAND)

    assert [result["shoe"] for result in table.results] == [1, 1, 1, 2]


def test_a_squeezed_hand_is_secret_until_it_is_shown(tabletop):
    table = tabletop(deal="squeeze")
    table.draws("2S 7D 3H KC")
    assert (table.hands, table.prompt) == ("? ? / ? ?", "Show Player")
    table.does("reveal", hand="player")
    assert (table.hands, table.prompt) == ("2S 3H / ? ?", "Show Banker")
    table.does("reveal", hand="banker")
    assert table.prompt == "Player draws"
    table.deals("4D")
    assert (table.hands, table.results) == ("2S 3H ? / 7D KC", [])

    table.does("reveal", hand="player")

    assert table.winners == ["player"]


def test_cards_keyed_in_are_prompted_for_and_can_be_taken_back(tabletop):
    table = tabletop("manual")
    turn = next(offer for offer in table.state["offers"] if offer["type"] == "enter_card")["turn"]
    table.keys_in("2S")
    assert refusal(table.command("enter_card", turn=turn, card="2S")) == "stale"
    table.keys_in("7d 3h 9c")
    table.does("undo_card")
    table.keys_in("KC")
    assert table.prompt == "Player draws"
    table.keys_in("4D")
    table.does("confirm")

    assert layout(table.results[0]) == "2S 3H 4D / 7D KC"
    assert table.results[0]["checked_by"] == ["person"]


def test_a_keyed_in_burn_and_squeeze(tabletop):
    table = tabletop("manual", burn="by-value", deal="squeeze")
    table.keys_in("4H ? ? ? ? ?")
    assert (table.state["cards"]["burned"], table.prompt) == (5, "Show Player")
    table.does("reveal", hand="player")
    table.does("reveal", hand="banker")
    assert table.prompt == "Key in the card for Player"
    table.keys_in("9S KH 3D 4C")
    assert table.prompt == "Natural 9. Confirm Player 9, Banker 7"


def test_a_table_that_takes_only_outcomes_drives_the_scoreboard(tabletop):
    table = tabletop("results")
    for winner in ("banker", "tie", "player"):
        table.does("enter_result", winner=winner, banker_pair=winner == "banker")
    table.does("undo_result")
    assert table.board["roads"]["outcomes"] == "BT"
    assert table.board["counts"]["banker_pair"] == 1

    table.does("new_shoe", join=False)

    assert (table.board["shoe"], table.board["results"]) == (2, [])
    assert "undo_result" not in table.offers


def test_every_state_has_a_new_seq_and_events_have_no_gap(tabletop):
    table = tabletop(faces_at_draw=False)
    table.deals(BOTH_DRAW)
    table.power_cycle()
    table.deals(TIE)

    events = [event["seq"] for event in table.on("event")]
    assert events == list(range(1, len(events) + 1))
    for topic in ("state", "board", "result"):
        seqs = [message["seq"] for message in table.on(topic)]
        assert seqs == sorted(set(seqs))


def test_the_last_result_of_a_shoe_can_be_taken_back_and_entered_again(tabletop):
    table = tabletop("results")
    table.does("enter_result", winner="player")
    table.does("cut_card")
    table.does("enter_result", winner="player")

    table.does("undo_result")
    table.does("enter_result", winner="banker")

    assert (table.board["shoe"], table.state["phase"]) == (1, "shoe-ended")
    assert table.board["roads"]["outcomes"] == "PB"


def test_a_last_hand_tie_that_is_taken_back_earns_no_coup(tabletop):
    table = tabletop("results", last_hand="finish-unless-tie")
    table.does("enter_result", winner="player")
    table.does("cut_card")
    table.does("enter_result", winner="tie")

    table.does("undo_result")
    table.does("enter_result", winner="player")

    assert table.state["phase"] == "shoe-ended"


def test_a_cut_card_after_the_shoes_result_belongs_to_the_next_coup(tabletop):
    table = tabletop(confirm="dealer", last_hand="finish", betting="terminals")
    table.burns("AC JD")
    table.deals(PLAYER_NATURAL)
    table.shoe.cut_card()
    table.does("confirm")
    assert table.state["phase"] == "ready"


def test_a_cut_card_reported_behind_waiting_cards_counts_from_their_coup(tabletop):
    table = tabletop("bee-tek")
    table.draws("AC JD")
    table.draws(f"{PLAYER_NATURAL} 4S 8D")  # the dealer forgot to confirm
    table.does("cut_card")
    table.draws("4H QC")
    table.does("confirm")
    table.does("confirm")
    table.draws(BOTH_STAND)  # the one more coup
    assert (table.state["shoe"], table.hands, table.prompt[:4]) == (1, "7S QH / 6D JC", "Both")
