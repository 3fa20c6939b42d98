import random

from croupier_core.cards import DECK
from croupier_core.ledger import BURNED, KEPT, WAITING, Ledger, ShoeCard, in_hand

PLACES = (WAITING, BURNED, KEPT, in_hand(1, "player"), in_hand(2, "banker"))


def any_card(rng, number):
    readings = rng.choice(DECK), rng.choice([None, None, *DECK[:2]])
    facing = rng.choice(["up", "down"])
    return ShoeCard(number, rng.randrange(2), rng.choice(PLACES), *readings, facing=facing)


def changed(rng, ledger):
    recent = [card.id for card in ledger.cards[-rng.choice([1, 3, 12, 100]) :]]
    new, luck = any_card(rng, ledger.numbered + 1), rng.random()
    if luck < 0.5 or not recent:
        return ledger.with_new(new, None)
    if luck < 0.6:
        return ledger.with_new(new, rng.choice(recent))
    if luck < 0.7:
        return ledger.without(rng.choice(recent))
    return ledger.with_changed(any_card(rng, rng.choice(recent)))


def test_an_index_that_is_handed_on_says_what_a_count_from_nothing_would():
    rng, ledger = random.Random(1), Ledger(shoe=1)
    for step in range(1500):
        before, ledger = ledger, changed(rng, ledger)
        if step % 100 < 70 and rng.random() < 0.7:  # a replay may ask nothing for a long time
            for each in (ledger, before):
                assert each.at(KEPT) == tuple(card for card in each.cards if card.place == KEPT)
                assert vars(each.index) == vars(Ledger(each.cards, shoe=1).index)
