"""No hold without a way out, no card or unit unaccounted for, no leak, and replay equals live."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.core.walk import Walk

UPSETS = [
    "fault", "take_offer", "look", "time_passes", "bet", "rule_on_cards", "restart", "lose_touch",
    "manage",
]  # fmt: skip


class AnyTable(RuleBasedStateMachine):
    """`Walk` checks its invariants after every input."""

    @initialize(seed=st.integers(0, 10**6))
    def set_up(self, seed):
        self.walk = Walk(seed)

    @rule(steps=st.integers(1, 8))
    def play_on(self, steps):
        for _ in range(steps):
            self.walk.play_on()

    @rule(upset=st.sampled_from(UPSETS))
    def something_happens(self, upset):
        getattr(self.walk, upset)()

    def teardown(self):
        if hasattr(self, "walk"):
            self.walk.check_replay()


TestAnyTable = AnyTable.TestCase
TestAnyTable.settings = settings(max_examples=60, stateful_step_count=60)


@pytest.mark.parametrize("game", ["punto-banco", "chemin-de-fer", "banque"])
def test_play_goes_on_through_any_upset(game):
    for seed in range(6):
        walk = Walk(seed, game)
        for _ in range(200):
            walk.step(chaos=0.5)
        before = walk.finished
        for _ in range(2000):
            walk.step(chaos=0.02)
            if walk.finished > before + 2:
                break
        assert walk.finished > before + 2, (seed, walk.view.prompt)
        walk.check_replay()


@pytest.mark.parametrize("seed", range(8))
def test_play_goes_on_through_any_change_of_settings(seed):
    walk = Walk(seed)
    for _ in range(12):
        walk.change_settings()
        for _ in range(walk.rng.randrange(60)):
            walk.step(chaos=0.1)
    before = walk.finished
    for _ in range(2000):
        walk.step(chaos=0.02)
        if walk.finished > before:
            return
    pytest.fail(f"stuck at {walk.view.prompt}")
