"""One shoe after another, each from its shuffle and burn to its cut card and last hand."""

from collections.abc import Sequence
from typing import Any

from croupier_core.cards import Card
from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.network.line import Line
from croupier_sim.people.screen import Screen
from croupier_sim.rules.tableau import burn_count
from croupier_sim.shoes.stack import Stack

_BURN_SECONDS = 0.25


class ShoeLife:
    """`decks` and `last_hand` are the game's own, for a house that does not set them."""

    def __init__(
        self, options: Options, screen: Screen, line: Line | None, *, decks: int, last_hand: str
    ) -> None:
        self.stack = Stack(0, decks=0)
        self.number = 0
        self._options = options
        self._screen = screen
        self._line = line
        self._decks = options.house("decks", decks)
        self._last_hand = options.house("last_hand", last_hand)
        self._coups_left: int | None = 0  # None until the cut card is out
        self._extended = False

    @property
    def leads(self) -> bool:
        """The shoe runs the coup itself, and does not merely read cards."""
        return self._line is not None and self._line.shoe.leads

    @property
    def is_over(self) -> bool:
        return self._coups_left == 0

    @property
    def cut_card_is_out(self) -> bool:
        return self._coups_left is not None

    @property
    def on_last_coup(self) -> bool:
        return self._coups_left == 1

    def shuffle(self) -> None:
        self.number += 1
        seed = f"{self._options.seed}/{self.number}"
        self.stack = Stack(seed, self._decks, self._options.house("cut_depth", 14))
        self._coups_left, self._extended = None, False

    def start(self, sparing: Sequence[Card]) -> None:
        """Shuffles and burns, and waits until the table has followed."""
        screen = self._screen
        self.shuffle()
        self.stack.bury(sparing)
        before = screen.state.get("shoe")
        if not self.leads and screen.lit:
            untouched = before and not screen.state["cards"]["drawn"]
            # A shoe that the table has joined would take a burn for a coup.
            joined = screen.board.get("partial") and self._burn_rule != "none"
            asked = screen.state["prompt"]["code"] == "join-shoe"
            if untouched and not (screen.state["number"] or joined or asked):
                before = None
            else:
                screen.command("new_shoe")
        elif screen.state.get("phase") == "burning" and not screen.state["cards"]["drawn"]:
            before = None  # it was started at the console, and awaits this burn
        burned = self._burn()
        screen.wait(
            lambda state: state["shoe"] != before and state["cards"]["burned"] == burned,
            f"a new shoe, with {burned} cards burned",
        )

    def take_card(self, *, in_coup: bool) -> Card:
        if self.stack.at_cut_card:
            self._cut_card(in_coup)
        return self.stack.draw()

    def note_tie(self) -> None:
        """In some houses, a tie on the last hand earns one more."""
        if self._last_hand == "finish-unless-tie" and self.on_last_coup and not self._extended:
            self._coups_left, self._extended = 2, True

    def count_coup(self) -> None:
        if self._coups_left:
            self._coups_left -= 1

    def end(self) -> None:
        self._coups_left = 0

    def check_end(self) -> None:
        state = self._screen.state
        if self._screen.lit and (state["phase"] == "shoe-ended") != self.is_over:
            ours = "over" if self.is_over else "still in play"
            raise Discrepancy(f"The shoe is {ours}, but the table is {state['phase']}.")

    @property
    def _burn_rule(self) -> Any:
        unburned = self._options.protocol in ("lines", "manual", "results")
        return self._options.house("burn", "none" if unburned else "by-value")

    def _burn(self) -> int:
        rule = self._burn_rule
        by_value = self.leads or rule == "by-value"
        if by_value:
            count = 1 + burn_count(self.stack.cards[0])
        else:
            count = {"none": 0, "by-decks": self._decks}.get(rule, rule)
        for index in range(count):
            card = self.stack.draw()
            if self._line:
                self._line.shoe.burn(card, first=index == 0, left=count - index - 1)
                self._options.pause(_BURN_SECONDS)
            elif self._screen.lit and index <= by_value:  # one entry burns all the unseen cards
                self._screen.key_in("enter_card", card=card if index < by_value else None)
        return int(count)

    def _cut_card(self, in_coup: bool) -> None:
        # A table that takes only results cannot tell that a coup has begun.
        begun = in_coup and self._options.protocol != "results"
        self._coups_left = 2 if self._last_hand == "one-more" and begun else 1
        if self._line and self._line.shoe.reports_cut_card and not self._screen.keyed:
            self._line.shoe.cut_card()
        elif self._screen.lit:
            self._screen.command("cut_card")
