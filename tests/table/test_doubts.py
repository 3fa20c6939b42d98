"""No bet is taken once a card may be out, and none that may have followed one is paid unruled."""

import pytest

from tests.table.coups import BANKER_NATURAL, BOTH_DRAW, PLAYER_NATURAL
from tests.table.rulings import layouts, nets
from tests.tabletop import refusal

SHOES = ["angel-eye", "bee-tek"]


@pytest.fixture
def betting(tabletop):
    """A table with betting open, and by default 1,000 on Player."""

    def make(protocol="angel-eye", stake=1000, **options):
        table = tabletop(protocol, betting="terminals", burn="none", confirm="auto", **options)
        table.checks_timing = True
        table.does("open_betting")
        assert not stake or table.bets("player", stake)["ok"]
        return table

    return make


def deals_at_a_human_pace(table, cards):
    for card in cards.split():
        table.wait(0.3)
        table.draws(card)
    table.presses_result()


def why_closed(table):
    return [event["cause"] for event in table.on("event") if event["type"] == "betting_closed"]


def raises_error(table, code, *, cleared=False):
    table.shoe._send("e" if cleared else "E", 0x80 + code)


def hears_twin(table, live):
    table.device("broker", "duplicate" if live else "ok")


@pytest.mark.parametrize("protocol", SHOES)
@pytest.mark.parametrize("state", ["down", "garbled"])
def test_betting_closes_with_the_link_and_does_not_open_until_it_is_back(betting, protocol, state):
    table = betting(protocol, stake=0)
    table.device("shoe", state)

    assert refusal(table.bets("player", 1000)) == "betting-closed"
    assert why_closed(table) == ["shoe-down"]
    assert "cannot be heard" in table.command("open_betting")["error"]["message"]
    assert table.state["prompt"]["code"] == "no-betting"

    table.plug()
    table.does("open_betting")
    assert table.bets("player", 1000)["ok"]


def test_betting_does_not_open_by_itself_or_after_a_ruling_while_the_link_is_down(betting):
    table = betting(auto_open=True)
    table.unplug()
    table.rules("void")
    assert (table.state["phase"], "open_betting" in table.offers) == ("ready", False)


def test_a_shoe_that_has_not_been_heard_since_the_start_takes_no_bets(betting):
    table = betting(stake=0)
    table.crash()
    table.protocol = "still connecting"
    table.start()
    assert refusal(table.command("open_betting")) == "not-now"


def test_bets_from_before_a_short_outage_are_paid(betting):
    table = betting()
    table.unplug()
    table.wait(2)
    table.plug()
    deals_at_a_human_pace(table, PLAYER_NATURAL)
    assert nets(table) == [1000]


def test_dealing_by_hand_needs_no_link_and_going_back_to_a_dead_one_closes_betting(betting):
    table = betting(stake=0)
    table.unplug()
    table.rules("deal_by_hand")
    table.does("open_betting")
    assert table.state["phase"] == "betting"
    table.rules("deal_by_hand", enabled=False)
    assert why_closed(table) == ["shoe-down", "shoe-down"]


def test_stakes_in_chips_go_on_being_entered_without_the_link(tabletop):
    table = tabletop("lines", game="chemin-de-fer")
    table.does("post_bank", amount=1000)
    table.does("open_betting")
    table.unplug()
    assert table.bets("player", 200, "console", seat="seat-2")["ok"]


@pytest.mark.parametrize("protocol", SHOES)
@pytest.mark.parametrize("closed_by", ["card", "time", "shoe-down"])
@pytest.mark.parametrize(("ruling", "net"), [("resume", -1000), ("void", 0)])
def test_a_coup_that_arrives_all_at_once_needs_a_ruling(betting, protocol, closed_by, ruling, net):
    table = betting(protocol)
    if closed_by == "time":
        table.wait(25)
    elif closed_by == "shoe-down":
        table.unplug()
        table.plug()
    table.deals(BOTH_DRAW)

    unheard = (protocol, closed_by) == ("bee-tek", "shoe-down")
    assert (why_closed(table), nets(table)) == ([closed_by], [])
    assert table.hold == ("shoe-unheard" if unheard else "link-stalled")

    table.rules(ruling, **({"discard_waiting": True} if unheard and ruling == "void" else {}))
    if unheard and ruling == "resume":  # that vouched for the cards, and not for the bets
        assert (table.hold, nets(table)) == ("link-stalled", [])
        table.rules("resume")
    deals_at_a_human_pace(table, PLAYER_NATURAL)
    assert (nets(table), layouts(table)[-1]) == ([net], "9S KH / 3D 4C")


@pytest.mark.parametrize("protocol", SHOES)
@pytest.mark.parametrize("before", ["the dealer's close", "one timely card", "no bet"])
def test_a_burst_that_no_bet_can_have_followed_is_played(betting, protocol, before):
    table = betting(protocol, stake=0 if before == "no bet" else 1000)
    first, rest = PLAYER_NATURAL.split(" ", 1)
    if before == "the dealer's close":
        table.does("close_betting")
    table.draws(first)
    table.wait(0.3 * (before == "one timely card"))
    table.deals(rest)
    assert (table.winners, nets(table)) == (["player"], [1000] * (before != "no bet"))


@pytest.mark.parametrize("seconds_of_betting", [1, 25])
def test_cards_that_waited_out_a_short_restart_are_no_stall(betting, seconds_of_betting):
    table = betting()
    table.wait(seconds_of_betting)
    table.power_cycle()
    table.deals(PLAYER_NATURAL)
    assert nets(table) == [1000]


def test_a_stall_is_not_answered_by_a_ruling_on_something_else(betting):
    table = betting()
    table.does("call_supervisor")
    table.deals(PLAYER_NATURAL)
    table.rules("resume")
    assert (table.hold, nets(table)) == ("link-stalled", [])


@pytest.mark.parametrize("closed", [False, True])
def test_the_supervisor_is_told_if_frames_were_lost_while_betting_was_open(betting, closed):
    table = betting(stake=0)
    table.deals(PLAYER_NATURAL)
    table.does("open_betting")
    table.bets("player", 1000)
    if closed:
        table.does("close_betting")
    table.plugged_in = False  # at the shoe's end, so nothing says so
    table.draws("9S")
    table.plugged_in = True
    table.wait(1)
    table.draws("3D")
    assert (table.hold, "late-bets" in table.alerts) == ("sequence-gap", not closed)


def test_a_stall_in_a_french_game_holds_too(chemmy):
    table = chemmy()
    table._table.checks_timing = True
    table.does("open_betting")
    table.bets("player", 500, "seat-2")
    table.draws(PLAYER_NATURAL)
    assert table.hold == "link-stalled"


@pytest.mark.parametrize("code", [1, 4, 5, 6, 7, 23])
def test_a_pulled_card_stops_bets_before_and_after_its_error_is_cleared(betting, code):
    table = betting(stake=0, auto_open=True)
    raises_error(table, code)
    assert refusal(table.bets("player", 1000)) == "betting-closed"
    raises_error(table, code, cleared=True)
    table.power_cycle()
    assert refusal(table.command("open_betting")) == "not-now"
    assert "Deal without bets" in table.prompt

    table.deals(PLAYER_NATURAL)
    assert (table.winners, table.state["phase"]) == (["player"], "betting")


@pytest.mark.parametrize(("ruling", "net"), [("resume", 1000), ("void", 0)])
def test_bets_that_stand_when_a_card_is_pulled_need_a_ruling(betting, ruling, net):
    table = betting(auto_open=True)
    raises_error(table, 7)
    raises_error(table, 7, cleared=True)
    assert table.hold == "card-pulled"
    table.rules(ruling)
    assert not table.bets("player", 1000)["ok"]  # the card is still to come
    table.deals(PLAYER_NATURAL)
    assert nets(table) == [net]


def test_the_result_button_and_errors_after_the_close_hold_nothing(betting):
    table = betting()
    raises_error(table, 3)
    assert table.bets("player", 1000)["ok"]
    table.does("close_betting")
    raises_error(table, 1)
    raises_error(table, 1, cleared=True)
    table.deals(PLAYER_NATURAL)
    assert (nets(table), "open_betting" in table.offers) == ([2000], True)


@pytest.mark.parametrize("fate", ["keep_overdraw", "discard_overdraw"])
def test_a_pulled_card_that_is_overdrawn_takes_bets_only_if_it_is_discarded(betting, fate):
    table = betting(stake=0, auto_open=True)
    table.draws(PLAYER_NATURAL)
    raises_error(table, 7)
    table.shoe.overdraw("6H")
    getattr(table.shoe, fate)()
    table.presses_result()
    assert (table.state["phase"] == "betting") == (fate == "discard_overdraw")


def test_a_card_that_is_pushed_back_after_the_last_draw_stops_bets_on_the_next_coup(betting):
    table = betting(stake=0, auto_open=True)
    table.draws(PLAYER_NATURAL)
    raises_error(table, 4)
    table.presses_result()
    assert table.state["prompt"]["code"] == "no-betting"
    table.does("call_supervisor")
    table.rules("resume")
    assert table.state["phase"] == "betting"


@pytest.mark.parametrize("protocol", [*SHOES, "manual"])
def test_a_card_that_only_the_camera_sees_closes_betting_and_holds_its_bets(betting, protocol):
    table = betting(protocol, camera=True)
    table.camera_sees(player="9S")
    assert (why_closed(table), table.hold) == (["card-in-sight"], "card-in-sight")
    table.rules("void")
    assert (nets(table), "open_betting" in table.offers) == ([0], False)
    table.camera_sees()
    assert table.state["prompt"]["code"] == "open-betting"


@pytest.mark.parametrize("cure", ["sweep", "play_without_camera", "resume", "void"])
def test_betting_does_not_open_on_a_new_card(betting, cure):
    table = betting(stake=0, camera=True)
    table.camera_sees(banker="9S")
    assert "camera sees a new card" in table.command("open_betting")["error"]["message"]
    if cure in ("resume", "void"):
        table.does("call_supervisor")
    table.camera_sees() if cure == "sweep" else table.rules(cure)
    table.does("open_betting")
    assert table.bets("player", 1000)["ok"]


@pytest.mark.parametrize("closed", [False, True])
def test_the_dealer_is_asked_for_a_card_that_the_camera_saw_first(betting, closed):
    table = betting("manual", stake=0, camera=True)
    if closed:
        table.does("close_betting")
    table.camera_sees(player="9S")
    assert (table.prompt, "open_betting" in table.offers) == ("Card to Player", False)


def test_the_burn_card_and_the_last_coups_cards_are_not_new(tabletop):
    table = tabletop(betting="terminals", auto_open=True, camera=True)
    table.burns("AS 3S")
    table.camera_sees(player="AS")
    assert table.bets("player", 1000)["ok"]
    table.camera_sees()
    table.draws(PLAYER_NATURAL)
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.presses_result()
    assert table.bets("player", 1000)["ok"]

    table.camera_sees(player="9S KH", banker="3D 4S")  # a misread
    table.camera_sees(banker="9S KH 3H")  # and another, in mid-sweep
    table.camera_sees()
    assert table.state["phase"] == "betting"


def test_a_burst_after_the_dealers_close_pays_though_the_camera_saw_it_first(betting):
    table = betting(camera=True)
    table.does("close_betting")
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.deals(PLAYER_NATURAL)
    assert nets(table) == [1000]


def test_a_deal_that_only_the_camera_sees_is_not_taken_for_the_next(betting):
    table = betting(camera=True)
    table.does("close_betting")
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.camera_sees()
    table.deals(BANKER_NATURAL)
    assert (table.hold, nets(table)) == ("shoe-unheard", [])


@pytest.mark.parametrize("clocks", ["went on", "agree on a new boot", "started again", "disagree"])
def test_no_clock_is_trusted_across_a_boot(betting, clocks):
    table = betting()
    table.does("close_betting")
    if clocks == "agree on a new boot":
        table.reboot()
    else:
        jump = {"went on": 0, "started again": -900, "disagree": 3}[clocks]
        table.now, table.clock_offset = table.now + jump, table.clock_offset - jump
        table.power_cycle()
    table.deals(BANKER_NATURAL)
    assert (table.hold, nets(table)) == (
        (None, [-1000]) if clocks == "went on" else ("shoe-unheard", [])
    )


@pytest.mark.parametrize("closed", [False, True])
def test_bets_that_a_twin_may_have_taken_are_held_until_it_has_gone(betting, closed):
    table = betting()
    if closed:
        table.does("close_betting")
    hears_twin(table, live=True)
    table.deals(PLAYER_NATURAL)
    assert (table.hold, "resume" in table.offers, nets(table)) == ("twin", False, [])

    hears_twin(table, live=False)
    table.rules("resume")
    assert nets(table) == [1000]


def test_a_twin_stops_bets_but_not_the_deal(betting):
    table = betting(stake=0)
    hears_twin(table, live=True)
    table.device("broker", "down")
    table.deals(PLAYER_NATURAL)
    assert (table.winners, "open_betting" in table.offers) == (["player"], False)
    table.power_cycle()
    assert "open_betting" in table.offers


def test_no_bank_is_posted_passed_or_closed_beside_a_twin(chemmy):
    empty, banked = chemmy(bank=0), chemmy()
    for table in (empty, banked):
        hears_twin(table, live=True)
    assert empty.refusal("post_bank", "seat-1", amount=1000) == "not-now"
    assert banked.refusal("pass_bank", "seat-1") == "not-now"
    assert refusal(banked.command("new_shoe")) == "not-now"

    hears_twin(banked, live=False)
    banked.rules("resume")
    banked.says("pass_bank", "seat-1")
    assert banked.transfers("seat-1") == [("passed", 1000)]


def test_no_commission_is_called_and_no_coup_changed_beside_a_twin(betting):
    table = betting(stake=0, commission_timing="deferred")
    table.bets("banker", 1000)
    deals_at_a_human_pace(table, BANKER_NATURAL)
    hears_twin(table, live=True)
    assert refusal(table.command("commission_due", "seat-1")) == "not-now"
    assert refusal(table.command("void", coup=1, revision=1, **table.signature())) == "not-now"
    assert (table.hold, {"void", "resume", "new_shoe"} & table.offers) == ("twin", set())
