"""Chemin de Fer: the bank passes round the table, and one punter, the ponte, plays against it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from croupier_core import tableau
from croupier_core.bank import Bank, Takings
from croupier_core.games import french
from croupier_core.games.base import Choose, Complete, Draw, Layout, Step
from croupier_core.games.french import CARD, NATURAL, STAND, FrenchGame
from croupier_core.rules import Rules
from croupier_core.state import Bet, Choices, Hands

SUIVI, BANCO, WITH_THE_TABLE = "banco-suivi", "banco", "banco-avec-la-table"


class CheminDeFer(FrenchGame):
    hands = ("player", "banker")
    decks = 6
    seats_max = 15
    calls = (SUIVI, BANCO, WITH_THE_TABLE)  # highest priority first
    wagers = MappingProxyType(
        {
            "player": "Ponte",
            BANCO: "Banco",
            SUIVI: "Banco suivi",
            WITH_THE_TABLE: "Banco avec la table",
        }
    )

    def title(self, hand: str) -> str:
        return "Ponte" if hand == "player" else "Banker"

    def next_step(self, layout: Layout) -> Step:
        if layout.dealt < 4:
            return Draw(self.hands[layout.dealt % 2])
        # The same three answers on every hand, or the question itself would betray the cards.
        if "player" not in layout.choices:
            return Choose("player", (CARD, STAND, NATURAL), "player")
        if layout.choices["player"] == NATURAL:
            return french.show(layout, "player", "banker") or Complete()
        step = french.show(layout, "banker")
        if not step and not tableau.is_natural(layout.known("banker")):
            step = french.serve(layout, "player") or french.banker_plays(layout, ["player"])
        return step or french.show(layout, *self.hands) or Complete()

    def lawful(self, hands: Hands, choices: Choices) -> Choices:
        answers = {
            **choices,
            "player": french.lawful_answer(hands["player"][:2], choices.get("player")),
        }
        return {key: answer for key, answer in answers.items() if answer}

    def first_bank(self, rules: Rules) -> Bank:
        return Bank(asked=rules.seats)

    def objection(self, bank: Bank, rules: Rules, seat: str, wager: str) -> str | None:
        if wager == SUIVI and seat != bank.suivi:
            return "not-suivi"
        return None

    def cover(self, bank: Bank, rules: Rules, bets: Sequence[Bet]) -> Bank:
        order = (*french.following(rules.seats, bank.holder), *rules.standing)
        bets = french.by_priority(bets, order)
        stakes = [bet for bet in bets if bet.wager not in self.calls]
        call = next((bet for name in self.calls for bet in bets if bet.wager == name), None)
        if call is None:
            accepted = french.accept(stakes, bank.amount)
            totals: Counter[str] = Counter()
            for bet, amount in accepted:
                totals[bet.client] += amount
            ponte = max(totals, key=totals.__getitem__)  # the earlier of equals
        else:
            shared = call.wager == WITH_THE_TABLE
            accepted = french.accept(stakes, bank.amount // 2 if shared else 0)
            accepted.insert(0, (call, bank.amount - sum(amount for _, amount in accepted)))
            ponte = call.client
        cover = tuple(c for bet, amount in accepted for c in french.covered(bet, "player", amount))
        at_risk = sum(part.amount for part in cover)
        return replace(
            bank,
            amount=at_risk if rules.uncovered_bank == "returned" else bank.amount,
            cover=cover,
            banco=(ponte,) if call and call.wager != WITH_THE_TABLE else (),
            players={"player": ponte},
        )

    def after_coup(self, bank: Bank, rules: Rules, outcomes: Choices, takings: Takings) -> Bank:
        if outcomes["player"] == "tie":
            return bank if bank.suivi in bank.banco else replace(bank, suivi=None)
        if outcomes["player"] == "lose":
            return replace(bank, suivi=next(iter(bank.banco), None))
        asked = french.following(rules.seats, bank.passed_by or bank.holder)
        return replace(bank, holder=None, asked=asked, passed_by=None, suivi=None)

    def after_shoe(self, bank: Bank) -> Bank:
        return bank

    def successors(self, rules: Rules, banker: str) -> tuple[str, ...]:
        return french.following(rules.seats, banker)[:-1]

    def after_refusals(self, bank: Bank, rules: Rules) -> Bank:
        asked = french.following(rules.seats, bank.passed_by or bank.asked[-1])
        return replace(bank, asked=asked, asking=None, passed_by=None)
