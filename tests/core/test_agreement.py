"""The table against the simulator's own tableau, through the shoe's bytes."""

import pytest

from croupier_core.deciding import decide
from croupier_core.inputs import ShoeSays
from croupier_core.public.prompts import prompt
from croupier_core.state import Table
from croupier_drivers.frames import DecoderOptions
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.rules.tableau import Coup, burn_count
from croupier_sim.shoes import make_shoe
from croupier_sim.shoes.stack import Stack


class Listener:
    def __init__(self):
        self.decoder = PROTOCOLS["angel-eye"].decoder(DecoderOptions())
        self.table = Table()

    def hear(self, data):
        for frame in self.decoder.feed(data):
            if steps := decide(self.table, ShoeSays(frame.reports)):
                self.table = steps[-1][1]


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_2500_coups_agree_in_every_prompt_and_result(seed):
    listener, played = Listener(), 0
    shoe = make_shoe("angel-eye", listener.hear, faces_at_draw=True)
    while played < 2500:
        stack = Stack(seed * 10_000 + played)
        left = burn_count(first := stack.draw())
        shoe.burn(first, first=True, left=left)
        for remaining in reversed(range(left)):
            assert prompt(listener.table).text == f"Burn {remaining + 1}"
            shoe.burn(stack.draw(), left=remaining)
        while not stack.past_cut_card:
            coup = Coup()
            while position := coup.next_position:
                said = prompt(listener.table)
                assert (said.action, said.to) == ("draw", position[0]), coup
                shoe.draw(card := stack.draw(), *position)
                coup = coup.with_card(card, position[0])
            assert prompt(listener.table).code == "press-result", coup
            shoe.end_coup()
            result = listener.table.history[-1].result
            assert result.hands == {"player": coup.player, "banker": coup.banker}
            assert (result.mark.winner, result.mark.natural) == (coup.winner, coup.natural)
            played += 1
    assert listener.table.coups_opened == played
