import tomllib
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from croupier_core.cards import DECK, parse_cards
from croupier_core.tableau import next_hand
from croupier_core.wagers import WAGERS, Offer, is_side_bet, offer, settle

BANKER_WINS = "7S KH / 9D KC"
BANKER_WINS_ON_6 = "2S 3H KD / 6D KC"

BANKERS = ("banker", "banker-super-6", "banker-ez")
PLAYER_WON = {"player": 200}
BANKER_WON = dict.fromkeys(BANKERS, 200)
TIED = {"tie": 900, **dict.fromkeys(("player", *BANKERS), 100)}
BIG, SMALL = {"big": 154}, {"small": 250}

# What 100 on each wager returns before commission. Every wager not listed loses.
RETURNS = {
    "9S KH / 8D KC": PLAYER_WON | SMALL | {"dragon-bonus-player": 200},
    "8S KH / TD KC": PLAYER_WON | SMALL | {"dragon-bonus-player": 200},
    "7S KH / 6D KC": PLAYER_WON | SMALL,
    "7S KH / AD KC 3S": PLAYER_WON | BIG,
    "7S KH / AD KC 2S": PLAYER_WON | BIG | {"dragon-bonus-player": 200},
    "2S 3H 3D / 3C KC": PLAYER_WON | BIG | {"panda-8": 2600, "dragon-bonus-player": 300},
    "2S 3H 4D / TD KC QS": PLAYER_WON | BIG | {"dragon-bonus-player": 3100},
    BANKER_WINS: BANKER_WON | SMALL | {"dragon-bonus-banker": 200},
    "6S KH / 7D KC": BANKER_WON | SMALL,
    "6S KH / 2D KC 5S": BANKER_WON | BIG | {"banker-ez": 100, "dragon-7": 4100},
    "2S 3H 3D / 2D KC 7S": BANKER_WON | BIG,
    "2S KH QD / 2D KC 6S": BANKER_WON | BIG | {"dragon-bonus-banker": 500},
    "AS KH QD / 2D KC 6S": BANKER_WON | BIG | {"dragon-bonus-banker": 700},
    "TS KH QD / 2D KC 6S": BANKER_WON | BIG | {"dragon-bonus-banker": 1100},
    BANKER_WINS_ON_6: BANKER_WON
    | BIG
    | {"banker-super-6": 150, "lucky-6": 1300, "tiger": 1300, "super-6": 1300, "small-tiger": 2300},
    "2S 3H KD / 2D KC 4S": BANKER_WON
    | BIG
    | {"banker-super-6": 150, "lucky-6": 2100, "tiger": 2100, "super-6": 1300, "big-tiger": 5100},
    "8S KH / 8D KC": TIED | SMALL | {"dragon-bonus-player": 100, "dragon-bonus-banker": 100},
    "6S KH / 6D KC": TIED | SMALL | {"tiger-tie": 3600},
    "7S KH / 2D KC 5S": TIED | BIG,
    "2S 3H 3D / 2D KC 6S": TIED | BIG,
}

PAIR_BETS = ("player-pair", "banker-pair", "either-pair", "perfect-pair", "tiger-pair")
PAIR_RETURNS = {
    "TS KS / 9D KC": (0, 0, 0, 0, 0),
    "2S 3H 3H / 7D KC": (0, 0, 0, 0, 0),
    "4S 4H / 4D KC": (1200, 0, 600, 0, 500),
    "7S KH / 4D 4D": (0, 1200, 600, 2600, 500),
    "4S 4H / 9D 9C": (1200, 1200, 600, 0, 2100),
    "4S 4H / 4S 4H": (1200, 1200, 600, 0, 10100),
    "4S 4S / 9D 9D": (1200, 1200, 600, 2600, 2100),
    "KS KH 5D / QD QC 4S": (1200, 1200, 600, 0, 2100),
}


def hands(coup):
    return [parse_cards(hand) for hand in coup.split("/")]


def deal(cards):
    dealt = {"player": [], "banker": []}
    shoe = iter(cards)
    while hand := next_hand(**dealt):
        dealt[hand].append(next(shoe))
    return dealt["player"], dealt["banker"]


def from_toml(line):
    [(name, settings)] = tomllib.loads(line).items()
    return offer(name, **settings)


@pytest.mark.parametrize("coup", RETURNS)
def test_what_every_wager_returns(coup):
    returned = {name: settle(offer(name), 100, *hands(coup)).returned for name in WAGERS}
    assert {name: amount for name, amount in returned.items() if amount} == RETURNS[coup]


@pytest.mark.parametrize("coup", PAIR_RETURNS)
def test_what_the_pair_bets_return(coup):
    returned = tuple(settle(offer(name), 100, *hands(coup)).returned for name in PAIR_BETS)
    assert returned == PAIR_RETURNS[coup]


@pytest.mark.parametrize(
    ("stake", "step", "commission"),
    [(700, 1, 35), (701, 1, 36), (700, 25, 50), (500, 25, 25), (1, 1, 1), (10, 25, 10)],
)
def test_commission_rounds_up_to_the_step_but_never_passes_the_win(stake, step, commission):
    assert settle(offer("banker"), stake, *hands(BANKER_WINS), step) == (2 * stake, commission)


@pytest.mark.parametrize(
    ("line", "coup", "stake", "payout"),
    [
        ("banker = {}", "6S KH / 6D KC", 700, (700, 0)),
        ("banker = {}", "9S KH / 6D KC", 700, (0, 0)),
        ("banker = {}", BANKER_WINS, 10**20 + 1, (2 * 10**20 + 2, 5 * 10**18 + 1)),
        ("banker = { commission = 2.7 }", BANKER_WINS, 1000, (2000, 27)),
        ('banker = { commission = "4%" }', BANKER_WINS, 1000, (2000, 40)),
        ('banker = { pays = "19:20", commission = 0 }', BANKER_WINS, 110, (214, 0)),
        ('banker = { rule = "super-6" }', BANKER_WINS_ON_6, 101, (151, 0)),
        ('banker = { rule = "ez" }', BANKER_WINS, 100, (200, 0)),
        ("big = {}", BANKER_WINS_ON_6, 101, (155, 0)),
        ("big = { pays = 0.57 }", BANKER_WINS_ON_6, 100, (157, 0)),  # 100 * 0.57 < 57 in floats.
        ("perfect-pair = { pays = { both-hands = 200 } }", "4S 4S / 9D 9D", 1, (201, 0)),
        ("perfect-pair = { pays = 30 }", "4S 4S / 9D 9D", 1, (31, 0)),
    ],
)
def test_settings_reach_the_payout_exactly(line, coup, stake, payout):
    assert settle(from_toml(line), stake, *hands(coup)) == payout


@given(
    st.sampled_from(list(WAGERS)),
    st.integers(1, 10**12),
    st.lists(st.sampled_from(DECK), min_size=6, max_size=6).map(deal),
    st.integers(1, 500),
)
def test_payouts_are_whole_and_a_winner_never_gets_less_than_the_stake(name, stake, coup, step):
    returned, commission = settle(offer(name), stake, *coup, step)
    assert type(returned) is type(commission) is int
    assert returned == commission == 0 or returned - commission >= stake
    assert (commission > 0) == (name == "banker" and returned > stake)


@pytest.mark.parametrize("amount", [0, -100, 1.5, 100.0, True, "100"])
def test_only_whole_positive_amounts_are_settled(amount):
    with pytest.raises(ValueError, match="stake cannot be"):
        settle(offer("player"), amount, *hands(BANKER_WINS))
    with pytest.raises(ValueError, match="commission_step cannot be"):
        settle(offer("player"), 100, *hands(BANKER_WINS), amount)


@pytest.mark.parametrize("coup", ["/", "9S KH / 8D", "AS AH AD AC / 7S KH"])
def test_impossible_hands_are_not_settled(coup):
    with pytest.raises(ValueError, match="two or three cards"):
        settle(offer("player"), 100, *hands(coup))


def test_an_offer_holds_the_standard_terms_and_keeps_its_name_under_another_rule():
    assert offer("banker") == Offer("banker", "banker", {"win": 1}, 5, 100, 1_000_000, None)
    assert offer("banker", rule="commission") == offer("banker")
    assert offer("banker", rule="ez", max=500) == Offer(
        "banker", "banker-ez", {"win": 1}, 0, 100, 500, None
    )
    assert offer("lucky-6", pays={"three-cards": 23}, last_coup=50) == Offer(
        "lucky-6", "lucky-6", {"two-cards": 12, "three-cards": 23}, 0, 100, 1_000_000, 50
    )
    assert offer("tiger").pays == {"two-cards": 12, "three-cards": 20}


@pytest.mark.parametrize(
    "pays", [1.5, "1.5", "3:2", " 3 : 2 ", "3/2", "3 to 2", "1.5:1", {"win": 1.5}, Fraction(3, 2)]
)
def test_odds_can_be_written_in_the_usual_ways(pays):
    assert offer("tie", pays=pays).pays == {"win": Fraction(3, 2)}


@pytest.mark.parametrize(
    "pays",
    ["0", "-8", "true", "nan", "inf", "1e300", "[8]", "2026-01-01", "08:01:00"]
    + [f'"{text}"' for text in ("", "8:0", "0:1", "8:", "8:1:1", "1,5", "9 for 1", "1e999999999")],
)
def test_other_odds_are_refused(pays):
    with pytest.raises(ValueError, match=r"tie\.pays cannot be .* Write odds above zero"):
        from_toml(f"tie = {{ pays = {pays} }}")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("dragon7 = {}", "Did you mean dragon-7?"),
        ("Player_Pair = {}", "Did you mean player-pair?"),
        ("roulette = {}", "Use one of: player, banker,"),
        ('banker = { rule = "super6" }', "Did you mean super-6?"),
        ("banker = { rule = [] }", "Use one of: commission, super-6, ez."),
        ('tie = { rule = "ez" }', "only for the banker wager"),
        ("lucky-6 = { pays = 12 }", "pays = { two-cards = 12, three-cards = 20 }"),
        ("lucky-6 = { pays = { two_cards = 12 } }", "Did you mean two-cards?"),
        ("lucky-6 = { pays = { two-cards = 0 } }", "lucky-6.pays.two-cards cannot be 0"),
        ("banker = { pays = 0.95 }", "set commission = 0"),
        ("banker = { commission = 0.05 }", "5 means 5%"),
        ("banker = { commission = -5 }", "5 means 5%"),
        ("banker = { commission = 100 }", "5 means 5%"),
        ("banker = { commission = true }", "5 means 5%"),
        ('banker = { rule = "ez", commission = 5 }', "Remove it"),
        ("tie = { commission = 5 }", "Remove it"),
        ("tie = { min = 0 }", "tie.min cannot be 0"),
        ("tie = { max = 10.5 }", "tie.max cannot be 10.5"),
        ("tie = { max = 50 }", "Lower min or raise max"),
        ("tie = { last_coup = true }", "tie.last_coup cannot be True"),
        ("player = { last_coup = 50 }", "only for side bets"),
    ],
)
def test_a_bad_setting_gets_one_line_of_advice(line, advice):
    with pytest.raises(ValueError, match=r"\A.*\Z") as refusal:
        from_toml(line)
    assert advice in str(refusal.value)


def test_everything_but_player_and_banker_is_a_side_bet():
    assert {name for name in WAGERS if not is_side_bet(name)} == {"player", *BANKERS}
