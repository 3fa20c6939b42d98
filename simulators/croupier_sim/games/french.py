"""The croupier of the French games, who checks each prompt, result and movement of the bank."""

import random
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, ClassVar

from croupier_core.cards import Card, parse_cards
from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.games import checks, french_players
from croupier_sim.games.french_ledger import BankLedger
from croupier_sim.games.french_rules import Move, Moves, Play, endings
from croupier_sim.games.french_seats import Seats
from croupier_sim.network.client import Body
from croupier_sim.people.dealer import RESULT_SECONDS, TRIES_MAX, Dealer
from croupier_sim.rules.tableau import total

THINKING_SECONDS = 1.2
_BEFORE_A_COUP = (
    "betting", "open-betting", "no-betting", "paused", "offer-bank", "auction", "keep-bank",
)  # fmt: skip
_WINNERS = {"win": "player", "lose": "banker", "tie": "tie"}


class FrenchDealer(Dealer):
    protocol = "bee-tek"
    outcomes: ClassVar[Mapping[str, Callable[[Play], bool]]]
    bookkeeper: ClassVar[type[BankLedger]]
    ledger: BankLedger

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self.ledger = self.bookkeeper(self.options)
        self.seats = Seats(self.options, self.screen, self.funds, self._random)
        self.seats.terminals = lambda: self.terminals()
        self.seats.players = lambda: [terminal.name for terminal in self.bettors()]
        self._said: dict[str, str] = {}
        self._intended: dict[str, str] = {}

    @staticmethod
    @abstractmethod
    def script(play: Play) -> Moves: ...

    @classmethod
    def check_coup(cls, cards: str, options: Options) -> None:
        cls._read(cards, cls._blank(options))

    @classmethod
    def fancies(
        cls, chance: random.Random, state: Body, board: Body, seat: str
    ) -> list[tuple[str, int]]:
        return french_players.stakes(chance, state, board, seat)

    @property
    def next_hand(self) -> str | None:
        move = self._move
        return move.hand if move and move.action == "draw" else None

    @property
    def next_step(self) -> str | None:
        verbs = {"draw": "Draw to", "reveal": "Show", "choose": "Ask"}
        move = self._move
        return move and f"{verbs[move.action]} {move.hand.replace('player', 'ponte').title()}"

    def starts_shoe(self, sparing: Sequence[Card] = ()) -> None:
        self.ledger.shoe_changed()
        super().starts_shoe(sparing)

    # A coup

    def deals(self, what: str = "") -> Body:
        name = "-".join(what.lower().split())
        named = () if name in self.outcomes else parse_cards(what.replace("/", " "))
        self.screen.wait_unless_held(bool, "the table")
        self._ready_shoe(named)
        if what.strip():
            begun = self._blank(self.options)
            begun.cards |= self.cards | ({self.hands[0]: [self._kept]} if self._kept else {})
            begun.said |= self._said
            play = self._find(name, begun) if name in self.outcomes else self._read(what, begun)
            self._shoe.stack.stack(play.in_shoe_order()[len(begun.in_shoe_order()) :])
            self._intended = play.said
        self.takes_bets()
        return self.finishes_coup()

    def finishes_coup(self) -> Body:
        self._ready_shoe()
        while self.steps():
            pass
        result = expected = _result_of(self._play)
        if self.screen.lit:
            result = checks.published(self.screen, self.coup, self.cards, expected)
        self.dealt.append(expected)
        if expected["winner"] == "tie":
            self._shoe.note_tie()
        self._settle(expected["outcomes"])
        if self.screen.lit and self.options.betting == "chips":
            self.ledger.check_dues(result)
        bank = self.screen.state["bank"] if self.screen.lit else None
        self.options.pause(RESULT_SECONDS)
        self.sweeps()
        if bank:
            self.ledger.check(bank)
        self._shoe.check_end()
        return result

    def steps(self) -> bool:
        if (move := self._move) is None:
            return False
        if move.action == "choose":
            self.chooses()
        elif move.action == "reveal":
            self._expect(move)
            self.reveals(move.hand)
        else:
            if not self._kept:
                self._expect(move)
            super().draws()
        return True

    def draws(self, cards: str = "", *, to: str | None = None) -> None:
        """Whatever must be said or shown before each card is, first."""
        self._ready_shoe(parse_cards(cards))
        for card in parse_cards(cards) or [""]:
            while not to and self._move and not self.next_hand:
                self.steps()
            super().draws(card, to=to)

    def chooses(self, answer: str = "") -> None:
        """Plays on to the next question, and its seat answers: lawfully, or else with this."""
        while (move := self._move) and move.action != "choose":
            self.steps()
        if move is None:
            raise ValueError("Nobody has anything more to choose in this coup.")
        if not answer:
            free = self._random.choice(move.lawful)
            intended = self._intended.get(move.question)
            answer = intended if intended in move.lawful else free
        self.options.pause(THINKING_SECONDS)
        self._said[move.question] = self._put(move, answer) if self.screen.lit else answer

    def reveals(self, hand: str) -> None:
        super().reveals(hand)
        if self.screen.keyed and self.screen.lit:
            shown = self.screen.state["hands"][hand]["cards"]
            for card, seen in zip(self.cards[hand], shown, strict=False):
                if seen is None:
                    self.screen.key_in("enter_card", card=card)

    def overdraws(self, card: str = "") -> None:
        while self._move and not self.next_hand:
            self.steps()
        super().overdraws(card)

    def sweeps(self) -> None:
        self._said, self._intended = {}, {}
        super().sweeps()

    # The money

    def takes_bets(self) -> None:
        self._ready_shoe()
        self._find_a_banker()
        if self.screen.lit and self.screen.state["prompt"]["code"] == "keep-bank":
            self.seats.keeps()
        super().takes_bets()

    def opens_betting(self) -> int:
        self._ready_shoe()
        self._find_a_banker()
        return super().opens_betting()

    def collects_bets(self) -> None:
        open_bank = self.options.house("bank_limit", "") == "open"
        for seat in self.seats.players():
            state, board = self.screen.state, self.screen.board
            for wager, stake in self.fancies(self._random, state, board, seat):
                if not (open_bank and wager.startswith("banco")):
                    self.funds.affords(seat, stake, partial(self.seats.stakes, seat, wager, stake))

    def closes_betting(self) -> None:
        super().closes_betting()
        self.coup = self.screen.state["coup"]  # with no stakes, there is no coup after all

    def reconciles(self) -> None:
        state = self.screen.state
        if not self.screen.lit or self.ledger.books.cover:
            return
        if state["coup"] and state["phase"] != "betting":
            self._note_stakes(state["coup"])
        elif not any(self.cards.values()):
            changed = state["bank"]["amount"] != self.ledger.books.amount
            self.ledger.follow(state["bank"], reposted=changed and self._bank_was_passed())

    def counts_chips(self) -> None:
        """Does what is due, and compares every pile with the ledger.

        It holds only if the seats' own verbs have put up all the chips, and if it is called before
        play goes on and takes any dues off the console.
        """
        self.reconciles()
        self.seats.chips.follow(self.screen.state)
        self.seats.chips.check(self.ledger, self.seats.bank)

    def abandons_coup(self) -> None:
        last = self.screen.state.get("last_result")
        if self.coup is not None:
            # Somebody at the console may have seen it through.
            self._settle(last["outcomes"] if last and last["coup"] == self.coup else {})
        self.sweeps()

    def _forgets_play(self) -> None:
        self.coup = None
        super()._forgets_play()
        self.ledger = self.bookkeeper(self.options, self.screen.state["bank"]["cagnotte"])

    def corrects(self, coup: int, cards: str) -> Mapping[str, Sequence[Card]]:
        play = self._read(cards, self._blank(self.options))
        self._revise(coup, play.outcomes())
        return play.cards

    def annuls(self, coup: int) -> None:
        self._revise(coup, {})

    def _find_a_banker(self) -> None:
        if self.screen.lit:
            self.reconciles()
            self.seats.find_a_banker(lambda: self.options.pause(THINKING_SECONDS))
            self.reconciles()

    def _bank_was_passed(self) -> bool:
        """Since the last coup. A terminal may pass it and win it back between two looks."""
        states = reversed(self.screen.client.messages("state")) if self.screen.client else ()
        since = takewhile(lambda state: state["bank"] and not state["coup"], states)
        return any(state["bank"]["asking"] for state in since)

    def _note_stakes(self, coup: int) -> None:
        """Reads them from the screen's past, as the coup may be over already."""
        if self.ledger.books.cover or self.screen.client is None:
            return
        past = self.screen.client.messages("state")
        states = [each for each in [*past, self.screen.state] if each["coup"] == coup]
        states = [each for each in states if each["journal"] == self.screen.state["journal"]]
        open_ = [each["bank"] for each in states if each["phase"] == "betting"]
        closed = [each["bank"] for each in states if each["phase"] != "betting"]
        if open_:
            self.ledger.follow(open_[-1])
        if closed and closed[-1]["stakes"]:
            # A hold that ends the calls puts off the cover until play goes on.
            waits = states[-1]["hold"] and not any(s["covered"] for s in closed[-1]["stakes"])
            if not waits:
                self.ledger.cover(closed[-1])
        elif closed and not open_:
            self.ledger.follow(closed[-1])

    def _note_cash_outs(self) -> None:
        """From the receipts, as any console may have made them."""
        if self.options.money == "cashier" and (client := self.screen.client):
            ended = {each["coup"]: each["at"] for each in client.results if each["revision"] == 1}
            for receipt in reversed(client.command("accounts")["receipts"]):
                if receipt["kind"] == "cash-out":
                    after = {coup for coup, at in ended.items() if at <= receipt["at"]}
                    self.ledger.cashed_out(receipt["seat"], after)

    def _settle(self, outcomes: Mapping[str, str]) -> None:
        if self.coup is not None:
            self._note_stakes(self.coup)
            self.ledger.settle(self.coup, outcomes, shoe_over=self._shoe.on_last_coup)
            if not outcomes:  # stakes that the bank never covered come back too
                self.ledger.void(self.coup)

    def _revise(self, coup: int, outcomes: Mapping[str, str]) -> None:
        self.reconciles()
        self._note_cash_outs()
        if self.ledger.revise(coup, outcomes):
            if called_off := self.screen.state["coup"]:
                self.ledger.void(called_off)
            self.coup = None

    # Beneath the verbs

    def _face_up(self, index: int) -> bool:
        return index == 2

    def _draw(self, hand: str) -> None:
        super()._draw(hand)
        self.ledger.card_dealt()

    @classmethod
    def _blank(cls, options: Options) -> Play:
        free = options.house("banker_draw", "table") == "free"
        return Play({hand: [] for hand in cls.hands}, banker_free=free)

    @property
    def _play(self) -> Play:
        return Play(self.cards, self._concealed, self._said, self._blank(self.options).banker_free)

    @property
    def _move(self) -> Move | None:
        return next(self.script(self._play), None)

    @classmethod
    def _read(cls, text: str, begun: Play) -> Play:
        """Cards in shoe order, or hand by hand between slashes, which settles every choice."""
        parts = [list(parse_cards(part)) for part in text.split("/")]
        if len(parts) not in (1, len(cls.hands)):
            raise ValueError(f"Give the hands as {' / '.join(cls.hands)}, or use no slash.")
        hands = dict(zip(cls.hands, parts, strict=True)) if parts[1:] else None
        dealt = len(begun.in_shoe_order())
        cards = Play(hands).in_shoe_order()[dealt:] if hands else parts[0]
        plays = list(endings(cls.script, begun, cards))
        for play in plays:
            if play.cards == hands if hands else play.in_shoe_order()[dealt:] == cards:
                return play
        if hands:
            raise ValueError("The drawing rules cannot give those hands. Check the third cards.")
        if not plays:
            raise ValueError("The coup needs another card.")
        spare = cards[max(len(play.in_shoe_order()) for play in plays) - dealt]
        raise ValueError(f"The coup is complete before {spare}, which would be an overdraw.")

    def _find(self, outcome: str, begun: Play) -> Play:
        left, most = self._shoe.stack.cards, 3 * len(self.hands)
        for _ in range(TRIES_MAX if left else 0):
            cards = self._random.sample(left, min(most, len(left)))
            if found := list(filter(self.outcomes[outcome], endings(self.script, begun, cards))):
                return self._random.choice(found)
        raise ValueError(f"The cards left in the shoe cannot make {outcome}. Start a new shoe.")

    def _expect(self, move: Move) -> None:
        if not self.checks_prompts:
            return
        state = checks.caught_up(self.screen, self.coup, self.cards, f"{move.action} {move.hand}")
        if not state or self._felt_differs:
            return
        if any(self.cards.values()) or state["prompt"]["code"] not in _BEFORE_A_COUP:
            checks.check_prompt(state, self.coup, self.cards, move.action, move.hand)

    def _put(self, move: Move, answer: str) -> str:
        """Gives the answer that the table took, as a person at a screen may have been quicker."""
        client = self.screen.client
        assert client

        def taken(state: Body) -> str | None:
            wanted = {"type": "chose", "coup": self.coup, "question": move.question}.items()
            said = (event for event in reversed(client.events) if wanted <= event.items())
            return next((event["choice"] for event in said if event["seq"] <= state["seq"]), None)

        try:
            if not taken(self.screen.state):
                self._expect(move)
                seat, bank = self.screen.state["prompt"]["seat"], self.seats.bank
                if seat in (bank["holder"], *(stake["seat"] for stake in bank["stakes"])):
                    self.seats.waits_for(seat, taken)
                if not taken(self.screen.state):
                    self.seats.says(seat, "choose", coup=self.coup, hand=move.hand, choice=answer)
        except Discrepancy:
            # A state goes out ahead of its events, so the answer may be one that is unheard yet.
            client.catch_up()
            if not taken(client.command("snapshot")["state"]):
                raise
        return taken(self.screen.wait_unless_held(taken, "the answer to be taken")) or answer


def _result_of(play: Play) -> Body:
    outcomes = play.outcomes()
    return {
        "status": "final",
        "hands": {
            hand: {"cards": list(cards), "total": total(cards)}
            for hand, cards in play.cards.items()
        },
        "winner": _WINNERS.get(outcomes.get("player", "")),
        "outcomes": outcomes,
    }
