from itertools import product

import pytest

from croupier_core.cards import Card
from croupier_core.games.french import banker_options
from croupier_sim import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.games import DEALERS
from croupier_sim.games.french_rules import Play
from croupier_sim.scenarios.scenario import Scenario
from croupier_sim.table.bench import Bench
from tests.simulators.helpers import BRISK, SCENARIOS, hands

GAMES = ("chemin-de-fer", "banque")


def worth(points):
    return Card("KA23456789"[points] + "S")


def deals(game, what):
    with Bench(game=game, protocol="manual") as bench:
        return bench.dealer.deals(what)


def test_the_simulators_chart_and_the_controllers_agree_in_every_cell():
    for points, third in product(range(8), [None, *map(worth, range(10))]):
        cards = {"player": [worth(0)] * 2 + [third] * bool(third), "banker": [worth(points)]}
        move = next(Play(cards).banker_plays(["player"]), None)
        allowed = {"stand"} if move is None else set(move.lawful or ["card"])
        assert allowed == banker_options(points, third), (points, third)


@pytest.mark.parametrize(
    ("game", "what", "dealt"),
    [
        ("chemin-de-fer", "2S 4D 3H KC AH", ("2S 3H AH", "4D KC")),
        ("chemin-de-fer", "2S 3H / 4D KC AH", ("2S 3H", "4D KC AH")),
        ("chemin-de-fer", "2S 8D AH KC", ("2S AH", "8D KC")),
        ("banque", "8S 2H 2D KS KH KD 5H 7D", ("8S KS", "2H KH 5H", "2D KD 7D")),
    ],
)
def test_exact_cards_settle_the_choices(game, what, dealt):
    assert hands(deals(game, what)) == dealt


@pytest.mark.parametrize(
    ("game", "name", "outcomes"),
    [
        ("chemin-de-fer", "ponte", ["win"]),
        ("chemin-de-fer", "banker", ["lose"]),
        ("banque", "tie", ["tie", "tie"]),
        ("banque", "right wins left loses", ["win", "lose"]),
    ],
)
def test_outcomes_by_name(game, name, outcomes):
    assert list(deals(game, name)["outcomes"].values()) == outcomes


@pytest.mark.parametrize("game", GAMES)
def test_every_named_outcome_can_be_dealt(game):
    for name, holds in DEALERS[game].outcomes.items():
        if name != "banker-chooses":  # a result does not say who chose
            dealt = {hand: view["cards"] for hand, view in deals(game, name)["hands"].items()}
            assert holds(Play(dealt)), name


@pytest.mark.parametrize(
    ("game", "line", "cause"),
    [
        ("punto-banco", "pass bank", "for the French games"),
        ("chemin-de-fer", "deal 9S 3D KH 4C 5H", "complete before 5H"),
        ("chemin-de-fer", "deal 2S 3D KH 4C", "needs another card"),
        ("chemin-de-fer", "deal 6S KH 2D / 7D KC", "cannot give those hands"),
        ("chemin-de-fer", "post bank seat-9 100", "seat cannot be 'seat-9'"),
        ("chemin-de-fer", "post bank seat-1 10.50", "not an amount"),
        ("chemin-de-fer", "choose maybe", "answer cannot be 'maybe'"),
        ("banque", "deal 6S KH / 7D KC", "right / left / banker"),
        ("banque", "banco seat-1 suivi", "call cannot be 'banco-suivi'"),
        ("banque", "deal rihgt wins", "Did you mean right-wins"),
    ],
)
def test_a_mistake_names_its_line(game, line, cause):
    with pytest.raises(ValueError, match=f"line 2: .*{cause}"):
        Scenario(f"deal\n{line}").steps(Options(game=game))


@pytest.mark.croupier(game="chemin-de-fer", settings={"table": {"seats": ["North", "South"]}})
def test_a_seat_is_found_whatever_its_letter_case(croupier_table):
    croupier_table.play("post bank North 1000\nopen betting\nbet SOUTH player 600")
    bank = croupier_table.state["bank"]
    assert (bank["holder"], [stake["seat"] for stake in bank["stakes"]]) == ("North", ["South"])


def test_the_chemin_de_fer_example_plays_and_a_wrong_unit_is_noticed(croupier_tables):
    table = croupier_tables(scenario=SCENARIOS / "chemin-de-fer.txt", **BRISK)
    assert table.play()[-1] == 7
    table.dealer.bettors = lambda: table.terminals
    table.dealer.deals_coups(4)
    table.dealer.deals("ponte")
    assert table.audit() > 7
    table.dealer.bettors = tuple
    bank = table.state["bank"]
    assert sum(seat.net for seat in table.terminals) + bank["amount"] + bank["cagnotte"] == 0

    table.play("draw 2S 7D 2H KC\nchoose stand\nfinish\nexpect hold wrong-draw\nvoid")

    table.dealer.bettors = lambda: table.terminals
    table.dealer.opens_betting()
    table.dealer.bettors = tuple
    punter = next(seat for seat in table.terminals if seat.name != table.state["bank"]["holder"])
    table.dealer.seats.stakes(punter.name, "player", 100)
    table.dealer.screen.client.command("call_supervisor", coup=table.state["coup"])
    table.supervisor.voids()
    assert table.audit() > 7

    table.dealer.ledger.books.banked["seat-1"] += 1
    with pytest.raises(Discrepancy, match="seat-1's banks should net"):
        table.audit()
    table.dealer.ledger.books.cagnotte += 1
    with pytest.raises(Discrepancy, match="The bank should be"):
        table.dealer.deals()


def test_the_banque_example_plays(croupier_tables):
    table = croupier_tables(scenario=SCENARIOS / "banque.txt", **BRISK)
    assert table.play()[-1] == 6
    causes = {letter.get("cause") for seat in table.terminals for letter in seat.letters}
    assert {"outbid", "adjustment"} <= causes


@pytest.mark.croupier(game="chemin-de-fer", betting="terminals", terminals=2)
def test_the_dealer_follows_a_seats_answer_whose_event_has_not_come_yet(croupier_table):
    table = croupier_table
    table.play("post bank seat-1 1000\nopen betting\nbet seat-2 player 600\ndraw 2S 7D 3H KC")
    table.watcher.catch_up()
    table.drop("event", 2)
    table.terminals[1].command("choose", coup=table.state["coup"], hand="player", choice="card")
    table.wait(lambda: table.state["prompt"]["action"] == "reveal")

    table.dealer.draws("4D")
    assert hands(table.dealer.finishes_coup()) == ("2S 3H 4D", "7D KC")


@pytest.mark.slow
@pytest.mark.croupier(game="banque", betting="terminals", auto_bet=True)
def test_the_ledger_follows_a_seat_that_passes_the_bank_and_wins_it_back(croupier_table):
    table = croupier_table
    table.dealer.deals_coups(4)
    assert "passed" in {letter.get("cause") for letter in table.terminals[0].letters}
    table.audit()


@pytest.mark.slow
def test_simulated_players_keep_to_a_supervisors_limits(croupier_tables):
    table = croupier_tables(game="chemin-de-fer", betting="terminals", terminals=4, auto_bet=True)
    table.supervisor.sets_limits({"player": {"max": 300}, "bank": {"min": 2000, "max": 3000}})
    table.dealer.deals_coups(3)
    table.wallet.catch_up()
    paid = [bet for each in table.wallet.letters for bet in each.get("bets", ())]
    assert {bet["stake"] for bet in paid if bet["wager"] == "player"} == {300}
