"""Each French game's croupier: its hands, its script, its ledger and its named outcomes."""

from collections.abc import Callable
from itertools import product
from types import MappingProxyType

from croupier_sim.games import french_rules
from croupier_sim.games.french import FrenchDealer
from croupier_sim.games.french_ledger import BanqueLedger, CheminDeFerLedger
from croupier_sim.games.french_rules import SIDES, Play
from croupier_sim.rules.tableau import total

_VERBS = {"wins": "win", "loses": "lose", "ties": "tie"}


def _ending(**wanted: str) -> Callable[[Play], bool]:
    return lambda play: wanted.items() <= play.outcomes().items()


def _everywhere(outcome: str) -> Callable[[Play], bool]:
    return lambda play: set(play.outcomes().values()) == {outcome}


def _natural(hand: str) -> Callable[[Play], bool]:
    return lambda play: play.natural(hand)


_SHARED: dict[str, Callable[[Play], bool]] = {
    "banker": _everywhere("lose"),
    "ponte": _everywhere("win"),
    "player": _everywhere("win"),
    "tie": _everywhere("tie"),
    "natural": lambda play: any(map(play.natural, play.cards)),
    "banker-natural": _natural("banker"),
    "banker-chooses": lambda play: "banker" in play.said,
}


class CheminDeFerDealer(FrenchDealer):
    hands = ("player", "banker")
    decks = 6
    script = staticmethod(french_rules.chemin_de_fer)
    bookkeeper = CheminDeFerLedger
    outcomes = MappingProxyType(
        {
            **_SHARED,
            "ponte-natural": _natural("player"),
            "ponte-chooses": lambda play: total(play.cards["player"][:2]) == 5,
            "six-cards": lambda play: len(play.in_shoe_order()) == 6,
        }
    )


class BanqueDealer(FrenchDealer):
    hands = (*SIDES, "banker")
    decks = 3
    last_hand = "finish"
    script = staticmethod(french_rules.banque)
    bookkeeper = BanqueLedger
    outcomes = MappingProxyType(
        {
            **_SHARED,
            **{f"{side}-natural": _natural(side) for side in SIDES},
            **{f"{side}-{v}": _ending(**{side: _VERBS[v]}) for side, v in product(SIDES, _VERBS)},
            **{
                f"right-{right}-left-{left}": _ending(right=_VERBS[right], left=_VERBS[left])
                for right, left in product(_VERBS, _VERBS)
            },
            "nine-cards": lambda play: len(play.in_shoe_order()) == 9,
        }
    )
