import pytest

from croupier_core.cards import parse_cards
from croupier_sim.games.pays import returned
from croupier_sim.options import Options
from croupier_sim.rules import play_coup
from croupier_sim.terminals import Bet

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
    ],
)
def test_the_ledger_pays_as_worked_by_hand(cards, wager, stake, settings, expected):
    coup = play_coup(parse_cards(cards))
    assert returned(Options(settings=settings), coup, Bet(1, wager, stake)) == expected


def test_the_ledger_refuses_a_pay_table_that_it_does_not_know():
    options = Options(settings={"wagers": {"tie": {"pays": 9}}})
    with pytest.raises(ValueError, match="only standard pay"):
        returned(options, play_coup(parse_cards(TIE)), Bet(1, "tie", 100))
