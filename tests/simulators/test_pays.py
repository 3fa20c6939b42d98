import random

import pytest

from croupier_core import wagers
from croupier_core.cards import DECK, parse_cards
from croupier_sim.common.options import Options
from croupier_sim.games.pays import WAGERS, payout
from croupier_sim.rules.ledger import Bet
from croupier_sim.rules.tableau import play_coup

BANKER_6, DRAGON_7, TIE = "KS 6D 5H KC KD", "KS 2D 6H KC 5D", "8S 8D KH KC"


@pytest.mark.parametrize(
    ("cards", "wager", "stake", "settings", "expected"),
    [
        (BANKER_6, "banker", 700, {}, 1365),
        (BANKER_6, "banker", 101, {}, 196),
        (BANKER_6, "banker", 700, {"table": {"commission_step": 25}}, 1350),
        (BANKER_6, "banker", 700, {"table": {"commission_timing": "deferred"}}, 1400),
        (BANKER_6, "banker", 101, {"wagers": {"banker": {"rule": "super-6"}}}, 151),
        (BANKER_6, "player", 100, {}, 0),
        (BANKER_6, "big", 101, {}, 155),
        (BANKER_6, "lucky-6", 100, {}, 1300),
        (DRAGON_7, "banker", 100, {"wagers": {"banker": {"rule": "ez"}}}, 100),
        (DRAGON_7, "dragon-7", 100, {}, 4100),
        (TIE, "banker", 100, {}, 100),
        (TIE, "tie", 100, {}, 900),
        (TIE, "dragon-bonus-player", 100, {}, 100),
        (TIE, "tie", 100, {"wagers": {"tie": {"pays": 9}}}, 1000),
        (TIE, "small", 101, {"wagers": {"small": {"pays": "7:5"}}}, 242),
        (BANKER_6, "banker", 700, {"wagers": {"banker": {"commission": 2.5}}}, 1382),
        (BANKER_6, "banker", 700, {"wagers": {"banker": {"pays": 0.95, "commission": 0}}}, 1365),
        (BANKER_6, "lucky-6", 100, {"wagers": {"lucky-6": {"pays": {"two-cards": 15}}}}, 1600),
        (BANKER_6, "lucky-6", 100, {"wagers": {"lucky-6": {"pays": {"three-cards": 23}}}}, 1300),
    ],
)
def test_the_ledger_pays_as_worked_by_hand(cards, wager, stake, settings, expected):
    coup = play_coup(parse_cards(cards))
    assert payout(Options(settings=settings), coup, Bet(1, wager, stake)).returned == expected


def test_the_ledger_and_the_controller_agree_on_any_pay_table():
    chance, won = random.Random(1), set()
    assert WAGERS.keys() == wagers.WAGERS.keys()
    offers = {name: {} for name in WAGERS}
    for name, wager in wagers.WAGERS.items():
        offers[name]["pays"] = {line: f"{chance.randint(5, 99)}:4" for line in wager.pays}
    offers["banker"]["commission"] = "3.5%"
    house = {"commission_step": 25, "commission_timing": "deferred"}
    options = Options(settings={"wagers": offers, "table": house})
    theirs = {name: wagers.offer(name, **offer) for name, offer in offers.items()}
    for number in range(600):
        few = chance.sample(DECK, 3 if number % 5 == 0 else 52)  # for the rarest pairs
        coup = play_coup(chance.choices(few, k=6))
        for name, offer in theirs.items():
            stake = chance.randint(1, 9999)
            paid = wagers.settle(offer, stake, coup.player, coup.banker, 25)
            assert payout(options, coup, Bet(1, name, stake)) == paid, (name, coup)
            won |= {(name, line.name) for line in WAGERS[name].lines if line.holds(coup)}
    assert won == {(name, line) for name, wager in wagers.WAGERS.items() for line in wager.pays}
