import random
from collections import Counter
from fractions import Fraction
from math import perm, sqrt

import pytest

from croupier_core.cards import DECK
from croupier_core.odds import edges, outcome_counts, showdowns
from croupier_core.wagers import LOSE, PUSH, WAGERS, Showdown, Wager, offer
from tests.core.test_wagers import deal

# Banker, Player, Tie.
COUNTS = {
    1: (6_737_232_640, 6_548_674_432, 1_372_227_328),
    6: (403_095_751_234_560, 392_220_492_728_832, 83_552_962_932_288),
    8: (2_292_252_566_437_888, 2_230_518_282_592_256, 475_627_426_473_216),
}

# Wager, settings, then the edge with six decks and with eight.
EDGES = [
    ("player", {}, "1.2374", "1.2351"),
    ("banker", {}, "1.0558", "1.0579"),
    ("banker", {"rule": "super-6"}, "1.4548", "1.4581"),
    ("banker", {"rule": "ez"}, "1.0161", "1.0183"),
    ("banker-super-6", {}, "1.4548", "1.4581"),
    ("banker-ez", {}, "1.0161", "1.0183"),
    ("tie", {}, "14.4382", "14.3596"),
    ("tie", {"pays": 9}, "4.9313", "4.8440"),
    ("dragon-7", {}, "7.6062", "7.6113"),
    ("panda-8", {}, "10.2074", "10.1876"),
    ("player-pair", {}, "11.2540", "10.3614"),
    ("banker-pair", {}, "11.2540", "10.3614"),
    ("either-pair", {}, "14.5365", "13.7099"),
    ("perfect-pair", {}, "17.0716", "13.0294"),
    ("perfect-pair", {"pays": {"both-hands": 200}}, "12.5425", "8.0470"),
    ("perfect-pair", {"pays": {"both-hands": 250}}, "11.2485", "6.6235"),
    ("dragon-bonus-player", {}, "2.6675", "2.6517"),
    ("dragon-bonus-banker", {}, "9.3889", "9.3731"),
    ("lucky-6", {}, "16.7163", "16.6836"),
    ("lucky-6", {"pays": {"three-cards": 23}}, "11.7341", "11.6985"),
    ("tiger", {}, "16.7163", "16.6836"),
    ("tiger", {"pays": {"three-cards": 23}}, "11.7341", "11.6985"),
    ("super-6", {}, "30.0022", "29.9772"),
    ("super-6", {"pays": 15}, "13.8489", "13.8181"),
    ("big-tiger", {}, "15.3025", "15.2533"),
    ("small-tiger", {}, "14.3547", "14.3325"),
    ("tiger-tie", {}, "30.8527", "30.7354"),
    ("tiger-pair", {}, "17.1737", "16.1217"),
    ("big", {}, "4.3545", "4.3457"),
    ("small", {}, "5.2687", "5.2829"),
]


def edge(name, decks, **settings):
    return edges({name: offer(name, **settings)}, decks)[name]


@pytest.mark.parametrize("decks", COUNTS)
def test_outcome_counts(decks):
    counts = outcome_counts(decks)
    assert (counts["banker"], counts["player"], counts["tie"]) == COUNTS[decks]
    assert sum(counts.values()) == perm(52 * decks, 6)


@pytest.mark.parametrize(("name", "settings", "six", "eight"), EDGES)
def test_house_edges(name, settings, six, eight):
    assert round(edge(name, 6, **settings), 4) == Fraction(six)
    assert round(edge(name, 8, **settings), 4) == Fraction(eight)


def test_edges_are_exact():
    assert edge("player-pair", 8) == 100 * (1 - 12 * Fraction(31, 415))
    assert edge("perfect-pair", 1) == 100


def test_a_generous_pay_table_has_a_negative_edge():
    assert edge("tie", 8, pays=10) < 0
    assert edge("banker", 8, commission=0) == -edge("player", 8)


def test_a_shoe_needs_a_deck():
    with pytest.raises(ValueError, match="Use 1 or more"):
        outcome_counts(0)


@pytest.mark.parametrize("name", WAGERS)
def test_a_wager_names_each_of_its_pay_lines_and_no_other(name):
    wager = WAGERS[name]
    assert {wager.judge(coup) for coup in showdowns(8)} - {PUSH, LOSE} == set(wager.pays)


def test_a_new_side_bet_is_priced_with_no_other_change(monkeypatch):
    natural = Wager("Player Natural", {"win": 4}, lambda c: "win" if c.player.natural else LOSE)
    monkeypatch.setitem(WAGERS, "player-natural", natural)
    # Ordered pairs from one deck: a ten-value with an 8 or 9, two other values, 4-4 and 9-9.
    naturals = 2 * (2 * 16 * 4) + (6 + 8) * 4 * 4 + 2 * 4 * 3
    assert edge("player-natural", 1) == 100 * (1 - 5 * Fraction(naturals, 52 * 51))


def test_the_counts_agree_with_coups_dealt_from_shuffled_shoes():
    """Catches a fact added to `Showdown` that the enumeration does not tell apart."""
    shuffle, shoe, coups = random.Random(1), DECK * 8, 10_000
    dealt = Counter(Showdown.of(*deal(shuffle.sample(shoe, 6))) for _ in range(coups))
    counted = showdowns(8)
    assert dealt.keys() <= counted.keys()
    for coup, ways in counted.items():
        expected = coups * ways / perm(len(shoe), 6)
        assert abs(dealt[coup] - expected) < 5 * sqrt(expected) + 2, coup
