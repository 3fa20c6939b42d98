"""The Punto Banco dealer, who checks every prompt and result against a chart of their own."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from croupier_core.cards import Card, parse_cards
from croupier_sim.client import Body
from croupier_sim.dealer import RESULT_SECONDS, Dealer
from croupier_sim.errors import Discrepancy
from croupier_sim.games import pays
from croupier_sim.rules import Coup, play_coup

DRAGON_TAIL_COUPS = 9  # three more than the big road has rows
_TRIES_MAX = 20_000


def _paying(wager: str) -> Callable[[Coup], bool]:
    return lambda coup: pays.ODDS[wager](coup) > 0


_OUTCOMES: dict[str, Callable[[Coup], bool]] = {
    **{
        wager: _paying(wager)
        for wager in pays.ODDS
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
    _tie_extended_shoe = 0

    @classmethod
    def check_coup(cls, cards: Sequence[Card]) -> None:
        if spare := cards[len(play_coup(cards).draws) :]:
            raise ValueError(f"The coup is complete before {spare[0]}, which would be an overdraw.")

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
            self.check_coup([*begun, *cards])
            self._stack.stack(cards)
        self.takes_bets()
        return self.finishes_coup()

    def finishes_coup(self) -> Body:
        self._ready_shoe()
        while self.steps():
            pass
        coup = self._coup
        expected = _result_of(coup)
        if self._surplus and self._shoe_leads:
            self.discards_overdraw()
        if self.options.protocol == "results":
            keys = ("winner", "player_pair", "banker_pair", "natural")
            self.screen.key_in("enter_result", **{key: expected[key] for key in keys})
            self.coup, expected["hands"] = self.screen.state["last_result"]["coup"], {}
        elif self._line and self._line.shoe.in_coup:
            self.presses_result()
        if self.coup is not None:
            self.ledger.coups[self.coup] = partial(pays.returned, self.options, coup)
        result = self._published(expected) if self.screen.lit else expected
        self.dealt.append(expected)
        self._extend_shoe_on_a_tie(coup)
        self._pause(RESULT_SECONDS)
        self.sweeps()
        self._check_end_of_shoe()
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
    def fancies(cls, chance: random.Random, state: Body, board: Body) -> list[tuple[str, int]]:
        return pays.fancy(chance, board, state["number"])

    def corrects(self, coup: int, cards: Sequence[Card]) -> dict[str, Sequence[Card]]:
        self.check_coup(cards)
        played = play_coup(cards)
        self.ledger.coups[coup] = partial(pays.returned, self.options, played)
        return {"player": played.player, "banker": played.banker}

    def _face_up(self, index: int) -> bool:
        return self.options.deal == "face-up"

    @property
    def _coup(self) -> Coup:
        return Coup(tuple(self.cards["player"]), tuple(self.cards["banker"]))

    def _find(self, outcome: str, begun: list[Card]) -> list[Card]:
        left = self._stack.cards
        for _ in range(_TRIES_MAX if len(left) >= 6 else 0):
            coup = play_coup([*begun, *self._random.sample(left, 6)])
            if _OUTCOMES[outcome](coup):
                return [card for card, _, _ in coup.draws[len(begun) :]]
        raise ValueError(f"The cards left in the shoe cannot make {outcome}. Start a new shoe.")

    def _expect(self, action: str, hand: str) -> None:
        """Waits until the table has caught up with the felt, and then its prompt must be this."""
        if self.options.protocol == "results" or not self.checks_prompts:
            return
        sizes = {hand: len(cards) for hand, cards in self.cards.items()}
        state = self.screen.wait_unless_held(
            lambda state: (
                self._is_over(state) or (_sizes(state) == sizes and _code(state) != "camera")
            ),
            f"the prompt to {action} for {hand.title()}",
        )
        # A camera that is shown other cards than the shoe read may prompt for those.
        if not state or self._felt_differs:
            return
        if self._is_over(state):
            raise Discrepancy(f"Coup {self.coup} ended early, with {_describe(self._coup)}.")
        prompt = state["prompt"]
        withheld = self._shoe_leads and not self.options.faces_at_draw
        excused = ["follow-shoe"] if withheld and sum(sizes.values()) >= 4 else []
        if not any(sizes.values()):
            excused += ["betting", "open-betting", "paused"]
        if (prompt["action"], prompt["to"]) != (action, hand) and _code(state) not in excused:
            raise Discrepancy(
                f"With {_describe(self._coup)}, the rules say {action} for {hand.title()}, "
                f"but the table prompts {prompt['text']!r}."
            )

    def _key_in_faces(self) -> None:
        """A table with no reader learns a squeezed card when it is turned."""
        if self.screen.keyed and not (self._concealed and len(self._coup.draws) == 4):
            for hand in self.hands:
                shown = self.screen.state["hands"][hand]["cards"]
                for card, seen in zip(self.cards[hand], shown, strict=False):
                    if seen is None:
                        self.screen.key_in("enter_card", card=card)

    def _is_over(self, state: Body) -> bool:
        return bool(state["last_result"]) and state["last_result"]["coup"] == self.coup

    def _published(self, expected: Body) -> Body:
        client = self.screen.client
        assert client
        if self.coup is None:
            self.coup = client.state["coup"]
        state = self.screen.wait_unless_held(
            lambda state: self._is_over(state) or state["prompt"]["action"] == "confirm",
            "the result",
        )
        if not self._is_over(state):
            # The camera may make up its mind first.
            self.screen.command("confirm", coup=self.coup, tolerate=["stale", "not-now"])
            self.screen.wait_unless_held(self._is_over, "the confirmed result")
        result = client.wait(
            lambda: next((r for r in reversed(client.results) if r["coup"] == self.coup), None),
            "the result's message",
        )
        for key, value in expected.items():
            if value != {} and result[key] != value:
                raise Discrepancy(
                    f"Coup {self.coup} was dealt as {_describe(self._coup)}, so its {key} "
                    f"should be {value}, but the table published {result[key]}."
                )
        return result

    def _extend_shoe_on_a_tie(self, coup: Coup) -> None:
        earned = self.options.house("last_hand", "") == "finish-unless-tie" and coup.winner == "tie"
        if earned and self._coups_left == 1 and self._tie_extended_shoe != self._shoes:
            self._coups_left, self._tie_extended_shoe = 2, self._shoes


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


def _sizes(state: Body) -> dict[str, int]:
    return {hand: len(view["cards"]) for hand, view in state["hands"].items()}


def _code(state: Body) -> str:
    return str(state["prompt"]["code"])


def _describe(coup: Coup) -> str:
    return f"Player {' '.join(coup.player) or 'empty'}, Banker {' '.join(coup.banker) or 'empty'}"
