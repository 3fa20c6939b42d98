"""No bet that may have followed a card is paid without a ruling, and every honest one is."""

import time

import pytest

from croupier_sim import Refusal, SimTable, TableHeld

PLAYER_WINS, BANKER_WINS = "9S 3D KH 4C", "2S 8D 3H KC"


@pytest.fixture(scope="module")
def shared_table():
    with SimTable(betting="terminals", timing_checks=True) as table:
        yield table


@pytest.fixture
def table(shared_table):
    shared_table.dealer.starts_shoe()
    yield shared_table
    shared_table.audit()


def paid(table, coup):
    """The status and net of each of seat-1's settlements for that coup."""
    seat = table.terminals[0]
    seat.catch_up()
    return [(each["status"], each["net"]) for each in seat.settlements if each["coup"] == coup]


def bets(table, coup, wager="player"):
    """Gives `ok`, or the refusal's code."""
    reply = table.terminals[0].bet(wager, 100, coup=coup)
    return "ok" if reply["ok"] else reply["error"]["code"]


def closed_by(table, coup):
    table.watcher.catch_up()
    closings = (event for event in table.watcher.events if event["type"] == "betting_closed")
    return [event["cause"] for event in closings if event["coup"] == coup]


def test_a_link_that_drops_closes_betting(table):
    coup = table.dealer.opens_betting()
    table.unplug("shoe")
    table.dealer.draws(PLAYER_WINS)
    assert bets(table, coup) == "betting-closed"
    assert closed_by(table, coup) == ["shoe-down"]
    table.plug("shoe")
    assert bets(table, coup) == "betting-closed"
    table.supervisor.voids()
    assert paid(table, coup) == []


def test_betting_does_not_open_until_the_link_is_up(table):
    table.unplug("shoe")
    assert table.state["prompt"]["code"] == "no-betting"
    with pytest.raises(Refusal, match="shoe cannot be heard"):
        table.dealer.opens_betting()
    table.plug("shoe")
    coup = table.dealer.opens_betting()
    assert bets(table, coup) == "ok"
    table.dealer.deals(PLAYER_WINS)
    assert paid(table, coup) == [("final", 100)]


def test_a_bet_from_before_the_link_dropped_is_paid(table):
    coup = table.dealer.opens_betting()
    assert bets(table, coup) == "ok"
    table.play(f"unplug shoe\nclose betting\nplug shoe\ndeal {PLAYER_WINS}")
    assert paid(table, coup) == [("final", 100)]


def bets_during_a_stall(table):
    coup = table.dealer.opens_betting()
    table.stall()
    table.dealer.deals(PLAYER_WINS)
    assert bets(table, coup) == "ok"
    table.release()
    assert (table.state["hold"] or {}).get("code") == "link-stalled"
    assert paid(table, coup) == []
    return coup


@pytest.mark.parametrize(("ruling", "money"), [("voids", ("void", 0)), ("resumes", ("final", 100))])
def test_a_bet_placed_during_a_stall_waits_for_a_ruling(table, ruling, money):
    coup = bets_during_a_stall(table)
    getattr(table.supervisor, ruling)()
    assert paid(table, coup) == [money]
    assert table.dealer.deals(BANKER_WINS)["coup"] == coup + 1


def test_a_table_that_is_not_simulated_notices_a_stall_unasked(croupier_tables):
    real = {"table": {"simulated": None}}
    table = croupier_tables(betting="terminals", broker="mosquitto", settings=real)
    assert not table.watcher.status["simulated"]
    assert "timing" not in table.table_file.read_text()
    bets_during_a_stall(table)


def test_a_burst_after_the_dealers_own_close_is_paid(table):
    coup = table.dealer.opens_betting()
    assert bets(table, coup) == "ok"
    table.play(f"close betting\nstall shoe\ndeal {PLAYER_WINS}\nrelease shoe")
    assert paid(table, coup) == [("final", 100)]


def test_a_first_card_that_closes_betting_at_a_human_pace_is_paid(table):
    coup = table.dealer.opens_betting()
    assert bets(table, coup) == "ok"
    table.play(f"draw {PLAYER_WINS}\nfinish")
    assert (closed_by(table, coup), paid(table, coup)) == (["card"], [("final", 100)])


@pytest.mark.parametrize("error", [1, 4, 5, 7])
def test_a_pulled_card_closes_betting_and_holds_the_bets(table, error):
    coup = table.dealer.opens_betting()
    assert bets(table, coup) == "ok"
    table.dealer.pulls_card(error)
    assert bets(table, coup, "tie") == "betting-closed"
    table.dealer.clears_error()
    assert bets(table, coup, "tie") == "betting-closed"
    assert (table.state["hold"]["code"], paid(table, coup)) == ("card-pulled", [])
    table.supervisor.resumes()
    table.dealer.deals(PLAYER_WINS)
    assert paid(table, coup) == [("final", 100)]


def test_a_card_pulled_between_coups_is_dealt_without_bets(table):
    table.play("pull card\nclear error")
    with pytest.raises(Refusal, match="A card was pulled"):
        table.dealer.opens_betting()
    unbet = table.dealer.deals()["coup"]
    assert table.dealer.opens_betting() == unbet + 1
    table.dealer.deals()


def test_a_card_pulled_after_the_close_holds_nothing(table):
    coup = table.dealer.opens_betting()
    assert bets(table, coup) == "ok"
    table.play(f"close betting\npull card 7\ndeal {PLAYER_WINS}")
    assert paid(table, coup) == [("final", 100)]


def test_bets_are_not_settled_on_the_next_coups_cards_after_a_reboot(croupier_tables):
    table = croupier_tables(betting="terminals", faces_at_draw=True)
    dealer = table.dealer
    coup = dealer.opens_betting()
    assert bets(table, coup) == "ok"
    dealer.draws("2S 3D")
    table.kill_controller()
    # Nine messages go unheard, so the shoe's digits and its next card both seem to follow on.
    heard = len(table.line.sent)
    table.play("draw 2H 4C 4S\nfinish\npull card\ndraw 2D 3C")
    assert table.line.sent[heard:].count(0x05) == 9 * table.line.shoe.copies
    table.reboot()
    dealer.draws("7H 5C")
    with pytest.raises(TableHeld, match="shoe-unheard"):
        dealer.finishes_coup()

    assert (table.results, paid(table, coup)) == ([], [])
    table.supervisor.voids()
    assert paid(table, coup) == [("void", 0)]


def test_a_short_restart_within_one_boot_is_paid(table):
    coup = table.dealer.opens_betting()
    assert bets(table, coup) == "ok"
    table.dealer.draws("9S 3D")
    killed = time.monotonic()
    table.restart_controller()
    assert not table.state["hold"], f"The restart took {time.monotonic() - killed:.1f} s."
    table.dealer.deals("KH 4C")
    assert paid(table, coup) == [("final", 100)]
