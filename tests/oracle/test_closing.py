"""Closing the table: a short walk, and a planted bug for each thing that closing must do."""

import pytest

from croupier_core import findings
from croupier_core.deciding import cashier, opening, periods
from tests.oracle import closing
from tests.oracle.broken import Broken
from tests.oracle.explorer import Explorer, report
from tests.oracle.house import TABLES
from tests.oracle.scripts import play
from tests.oracle.test_money import BANKED, CREDIT, plants, skips

EYE = TABLES["angel-eye/face-up/no-camera"]
KEPT = "bet; draw; draw; draw; draw; draw; overdraw kept; press result"
CASES = {
    "money was left in play: commission": (
        CREDIT, "deal on; closing", skips(opening, "call_in_commission"),
    ),
    "money was left in play: a bank": (
        BANKED, "post the bank; closing", skips(periods, "_hand_back_bank"),
    ),
    "play went on": (CREDIT, "closing", skips(cashier, "why_no_buy_in")),
    "a bet was settled": (EYE, f"{KEPT}; closing", skips(periods, "_count_as_seen")),
    "a card was dealt": (
        EYE, "closing; drawn while closed", plants(findings, "_drawn_while_closed", lambda *_: ()),
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_a_planted_bug_is_caught(monkeypatch, case):
    house, script, plant = CASES[case]
    assert play(house, script).results.recent[-1][1].stands
    plant(monkeypatch)
    with pytest.raises(Broken) as broken:
        play(house, script)
    assert broken.value.how == case.partition(":")[0]


@pytest.mark.parametrize("shoe", ["withholding", "reader"])
def test_a_card_drawn_while_closed_breaks_no_invariant(shoe):
    house = TABLES[f"{shoe}/face-up/no-camera"]
    found = Explorer(house, k=2, only=closing.NAMES).run()
    assert not found.breaches, report(house, found)
    assert found.holds["drawn-while-closed"]
