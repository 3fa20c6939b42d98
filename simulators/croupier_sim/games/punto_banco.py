"""The Punto Banco dealer, who checks every prompt and result against a chart of their own."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from croupier_core.cards import Card, parse_cards
from croupier_sim.common.options import Options
from croupier_sim.games import checks, pays
from croupier_sim.network.client import Body
from croupier_sim.people.dealer import RESULT_SECONDS, TRIES_MAX, Dealer
from croupier_sim.rules.tableau import Coup, play_coup

DRAGON_TAIL_COUPS = 9  # three more than the big road has rows


def _paying(wager: str) -> Callable[[Coup], bool]:
    return lambda coup: pays.WAGERS[wager].odds(coup) > 0


_OUTCOMES: dict[str, Callable[[Coup], bool]] = {
    **{
        wager: _paying(wager)
        for wager in pays.WAGERS
        if not wager.startswith(("banker-s", "banker-e"))
    },
    "pair": _paying("either-pair"),
    "both-pairs": lambda c: c.player_pair and c.banker_pair,
    "natural": lambda c: c.natural,
    "six-cards": lambda c: len(c.draws) == 6,
}


class PuntoBancoDealer(Dealer):
    hands = ("player", "banker")
    decks = 8
    protocol = "angel-eye"
    outcomes = (*_OUTCOMES, "dragon-tail")

    @classmethod
    def check_coup(cls, cards: str, options: Options) -> None:
        _whole_coup(parse_cards(cards))

    @property
    def next_hand(self) -> str | None:
        position = self._coup.next_position
        return position[0] if position else None

    def deals(self, what: str = "") -> Body:
        name = "-".join(what.lower().split())
        if name == "dragon-tail":
            return [self.deals("banker") for _ in range(DRAGON_TAIL_COUPS)][-1]
        named = () if name in _OUTCOMES else parse_cards(what)
        self.screen.wait_unless_held(bool, "the table")
        self._ready_shoe(named)
        begun = [card for card, _, _ in self._coup.draws] + ([self._kept] if self._kept else [])
        cards = self._find(name, begun) if name in _OUTCOMES else named
        if cards:
            _whole_coup([*begun, *cards])
            self._shoe.stack.stack(cards)
        self.takes_bets()
        return self.finishes_coup()

    def finishes_coup(self) -> Body:
        self._ready_shoe()
        while self.steps():
            pass
        coup = self._coup
        expected = _result_of(coup)
        if self._surplus and self._shoe.leads:
            self.discards_overdraw()
        if self.options.protocol == "results":
            keys = ("winner", "player_pair", "banker_pair", "natural")
            self.screen.key_in("enter_result", **{key: expected[key] for key in keys})
            self.coup, expected["hands"] = self.screen.state["last_result"]["coup"], {}
        elif self._line and self._line.shoe.in_coup:
            self.presses_result()
        if self.coup is not None:
            self.ledger.coups[self.coup] = partial(pays.payout, self.options, coup)
        result = self._published(expected) if self.screen.lit else expected
        self.dealt.append(expected)
        if coup.winner == "tie":
            self._shoe.note_tie()
        self.options.pause(RESULT_SECONDS)
        self.sweeps()
        self._shoe.check_end()
        return result

    def steps(self) -> bool:
        opening = len(self._coup.draws) < 4
        if self._kept:
            self.draws()
        elif self._concealed and not opening:
            hand = next(hand for hand in self.hands if hand in self._concealed)
            self._expect("reveal", hand)
            self.reveals(hand)
            self._key_in_faces()
        elif drawing := self.next_hand:
            self._expect("draw", drawing)
            self.draws()
        else:
            return False
        return True

    @classmethod
    def fancies(
        cls, chance: random.Random, state: Body, board: Body, seat: str
    ) -> list[tuple[str, int]]:
        return pays.fancy(chance, board, state["number"])

    def corrects(self, coup: int, cards: str) -> dict[str, Sequence[Card]]:
        played = _whole_coup(parse_cards(cards))
        self.ledger.coups[coup] = partial(pays.payout, self.options, played)
        return {"player": played.player, "banker": played.banker}

    def _face_up(self, index: int) -> bool:
        return self.options.deal == "face-up"

    @property
    def _coup(self) -> Coup:
        return Coup(tuple(self.cards["player"]), tuple(self.cards["banker"]))

    def _find(self, outcome: str, begun: list[Card]) -> list[Card]:
        left = self._shoe.stack.cards
        for _ in range(TRIES_MAX if len(left) >= 6 else 0):
            coup = play_coup([*begun, *self._random.sample(left, 6)])
            if _OUTCOMES[outcome](coup):
                return [card for card, _, _ in coup.draws[len(begun) :]]
        raise ValueError(f"The cards left in the shoe cannot make {outcome}. Start a new shoe.")

    def _expect(self, action: str, hand: str) -> None:
        """Waits until the table has caught up with the felt, and then its prompt must be this."""
        if self.options.protocol == "results" or not self.checks_prompts:
            return
        state = checks.caught_up(self.screen, self.coup, self.cards, f"{action} for {hand.title()}")
        # A camera that is shown other cards than the shoe read may prompt for those.
        if not state or self._felt_differs:
            return
        dealt = len(self._coup.draws)
        withheld = self._shoe.leads and not self.options.faces_at_draw
        excused = ["follow-shoe"] if withheld and dealt >= 4 else []
        if not dealt:
            excused += ["betting", "open-betting", "no-betting", "paused"]
        if state["prompt"]["code"] not in excused:
            checks.check_prompt(state, self.coup, self.cards, action, hand)

    def _key_in_faces(self) -> None:
        """A table with no reader learns a squeezed card when it is turned."""
        if self.screen.keyed and not (self._concealed and len(self._coup.draws) == 4):
            for hand in self.hands:
                shown = self.screen.state["hands"][hand]["cards"]
                for card, seen in zip(self.cards[hand], shown, strict=False):
                    if seen is None:
                        self.screen.key_in("enter_card", card=card)

    def _published(self, expected: Body) -> Body:
        self._note_coup()
        return checks.published(self.screen, self.coup, self.cards, expected)


def _whole_coup(cards: Sequence[Card]) -> Coup:
    coup = play_coup(cards)
    if spare := cards[len(coup.draws) :]:
        raise ValueError(f"The coup is complete before {spare[0]}, which would be an overdraw.")
    return coup


def _result_of(coup: Coup) -> Body:
    return {
        "status": "final",
        "hands": {
            "player": {"cards": list(coup.player), "total": coup.player_total},
            "banker": {"cards": list(coup.banker), "total": coup.banker_total},
        },
        "winner": coup.winner,
        "outcomes": {"player": {"player": "win", "banker": "lose", "tie": "tie"}[coup.winner]},
        "player_pair": coup.player_pair,
        "banker_pair": coup.banker_pair,
        "natural": coup.natural,
    }
