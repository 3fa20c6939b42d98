"""How the French games' cards are played, sharing no code with the controller."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from croupier_core.cards import Card
from croupier_sim.rules.tableau import total

CARD, STAND, NATURAL, NO_NATURAL = "card", "stand", "natural", "no-natural"
ANSWERS = (CARD, STAND, NATURAL, NO_NATURAL)
SIDES = ("right", "left")

# One row for each banker's total. Columns: a third card worth 0 to 9, then the punter stood.
_BANKER_CHART = (
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDDDD D",
    "DDDDDDDD-? D",
    "--DDDDDD-- D",
    "----?DDD-- D",
    "------DD-- -",
    "---------- -",
)
_CELLS = {"D": (CARD,), "-": (STAND,), "?": (CARD, STAND)}


class Move(NamedTuple):
    """To `draw`, `reveal` or `choose`. A question comes with the answers that the rules allow."""

    action: str
    hand: str
    question: str = ""
    lawful: tuple[str, ...] = ()


Moves = Iterator[Move]


@dataclass
class Play:
    """A coup so far. Each verb yields what has yet to be done of it."""

    cards: dict[str, list[Card]]
    concealed: set[str] = field(default_factory=set)
    said: dict[str, str] = field(default_factory=dict)
    banker_free: bool = False

    def natural(self, hand: str) -> bool:
        return total(self.cards[hand][:2]) > 7

    def outcomes(self) -> dict[str, str]:
        def strength(hand: str) -> tuple[bool, int]:
            return self.natural(hand), total(self.cards[hand])

        bank = strength("banker")
        return {
            hand: "win" if strength(hand) > bank else "lose" if strength(hand) < bank else "tie"
            for hand in self.cards
            if hand != "banker"
        }

    def in_shoe_order(self) -> list[Card]:
        return [card for n in range(3) for hand in self.cards.values() for card in hand[n : n + 1]]

    def deal(self) -> Moves:
        for size in (1, 2):
            yield from (Move("draw", hand) for hand, held in self.cards.items() if len(held) < size)

    def show(self, *hands: str) -> Moves:
        yield from (Move("reveal", hand) for hand in hands if hand in self.concealed)

    def ask(self, hand: str, question: str, lawful: tuple[str, ...]) -> Moves:
        if question not in self.said:
            yield Move("choose", hand, question, lawful)

    def ask_punter(self, hand: str, with_a_natural: str) -> Moves:
        points = total(self.cards[hand][:2])
        drawing = _CELLS["DDDDD?----"[points]]
        yield from self.ask(hand, hand, (with_a_natural,) if points > 7 else drawing)

    def serve(self, hand: str) -> Moves:
        if self.said[hand] == CARD and len(self.cards[hand]) == 2:
            yield Move("draw", hand)

    def banker_plays(self, against: Sequence[str]) -> Moves:
        if len(self.cards["banker"]) > 2:
            return
        row = _BANKER_CHART[total(self.cards["banker"])]
        cells = {row[total(third) if (third := self.cards[hand][2:]) else -1] for hand in against}
        if self.banker_free or cells not in ({"D"}, {"-"}):
            yield from self.ask("banker", "banker", (CARD, STAND))
            yield from self.serve("banker")
        elif cells == {"D"}:
            yield Move("draw", "banker")


Script = Callable[[Play], Moves]
"""Its first move is the next one. Nothing is to be read beyond that."""


def chemin_de_fer(play: Play) -> Moves:
    yield from play.deal()
    yield from play.ask_punter("player", NATURAL)
    if play.said["player"] != NATURAL:
        yield from play.show("banker")
        if not play.natural("banker"):
            yield from play.serve("player")
            yield from play.banker_plays(["player"])
    yield from play.show("player", "banker")


def banque(play: Play) -> Moves:
    def declare(hand: str) -> Moves:
        question = f"{hand}-natural"
        yield from play.ask(hand, question, (NATURAL if play.natural(hand) else NO_NATURAL,))
        if play.said[question] == NATURAL:
            yield from play.show(hand)

    yield from play.deal()
    for side in SIDES:
        yield from declare(side)
    if sides := [side for side in SIDES if play.said[f"{side}-natural"] == NO_NATURAL]:
        yield from declare("banker")
        if play.said["banker-natural"] == NO_NATURAL:
            for side in sides:
                yield from play.ask_punter(side, STAND)
                yield from play.serve(side)
            yield from play.show("banker")
            if not play.natural("banker"):
                yield from play.banker_plays(sides)
    yield from play.show(*SIDES, "banker")


def endings(script: Script, play: Play, cards: Sequence[Card]) -> Iterator[Play]:
    """Each lawful way to finish the coup from the front of these cards, those that draw first."""
    move = next(script(play), None)
    if move is None:
        yield play
    elif move.action == "choose":
        for answer in move.lawful:
            yield from endings(script, _after(play, said={move.question: answer}), cards)
    elif cards:
        yield from endings(script, _after(play, drawn={move.hand: cards[:1]}), cards[1:])


def _after(
    play: Play,
    *,
    said: Mapping[str, str] | None = None,
    drawn: Mapping[str, Sequence[Card]] | None = None,
) -> Play:
    cards = {hand: [*held, *(drawn or {}).get(hand, ())] for hand, held in play.cards.items()}
    return Play(cards, set(), {**play.said, **(said or {})}, play.banker_free)
