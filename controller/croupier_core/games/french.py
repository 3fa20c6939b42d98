"""What Chemin de Fer and Baccarat en Banque share: choices, and a bank that a player holds."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from croupier_core import tableau
from croupier_core.bank import Bank, Covered, Takings
from croupier_core.cards import Card, total
from croupier_core.games.base import Choose, Draw, Game, Layout, Reveal, Step, Unread
from croupier_core.phrases import Phrase, phrase
from croupier_core.rules import Rules
from croupier_core.state import Bet, Choices, Finished

CARD, STAND, NATURAL, NO_NATURAL = "card", "stand", "natural", "no-natural"
# Banker's total and the third card that it faces, where Punto Banco's draw is a free choice.
_OPTIONAL_CELLS = ((3, 9), (5, 4))
_NATURAL_CALLS = {8: "huit", 9: "neuf"}
_SIGNS = {"win": 1, "lose": -1, "tie": 0}


class FrenchGame(Game):
    wagers: Mapping[str, str]  # titles, by name
    calls: tuple[str, ...]  # the wagers that stake the whole bank
    seats_max: int
    coups_before_passing = 0

    @abstractmethod
    def first_bank(self, rules: Rules) -> Bank: ...

    @abstractmethod
    def objection(self, bank: Bank, rules: Rules, seat: str, wager: str) -> str | None:
        """The key of a refusal, if this seat may not make this wager."""

    @abstractmethod
    def cover(self, bank: Bank, rules: Rules, bets: Sequence[Bet]) -> Bank:
        """Awards calls and stakes by priority, never by when they arrived."""

    @abstractmethod
    def after_coup(self, bank: Bank, rules: Rules, outcomes: Choices, takings: Takings) -> Bank:
        """Who holds the bank next. Money has moved already; a holder who leaves is paid out."""

    @abstractmethod
    def after_shoe(self, bank: Bank) -> Bank: ...

    @abstractmethod
    def successors(self, rules: Rules, banker: str) -> tuple[str, ...]:
        """Who may take over a bank that is passed, in order."""

    @abstractmethod
    def after_refusals(self, bank: Bank, rules: Rules) -> Bank:
        """Everybody asked has declined."""

    def sides(self, wager: str) -> tuple[str, ...]:
        """The tableaux that a wager is on, in a game that has more than one."""
        return ()

    def face_up(self, rules: Rules, index: int) -> bool:
        return index == 2

    def may_reveal(self, layout: Layout, hand: str) -> bool:
        return self.next_step(layout) == Reveal(hand)

    def announce(self, layout: Layout) -> list[Phrase]:
        shown = [hand for hand in self.hands if hand not in layout.concealed]
        calls = [
            phrase(_NATURAL_CALLS[total(layout.known(hand))], hand=hand)
            for hand in shown
            if len(layout.faces[hand]) == 2 and tableau.is_natural(layout.known(hand))
        ]
        step = self.next_step(layout)
        if isinstance(step, Draw) and layout.dealt >= 2 * len(self.hands):
            calls.append(phrase("carte"))
        return calls


def takings(bank: Bank, rules: Rules, outcomes: Mapping[str, str]) -> Takings:
    """With no outcomes, as in a void, nothing moves."""
    won: dict[tuple[str, str], int] = {}
    for part in bank.cover:
        key = (part.seat, part.bet)
        won[key] = won.get(key, 0) + part.amount * _SIGNS[outcomes.get(part.hand, "tie")]
    gain = max(-sum(won.values()), 0)
    steps = math.floor(gain * rules.cagnotte / (100 * rules.cagnotte_step) + Fraction(1, 2))
    return Takings(won, min(steps * rules.cagnotte_step, gain))


def takings_of(past: Finished | None) -> Takings:
    """By its latest result. Nothing, if no player banked it."""
    if past is None or past.bank is None:
        return Takings({}, 0)
    return takings(past.bank, past.rules, past.result.outcomes)


def accept(bets: Iterable[Bet], room: int | None) -> list[tuple[Bet, int]]:
    """Takes stakes in order, trimming the one that crosses the limit."""
    accepted = []
    for bet in bets:
        amount = bet.stake if room is None else min(bet.stake, room)
        if amount:
            accepted.append((bet, amount))
        if room is not None:
            room -= amount
    return accepted


def covered(bet: Bet, hand: str, amount: int) -> tuple[Covered, ...]:
    return (Covered(bet.client, bet.id, hand, amount),) if amount else ()


def by_priority(bets: Iterable[Bet], order: Sequence[str]) -> list[Bet]:
    return sorted(bets, key=lambda bet: order.index(bet.client))


def following(seats: Sequence[str], seat: str | None) -> tuple[str, ...]:
    """Every seat, starting with the one on this one's right."""
    start = seats.index(seat) + 1 if seat in seats else 0
    return (*seats[start:], *seats[:start])


def show(layout: Layout, *hands: str) -> Step | None:
    for hand in hands:
        if hand in layout.concealed:
            return Reveal(hand)
        if None in layout.faces[hand]:
            return Unread(hand)
    return None


def serve(layout: Layout, hand: str) -> Step | None:
    """Deals a punter the card that was asked for."""
    if layout.choices[hand] != CARD:
        return None
    if len(layout.faces[hand]) == 2:
        return Draw(hand)
    return Unread(hand) if layout.faces[hand][2] is None else None


def banker_options(banker_total: int, third: Card | None) -> set[str]:
    value = third.value if third else None
    if (banker_total, value) in _OPTIONAL_CELLS:
        return {CARD, STAND}
    return {CARD if tableau.banker_draws(banker_total, value) else STAND}


def banker_plays(layout: Layout, against: Iterable[str]) -> Step | None:
    """The banker may do whatever the table permits against any one hand still in play."""
    if len(layout.faces["banker"]) == 3:
        return None
    banker = total(layout.known("banker"))
    options = {CARD, STAND} if layout.banker_free else set()
    for hand in against:
        options |= banker_options(banker, next(iter(layout.faces[hand][2:]), None))
    choice = options.pop() if len(options) == 1 else layout.choices.get("banker")
    if choice is None:
        return Choose("banker", (CARD, STAND), "banker")
    return Draw("banker") if choice == CARD else None


def lawful_answer(cards: Sequence[Card], given: str | None) -> str | None:
    """What a punter must say of these two cards. None if it is a free choice not yet made."""
    points = total(cards)
    if points == 5:
        return given if given in (CARD, STAND) else None
    return NATURAL if points >= 8 else CARD if points < 5 else STAND
