"""Dealing a deck for calibration to learn."""

import random
from types import SimpleNamespace

import pytest

from croupier_core.cards import DECK, parse_cards
from croupier_core.reports import Drawn, FaceGiven
from croupier_drivers.frames import DecoderOptions, Frame
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim import SimTable
from croupier_sim.camera import Felt
from croupier_sim.people.teaching import deal_deck
from croupier_sim.scenarios.scenario import read_verb
from croupier_sim.shoes import make_shoe
from croupier_sim.table.bench import Bench


class NotingFelt(Felt):
    def __init__(self, hands):
        super().__init__(hands)
        self.laid = []

    def place(self, hand, card):
        super().place(hand, card)
        self.laid.append(card)


def faces_in(data, protocol):
    frames = PROTOCOLS[protocol].decoder(DecoderOptions(b"")).feed(bytes(data))
    reports = [report for frame in frames if isinstance(frame, Frame) for report in frame.reports]
    return [each.card for each in reports if isinstance(each, Drawn | FaceGiven) and each.card]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cards", ["", "KS 9H"])
@pytest.mark.parametrize(
    ("protocol", "hands", "spare_max"),
    [("angel-eye", ("player", "banker"), 5), ("bee-tek", ("right", "left", "banker"), 0)],
)
def test_the_shoe_names_each_card_that_lands(protocol, hands, spare_max, cards, seed):
    sent, felt, wanted = bytearray(), NotingFelt(hands), parse_cards(cards)
    shoe = make_shoe(protocol, sent.extend)

    dealt = deal_deck(shoe, felt, lambda _: None, random.Random(seed), wanted)

    assert dealt == felt.laid == faces_in(sent, protocol)
    count = len(wanted or DECK)
    assert sorted(dealt[:count]) == sorted(wanted or DECK)
    assert len(dealt) - count <= spare_max
    assert felt.jpeg() == Felt(hands).jpeg()


def test_the_verb_deals_onto_the_cameras_felt_at_a_real_pace(monkeypatch):
    with Bench(protocol="bee-tek", camera=True, deck="greek", speed=1000) as bench:
        moments = []
        clock = SimpleNamespace(sleep=lambda s: moments.append((s, bench.camera.felt.jpeg())))
        monkeypatch.setattr("croupier_sim.people.dealer.time", clock)
        dealt = read_verb(["deal", "deck", "ks"], bench.options, at_a_table=False)(bench)

    assert dealt == faces_in(bench.line.sent, "bee-tek") == ["KS"]
    greek = Felt(deck="greek")
    greek.place("player", "KS")
    assert sum(seconds for seconds, jpeg in moments if jpeg == greek.jpeg()) > 1


@pytest.mark.slow
def test_a_table_with_another_deck_deals_none_for_learning_while_it_plays():
    with SimTable(camera=True, deck="jumbo") as table:
        assert table.dealer.deals("9S 3D KH 4C")["checked_by"] == ["shoe", "camera"]
        with pytest.raises(ValueError, match="never learned during play"):
            table.play("deal deck")
