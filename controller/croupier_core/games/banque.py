"""Baccarat en Banque: one banker plays a single hand against two tableaux."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from croupier_core import tableau
from croupier_core.bank import Bank, Covered, Takings
from croupier_core.games import french
from croupier_core.games.base import Choose, Complete, Draw, Layout, Step
from croupier_core.games.french import CARD, NATURAL, NO_NATURAL, STAND, FrenchGame
from croupier_core.rules import Rules
from croupier_core.state import Bet, Choices, Hands

SIDES = ("right", "left")
A_CHEVAL = "a-cheval"
BANCO_ATTEMPTS = 3


class Banque(FrenchGame):
    hands = (*SIDES, "banker")
    decks = 3
    seats_max = 10
    coups_before_passing = 1
    calls = ("banco-right", "banco-left", "banco-a-cheval")
    wagers = MappingProxyType(
        {
            "right": "Right",
            "left": "Left",
            A_CHEVAL: "À cheval",
            "banco-right": "Banco, right",
            "banco-left": "Banco, left",
            "banco-a-cheval": "Banco à cheval",
        }
    )

    def next_step(self, layout: Layout) -> Step:
        if layout.dealt < 6:
            return Draw(self.hands[layout.dealt % 3])
        in_play: list[str] = []
        for hand in self.hands:
            if hand == "banker" and not in_play:
                break
            declared = layout.choices.get(_declaration(hand))
            if declared is None:
                return Choose(hand, (NATURAL, NO_NATURAL), _declaration(hand))
            if declared == NO_NATURAL:
                in_play.append(hand)
            elif step := french.show(layout, hand):
                return step
        step = self._third_cards(layout, in_play[:-1]) if "banker" in in_play else None
        return step or french.show(layout, *self.hands) or Complete()

    def _third_cards(self, layout: Layout, sides: list[str]) -> Step | None:
        for side in sides:
            if side not in layout.choices:
                return Choose(side, (CARD, STAND), side)
            if step := french.serve(layout, side):
                return step
        step = french.show(layout, "banker")
        if step or tableau.is_natural(layout.known("banker")):
            return step
        return french.banker_plays(layout, sides)

    def lawful(self, hands: Hands, choices: Choices) -> Choices:
        answers: dict[str, str | None] = dict(choices)
        for hand in self.hands:
            natural = tableau.is_natural(hands[hand][:2])
            answers[_declaration(hand)] = NATURAL if natural else NO_NATURAL
            if hand in SIDES:
                answers[hand] = french.lawful_answer(hands[hand][:2], choices.get(hand))
        return {key: answer for key, answer in answers.items() if answer}

    def mark(self, hands: Hands) -> None:
        return None

    def outcomes(self, hands: Hands) -> dict[str, str]:
        outcomes = super().outcomes(hands)
        if not tableau.is_natural(hands["banker"]):  # not even a drawn 9 catches a natural
            outcomes |= {side: "win" for side in SIDES if tableau.is_natural(hands[side])}
        return outcomes

    def sides(self, wager: str) -> tuple[str, ...]:
        side = wager.removeprefix("banco-")
        return SIDES if side == A_CHEVAL else (side,)

    def first_bank(self, rules: Rules) -> Bank:
        return Bank()

    def objection(self, bank: Bank, rules: Rules, seat: str, wager: str) -> str | None:
        own = side_of(rules, seat)
        if own and wager.removeprefix("banco-") not in (own, A_CHEVAL):
            return f"wrong-side/{own}"
        if wager in self.calls and rules.bank_limit == "open":
            return "not-offered/open-bank"
        if wager in self.calls and bank.lost_bancos.get(seat, 0) >= BANCO_ATTEMPTS:
            return "barred"
        return None

    def cover(self, bank: Bank, rules: Rules, bets: Sequence[Bet]) -> Bank:
        bets = french.by_priority(bets, (*rules.seats, *rules.standing))
        calls = [bet for bet in bets if bet.wager in self.calls]
        rivals = [next((c for c in calls if side_of(rules, c.client) == s), None) for s in SIDES]
        if rivals[0] and rivals[1]:
            right, left = _halves(bank.amount)
            cover = french.covered(rivals[0], "right", right) + french.covered(
                rivals[1], "left", left
            )
        elif calls:
            cover = _laid(calls[0], bank.amount)
        else:
            accepted = french.accept(bets, None if rules.bank_limit == "open" else bank.amount)
            cover = tuple(part for bet, amount in accepted for part in _laid(bet, amount))
        if not calls:
            players = {s: seat for s in SIDES if (seat := _holder(bank, rules, s, cover))}
            return replace(bank, cover=cover, players=players)
        callers = {part.seat for part in cover}
        return replace(
            bank,
            cover=cover,
            banco=tuple(call.client for call in calls if call.client in callers),
            players={part.hand: part.seat for part in cover},
        )

    def after_coup(self, bank: Bank, rules: Rules, outcomes: Choices, takings: Takings) -> Bank:
        lost, next_players = dict(bank.lost_bancos), dict(bank.next_players)
        for seat in bank.banco:
            lost[seat] = lost.get(seat, 0) + (takings.net(seat) < 0)
        for side, seat in () if bank.banco else bank.players.items():  # a caller takes no turn
            lost_them = outcomes[side] == "lose"
            next_players[side] = french.following(rules.seats, seat)[0] if lost_them else seat
        bank = replace(bank, lost_bancos=lost, next_players=next_players)
        if bank.amount > 0:
            return bank
        callers = tuple(seat for seat in bank.banco if seat in rules.seats)
        asked = callers if callers and rules.banco_takes_bank else (str(bank.holder),)
        return replace(bank, holder=None, asked=asked, passed_by=bank.holder)

    def after_shoe(self, bank: Bank) -> Bank:
        return replace(bank, holder=None, asked=(), asking=None, passed_by=None)

    def successors(self, rules: Rules, banker: str) -> tuple[str, ...]:
        return tuple(seat for seat in rules.seats if seat != banker)

    def after_refusals(self, bank: Bank, rules: Rules) -> Bank:
        return replace(bank, asked=(), asking=None)


def side_of(rules: Rules, seat: str) -> str | None:
    """Seats are listed by priority: first right, first left, second right, and so on."""
    return SIDES[rules.seats.index(seat) % 2] if seat in rules.seats else None


def _declaration(hand: str) -> str:
    return f"{hand}-natural"


def _halves(amount: int) -> tuple[int, int]:
    return amount - amount // 2, amount // 2


def _laid(bet: Bet, amount: int) -> tuple[Covered, ...]:
    side = bet.wager.removeprefix("banco-")
    if side != A_CHEVAL:
        return french.covered(bet, side, amount)
    right, left = _halves(amount)
    return french.covered(bet, "right", right) + french.covered(bet, "left", left)


def _holder(bank: Bank, rules: Rules, side: str, cover: Sequence[Covered]) -> str | None:
    """The next of this side's seats to have money on it. With none, the croupier plays the hand."""
    due = bank.next_players.get(side)
    staked = {part.seat for part in cover if part.hand == side}
    in_turn = filter(None, (due, *french.following(rules.seats, due)))
    return next((seat for seat in in_turn if seat in staked and side_of(rules, seat) == side), None)
