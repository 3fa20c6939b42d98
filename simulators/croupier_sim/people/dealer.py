"""What a dealer does in every game: the betting, each draw and the mistakes.

Each game's dealer, in `games/`, adds its own rules and checks the controller against them.
"""

import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from croupier_core.cards import DECK, Card, parse_cards
from croupier_sim.common.errors import Refusal
from croupier_sim.common.options import Options
from croupier_sim.network.client import Body, accepted
from croupier_sim.network.line import Line
from croupier_sim.people.funds import Funds
from croupier_sim.people.screen import Screen
from croupier_sim.people.shoe_life import ShoeLife
from croupier_sim.people.teaching import deal_deck
from croupier_sim.people.terminals import Terminal
from croupier_sim.rules.ledger import Ledger
from croupier_sim.shoes import Shoe
from croupier_sim.shoes.angel_eye import PULLS

if TYPE_CHECKING:
    from croupier_sim.camera import Felt

# A real dealer's pace, in seconds.
CARD_SECONDS, SQUEEZE_SECONDS, RESULT_SECONDS = 1.1, 1.2, 3.0
# At any speed, the camera must get to see the cloth between two coups.
_BARE_FELT_SECONDS = 0.5
_CAMERA_SECONDS = _SHOE_SECONDS = 5
# At any speed, a table that times a coup's first cards must see that a hand drew them.
_QUICKEST_DRAW_SECONDS = 0.15
TRIES_MAX = 20_000  # at finding a named outcome among the cards that are left


class Dealer(ABC):
    """While the screen is dark, the dealer deals on by the rules and can check nothing."""

    hands: ClassVar[tuple[str, ...]]
    decks: ClassVar[int]
    protocol: ClassVar[str]
    last_hand: ClassVar[str] = "one-more"
    outcomes: ClassVar[Collection[str]]
    """The names that `deals` takes in place of cards."""

    def __init__(
        self, options: Options, screen: Screen, line: Line | None, felt: "Felt | None"
    ) -> None:
        self.options = options
        self.screen = screen
        self.ledger = Ledger()
        self.funds = Funds(screen)
        self.terminals: Callable[[], Sequence[Terminal]] = tuple
        self.bettors: Callable[[], Sequence[Terminal]] = tuple
        self.cards: dict[str, list[Card]] = {hand: [] for hand in self.hands}
        self.dealt: list[Body] = []
        self.coup: int | None = None
        self.checks_prompts = True
        self._line = line
        self._felt = felt
        self._random = random.Random(f"{options.seed}/dealer")
        self._shoe = ShoeLife(options, screen, line, decks=self.decks, last_hand=self.last_hand)
        self._concealed: set[str] = set()
        self._surplus: Card | None = None
        self._keeping: Card | None = None  # becomes `_kept` when its coup is swept
        self._kept: Card | None = None
        self._mishap: tuple[str, Card | None] | None = None
        self._felt_differs = False

    # Each game's own

    @classmethod
    @abstractmethod
    def check_coup(cls, cards: str, options: Options) -> None:
        """Raises ValueError if these cards, in shoe order, cannot be one coup."""

    @abstractmethod
    def deals(self, what: str = "") -> Body:
        """Plays a whole coup: these cards, a named outcome, or whatever comes. Gives its result."""

    @abstractmethod
    def finishes_coup(self) -> Body:
        """Plays the rest of the coup, checking each prompt and then the result."""

    @abstractmethod
    def steps(self) -> bool:
        """Does the one next thing with the cards. False if there is nothing more to do."""

    @classmethod
    @abstractmethod
    def fancies(
        cls, chance: random.Random, state: Body, board: Body, seat: str
    ) -> list[tuple[str, int]]:
        """The wagers and stakes of one simulated player on this coup."""

    @abstractmethod
    def corrects(self, coup: int, cards: str) -> Mapping[str, Sequence[Card]]:
        """Enters these cards, in shoe order, as the coup's in the ledger. Gives the hands."""

    @property
    @abstractmethod
    def next_hand(self) -> str | None:
        """Who gets the next card."""

    @property
    def next_step(self) -> str | None:
        """In a few words. None once the coup has only to be finished."""
        return self.next_hand and f"Draw to {self.next_hand.title()}"

    def annuls(self, coup: int) -> None:
        """Enters a finished coup as void in the ledger."""
        self.ledger.void(coup)

    def reconciles(self) -> None:  # noqa: B027 (where the house banks, there is nothing to do)
        """Brings the ledger up to date with what others have done at the table."""

    @abstractmethod
    def _face_up(self, index: int) -> bool: ...

    # The shoe

    @property
    def shoe_is_over(self) -> bool:
        return self._shoe.is_over

    def starts_shoe(self, sparing: Sequence[Card] = ()) -> None:
        """Shuffles and burns. The cards in `sparing` escape the burn."""
        self._kept = None
        self._shoe.start(sparing)

    def cuts_shoe_short(self) -> None:
        """The cut card comes out next."""
        self._shoe.stack.cut_short()

    def starts_afresh(self) -> None:
        """For a table that has forgotten everything: the next coup opens a new shoe."""
        self._forgets_play()
        self._shoe.end()

    def rejoins(self) -> None:
        """For a table whose journal has forked: the coup is given up, and the shoe goes on.

        The table no longer knows of a cut card or a kept card, so either means a new shoe.
        """
        in_coup, seq = self._line and self._line.shoe.in_coup, self.screen.state["seq"]
        self._forgets_play()
        if in_coup:  # or the table could hear of its end during the next betting
            self.screen.wait_briefly(lambda state: state["seq"] != seq, _SHOE_SECONDS)
        if self._kept or self._shoe.cut_card_is_out:
            self._shoe.end()
        elif self.screen.state["prompt"]["code"] == "join-shoe":
            self.screen.command("new_shoe", join=True)

    def _forgets_play(self) -> None:
        self.abandons_coup()
        self.ledger.coups.clear()

    def deals_coups(self, count: int) -> list[Body]:
        return [self.deals() for _ in range(count)]

    def deals_shoe(self) -> list[Body]:
        """Deals to the last hand of the shoe in play, or of a new one."""
        results = [self.deals()]
        while not self.shoe_is_over:
            results.append(self.deals())
        return results

    def deals_deck(self, cards: str = "") -> list[Card]:
        """Deals a whole deck face up, or only these cards, for `croupier calibrate` to learn.

        It keeps a real pace at any speed, as calibration matches cards to draws by their times.
        """
        if self._line is None or self._felt is None:
            raise ValueError("A deck is learned from a shoe that reads cards, and a camera.")
        if self.screen.lit:
            raise ValueError("A deck is never learned during play. Stop the controller first.")
        if any(self.cards.values()):
            raise ValueError("A coup is on the felt. Finish or abandon it first.")
        self._kept = None
        self._shoe.end()
        return deal_deck(self._line.shoe, self._felt, time.sleep, self._random, parse_cards(cards))

    # Betting

    def opens_betting(self) -> int:
        """Gives the coup's id. At a table that opens by itself, only notes it."""
        self._ready_shoe()
        self._lets_the_camera_catch_up()
        return self._opens_betting()

    def _opens_betting(self) -> int:
        if self.screen.state.get("phase") != "betting":
            self.screen.command("open_betting")
        coup: int = self.screen.state["coup"]
        self.coup = coup
        return coup

    def closes_betting(self) -> None:
        self.coup = self.screen.state["coup"] or self.coup
        # The countdown or a doubt may have got there first, and dropped a coup with no stakes.
        closed = ["betting-closed", "stale"] if self.coup else []
        self.screen.command("close_betting", coup=self.coup, tolerate=closed)

    def collects_bets(self) -> None:
        for terminal in self.bettors():
            state, board = self.screen.state, self.screen.board
            for wager, stake in self.fancies(self._random, state, board, terminal.name):
                with suppress(Refusal):  # a limit, or the close
                    bet = partial(self._bets, terminal, wager, stake)
                    self.funds.affords(terminal.name, stake, bet)

    def takes_bets(self) -> None:
        """Runs the betting window, if this coup is to have one."""
        self._ready_shoe()
        self._lets_the_camera_catch_up()
        state = self.screen.state
        if self.screen.lit and state["prompt"]["code"] in ("open-betting", "betting"):
            self._opens_betting()
            self.collects_bets()
            if self.options.speed:
                self._rest_while_betting(self.options.speed)
            self.closes_betting()

    # Cards

    def draws(self, cards: str = "", *, to: str | None = None) -> None:
        """Draws these cards, or the next one, each to the hand that the rules give it."""
        wanted = parse_cards(cards)
        self._ready_shoe(wanted)
        if self._kept and wanted:
            self._draw(self.hands[0])
        self._shoe.stack.stack(wanted)
        for _ in range(len(wanted) or 1):
            if (hand := to or self.next_hand) is None:
                raise ValueError("The coup is complete. One card more is an overdraw.")
            self._draw(hand)

    def reveals(self, hand: str) -> None:
        """Squeezes and turns a hand, and tells the table unless its camera sees that."""
        self._concealed.discard(hand)
        if self._felt:
            last = len(self.cards[hand]) - 1
            self._felt.squeeze(hand, min(last, 1) if self._face_up(last) else last)
            self.options.pause(SQUEEZE_SECONDS)
            self._felt.turn(hand)
        offer = {"type": "reveal", "coup": self.coup, "hand": hand}
        if self._felt and self.screen.device("camera") == "ok":
            self.screen.wait_briefly(lambda state: offer not in state["offers"], _CAMERA_SECONDS)
        if self.screen.lit and offer in self.screen.state["offers"]:
            self.screen.command("reveal", coup=self.coup, hand=hand, tolerate=("not-now", "stale"))

    def presses_result(self) -> None:
        """The shoe's result button, if it has one."""
        if self._line:
            self._line.shoe.end_coup()

    def confirms(self) -> None:
        self.screen.command("confirm", coup=self.screen.state["coup"])

    def sweeps(self) -> None:
        """Clears the felt. The coup is over, with or without a result."""
        played = any(self.cards.values())
        self.cards = {hand: [] for hand in self.hands}
        self._kept = self._keeping or self._kept
        self.coup = self._surplus = self._keeping = None
        self._concealed.clear()
        self._felt_differs = False
        self._shoe.count_coup()
        if self._felt and played:
            self._felt.sweep()
            time.sleep(_BARE_FELT_SECONDS)

    def abandons_coup(self) -> None:
        """After a void: ends the coup on the shoe too, and sweeps."""
        if self._line and self._line.shoe.in_coup:
            self._line.shoe.abandon_coup()
        if self.coup is not None:
            self.ledger.void(self.coup)
        self.sweeps()

    # Mistakes

    def swaps_next(self, card: str = "") -> None:
        """The next card reaches the felt as this one, or as any other."""
        self._mishap = ("swap", Card(card) if card else None)

    def misreads_next(self, card: str = "") -> None:
        """The shoe reads the next card as this one or, given none, fails to read it."""
        self._mishap = ("misread", Card(card) if card else None)

    def pulls_card(self, error: int = 4) -> None:
        """The next card comes part of the way out of an Angel Eye, which raises this error."""
        if self._line is None:
            raise ValueError("Only an Angel Eye reports a pulled card. Use that protocol.")
        if self._line.shoe.error:
            self.clears_error()
        self._tell(self._line, lambda shoe: shoe.pull(error), lambda state: _shows(state, error))

    def clears_error(self) -> None:
        """Whatever the dealer next does with the shoe clears it too."""
        if self._line is None:
            raise ValueError("Only an Angel Eye has errors to clear. Use that protocol.")
        error = self._line.shoe.error or 0
        self._tell(self._line, lambda shoe: shoe.clear_error(), lambda s: not _shows(s, error))

    def overdraws(self, card: str = "") -> None:
        """Draws one card too many from the shoe, once the coup is complete."""
        if self._line is None or self.next_hand:
            raise ValueError("An overdraw needs a shoe that reads cards, and a complete coup.")
        self._shoe.stack.stack(parse_cards(card)[:1])
        surplus = self._surplus = self._take_card()
        self._through(self._line, lambda shoe: shoe.overdraw(surplus))
        if self._felt:
            self._felt.place(self.hands[-1], surplus, face_up=False)

    def keeps_overdraw(self) -> None:
        """It opens the next coup. With a card reader, a supervisor must rule so too."""
        if self._line is None or self._surplus is None:
            raise ValueError("No card has been overdrawn.")
        self._keeping, self._surplus = self._surplus, None
        self._line.shoe.keep_overdraw()

    def discards_overdraw(self) -> None:
        if self._line is None or self._surplus is None:
            raise ValueError("No card has been overdrawn.")
        self._surplus = None
        self._line.shoe.discard_overdraw()

    # Beneath the verbs

    def _bets(self, terminal: Terminal, wager: str, stake: int) -> None:
        accepted("place_bet", terminal.bet(wager, stake, coup=self.coup))

    def _rest_while_betting(self, speed: float) -> None:
        opened = time.monotonic()
        while (seconds := self.screen.state.get("betting_seconds")) and self.screen.lit:
            if time.monotonic() - opened >= seconds / speed:
                return
            time.sleep(0.02)

    def _lets_the_camera_catch_up(self) -> None:
        """Betting cannot open while it still sees a card that has been swept away."""
        if self._felt and not any(self.cards.values()):
            self.screen.wait_briefly(lambda s: s["prompt"]["code"] != "no-betting", _CAMERA_SECONDS)

    def _ready_shoe(self, wanted: Sequence[Card] = ()) -> None:
        if not self.shoe_is_over:
            return
        if not self._shoe.number and self.screen.state.get("coup"):  # too late for a burn
            self._shoe.shuffle()
        else:
            self.starts_shoe(sparing=wanted)

    def _take_card(self) -> Card:
        return self._shoe.take_card(in_coup=any(self.cards.values()))

    def _draw(self, hand: str) -> None:
        if hand not in self.cards:
            raise ValueError(f"There is no hand {hand[:20]!r}. Use {' or '.join(self.hands)}.")
        self._note_coup()
        kept, self._kept = self._kept, None
        card = lands = kept or self._take_card()
        (mishap, other), self._mishap = self._mishap or ("", None), None
        if mishap == "swap":
            lands = other or self._stranger(card)
        elif other:
            card = other
        self._felt_differs |= card != lands
        index = len(self.cards[hand])
        self.cards[hand].append(card)
        if not (face_up := self._face_up(index)):
            self._concealed.add(hand)
        if self._line is None or self.screen.keyed:
            if self.screen.lit and self.options.protocol != "results" and not kept:
                self.screen.key_in("enter_card", card=card if face_up else None)
        elif kept:
            self._line.shoe.draw(card, hand, index)
        elif mishap == "misread" and not other:
            self._through(self._line, lambda shoe: shoe.draw_unreadable(card, hand, index))
        else:
            self._through(self._line, lambda shoe: shoe.draw(card, hand, index))
        if self._felt:
            self._felt.place(hand, lands, face_up)
        self._note_coup()
        self.options.pause(CARD_SECONDS)
        if self.options.checks_timing and self.screen.lit and index == 0:
            time.sleep(_QUICKEST_DRAW_SECONDS)

    def _stranger(self, drawn: Card) -> Card:
        """A card with no part in this coup, so that it cannot pass for a misplaced one."""
        near = {
            drawn,
            *self._shoe.stack.cards[:8],
            *(c for hand in self.cards.values() for c in hand),
        }
        return next(card for card in DECK if card not in near)

    def _note_coup(self) -> None:
        if self.coup is None and self.screen.lit:
            self.coup = self.screen.state["coup"]

    def _through(self, line: Line, pull: Callable[[Shoe], None]) -> None:
        """Pulls a card through the shoe, and waits until the table has counted it."""
        before = _cards_out(self.screen.state)
        self._tell(line, pull, lambda state: _cards_out(state) != before or state["hold"])

    def _tell(
        self, line: Line, act: Callable[[Shoe], None], heard: Callable[[Body], object]
    ) -> None:
        spoilt = line.spoilt
        act(line.shoe)
        if line.spoilt == spoilt:
            self.screen.wait(heard, "the table to hear the shoe")


def _shows(state: Body, error: int) -> bool:
    return any(alert["code"] == PULLS[error] for alert in state["alerts"])


def _cards_out(state: Body) -> object:
    return state and (state["shoe"], state["cards"]["drawn"] + state["cards"]["waiting"])
