"""What every game must say, and the little that it may know."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from croupier_core import tableau
from croupier_core.cards import Card, total
from croupier_core.frozen import Frozen
from croupier_core.phrases import Phrase
from croupier_core.roads import Mark
from croupier_core.rules import Rules
from croupier_core.state import Choices, Hands


@dataclass(frozen=True)
class Layout(Frozen):
    """A coup as the room sees it. Games decide from this alone, so no prompt can leak a card."""

    faces: Mapping[str, tuple[Card | None, ...]]
    concealed: frozenset[str] = frozenset()  # hands that hold a face-down card
    choices: Choices = field(default_factory=dict)
    banker_free: bool = False  # the banker may draw or stand at will

    @property
    def dealt(self) -> int:
        return sum(map(len, self.faces.values()))

    def known(self, hand: str) -> tuple[Card, ...]:
        return tuple(filter(None, self.faces[hand]))


@dataclass(frozen=True)
class Draw:
    hand: str


@dataclass(frozen=True)
class Reveal:
    hand: str


@dataclass(frozen=True)
class Unread:
    """The hand is face up, but nothing has read all of it."""

    hand: str


@dataclass(frozen=True)
class Choose:
    hand: str
    options: tuple[str, ...]
    question: str


@dataclass(frozen=True)
class Complete:
    pass


Step = Draw | Reveal | Unread | Choose | Complete


class Game(ABC):
    hands: tuple[str, ...]  # in dealing order
    decks = 8

    @abstractmethod
    def next_step(self, layout: Layout) -> Step: ...

    @abstractmethod
    def face_up(self, rules: Rules, index: int) -> bool:
        """Whether a hand's card at `index` is exposed as it is dealt."""

    @abstractmethod
    def announce(self, layout: Layout) -> list[Phrase]:
        """What the dealer calls out before the next step, such as "Player stands."."""

    def title(self, hand: str) -> str:
        return hand.title()

    def may_reveal(self, layout: Layout, hand: str) -> bool:
        return hand in layout.concealed

    def lawful(self, hands: Hands, choices: Choices) -> Choices:
        """The choices, with any that these cards did not permit put right."""
        return choices

    def by_the_table(self, layout: Layout, hand: str) -> bool:
        """Whether Punto Banco's tableau gives this hand a card, against any other."""
        own = total(layout.known(hand))
        if hand != "banker":
            return own <= 5
        others = (layout.known(other) for other in self.hands if other != hand)
        thirds = (cards[2:] for cards in others if not tableau.is_natural(cards))
        return any(tableau.banker_draws(own, total(third) if third else None) for third in thirds)

    def mark(self, hands: Hands) -> Mark | None:
        """The winner, as the roads show it. None for a game with no single winner."""
        player, banker = hands["player"], hands["banker"]
        return Mark(
            tableau.winner(player, banker),
            player_pair=tableau.is_pair(player),
            banker_pair=tableau.is_pair(banker),
            natural=tableau.is_natural(player) or tableau.is_natural(banker),
        )

    def outcomes(self, hands: Hands) -> dict[str, str]:
        bank = total(hands["banker"])
        leads = {hand: total(hands[hand]) - bank for hand in self.hands if hand != "banker"}
        return {h: "win" if by > 0 else "lose" if by < 0 else "tie" for h, by in leads.items()}

    def allot(self, cards: Sequence[Card], layout: Layout) -> tuple[str, ...]:
        """The hand that each card belongs to, by shoe order and the layout's choices.

        Surplus cards get none.
        """
        faces: dict[str, tuple[Card, ...]] = dict.fromkeys(self.hands, ())
        order = []
        for card in cards:
            step = self.next_step(layout.with_(faces=faces))
            if not isinstance(step, Draw):
                break
            faces[step.hand] += (card,)
            order.append(step.hand)
        return tuple(order)

    def corrected(self, layout: Layout) -> Layout:
        """A fully exposed layout, with the choices that should have been made."""
        if layout.dealt < 2 * len(self.hands):
            return layout
        hands = {hand: layout.known(hand) for hand in self.hands}
        return layout.with_(choices=self.lawful(hands, layout.choices))
