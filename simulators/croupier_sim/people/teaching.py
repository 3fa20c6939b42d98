"""Deals a deck face up, as `croupier calibrate` asks when it learns one."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from croupier_core.cards import DECK, Card
from croupier_sim.rules.tableau import play_coup
from croupier_sim.shoes import Shoe

if TYPE_CHECKING:
    from croupier_sim.camera import Felt

# A steady dealer's pace, in seconds.
CARRY_SECONDS, HAND_SECONDS, REST_SECONDS, SWEEP_SECONDS = 0.4, 0.2, 0.7, 1.0


def deal_deck(
    shoe: Shoe,
    felt: "Felt",
    wait: Callable[[float], object],
    chance: random.Random,
    cards: Sequence[Card] = (),
) -> list[Card]:
    """Deals these cards, or a shuffled deck, one at a time. Gives all that it dealt, in order."""
    deck = chance.sample(DECK, len(DECK))
    zones = list(felt.zones)
    zone_of = {"player": zones[0], "banker": zones[-1]}
    dealt = []
    wait(SWEEP_SECONDS)
    for draws in _coups(cards or deck, deck, whole=shoe.leads):
        for card, hand, index in draws:
            shoe.draw(card, hand, index)
            wait(CARRY_SECONDS)
            felt.place(zone_of[hand], card)
            felt.reach(felt.where(zone_of[hand], index))
            wait(HAND_SECONDS)
            felt.reach(None)
            wait(REST_SECONDS)
            dealt.append(card)
        shoe.end_coup()
        wait(REST_SECONDS)
        felt.sweep()
        wait(SWEEP_SECONDS)
    return dealt


def _coups(
    cards: Sequence[Card], spare: Sequence[Card], *, whole: bool
) -> Iterator[list[tuple[Card, str, int]]]:
    """A shoe that runs the coup gives faces only for a whole one, so spare cards end the last."""
    while cards:
        draws = play_coup(chain(cards, (card for card in spare if card not in cards))).draws
        yield draws if whole else draws[: len(cards)]
        cards = cards[len(draws) :]
