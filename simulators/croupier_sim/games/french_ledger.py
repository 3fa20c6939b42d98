"""The French games' money as the simulators count it, sharing no code with the controller.

It is told who posted a bank and what was staked, by any client. The rest it works out itself.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from croupier_sim.common.errors import Discrepancy
from croupier_sim.common.options import Options
from croupier_sim.games.french_rules import SIDES
from croupier_sim.network.client import Body
from croupier_sim.rules.ledger import Bet, Ledger, Payout

Outcomes = Mapping[str, str]
_SIGNS = {"win": 1, "lose": -1}
_PAST_MAX = 250  # more coups than a table can still correct


class Stake(NamedTuple):
    seat: str
    id: str
    wager: str
    amount: int


Cover = dict[Stake, dict[str, int]]
"""What the bank took of each stake, by hand."""


@dataclass
class Books:
    holder: str | None = None
    amount: int = 0
    cagnotte: int = 0
    cover: Cover = field(default_factory=dict)
    banked: Counter[str] = field(default_factory=Counter)  # paid out of banks, less posted
    won: Counter[str] = field(default_factory=Counter)  # by stakes


@dataclass
class _Past:
    before: Books
    outcomes: Outcomes
    shoe_over: bool
    reversible: bool = True


class BankLedger(Ledger, ABC):
    def __init__(self, options: Options, cagnotte: int = 0) -> None:
        super().__init__()
        self.books = Books(cagnotte=cagnotte)
        self._opening_cagnotte = cagnotte
        self._house = options.house
        self._bids: Mapping[str, int] = {}
        self._won: dict[Stake, int] = {}
        self._past: dict[int, _Past] = {}
        self._carried = False

    @property
    @abstractmethod
    def _cagnotte_percent(self) -> float: ...

    @abstractmethod
    def _take(self, stakes: Sequence[Stake], seats: Sequence[str]) -> Cover:
        """Given the stakes in the order of `seats` and then of the standing players."""

    @abstractmethod
    def _bank_ends(self, outcomes: Outcomes, *, shoe_over: bool) -> bool: ...

    def _stakes_stay(self, outcomes: Outcomes) -> bool:
        return False

    # What the seats are owed

    def payouts(self, seat: str, bets: Mapping[str, Bet]) -> dict[str, Payout]:
        stakes = (Stake(seat, id, bet.wager, bet.stake) for id, bet in bets.items())
        settled = {s.id: Payout(s.amount + self._won[s]) for s in stakes if s in self._won}
        return super().payouts(seat, bets) | settled

    def house_win(self, lost_by_bets: int) -> int:
        return self.books.cagnotte - self._opening_cagnotte

    def banked(self, seat: str) -> int:
        return self.books.banked[seat] - self._bids.get(seat, 0)

    def gain(self, seat: str) -> int:
        return self.banked(seat) + self.books.won[seat]

    @property
    def funds(self) -> int:
        """The bank, or the bids for it."""
        return self.books.amount + sum(self._bids.values())

    def check_dues(self, result: Body) -> None:
        """A first result's dues must pay and take what its stakes have won and lost."""
        past = self._past[result["coup"]]
        won, _, cagnotte = self._shares(past.before.cover, past.outcomes)
        ours, theirs = Counter[str | None]({None: cagnotte}), Counter[str | None]()
        for stake, amount in won.items():
            ours[stake.seat] += amount
        for due in result["dues"]:
            if due["action"] != "hand-back" and due["seat"] != past.before.holder:
                theirs[due["seat"]] += -due["amount"] if due["action"] == "take" else due["amount"]
        if ours != theirs:
            raise Discrepancy(f"The dues should come to {dict(ours)}, but are {result['dues']}.")

    # What happens at the table

    def follow(self, bank: Body, *, reposted: bool = False) -> None:
        """Notes a bank that has been posted or passed. One that has not must be as it was left."""
        books, self._bids = self.books, bank["bids"]
        if bank["holder"] != books.holder or reposted:
            self._pay_out()
            books.holder, books.amount = bank["holder"], bank["amount"]
            if books.holder:
                books.banked[books.holder] -= books.amount
        self.check(bank)

    def check(self, bank: Body) -> None:
        books = self.books
        ours = {"holder": books.holder, "amount": books.amount, "cagnotte": books.cagnotte}
        if (theirs := {key: bank[key] for key in ours}) != ours:
            vars(books).update(theirs)  # so that one difference is reported once
            raise Discrepancy(f"The bank should be {ours}, but the table has {theirs}.")

    def cover(self, bank: Body) -> None:
        """Betting has closed on these stakes."""
        order = [*bank["seats"], *bank["standing"]]
        given = {
            Stake(each["seat"], each["id"], each["wager"], each["stake"]): each["covered"]
            for each in bank["stakes"]
        }
        stakes = sorted(given, key=lambda stake: order.index(stake.seat))
        taken = self._take(stakes, bank["seats"])
        self.books.cover = {
            stake: {hand: n for hand, n in taken.get(stake, {}).items() if n} for stake in stakes
        }
        if self.books.cover != given:
            raise Discrepancy(f"The bank should cover {self.books.cover}, but it covers {given}.")
        self.check(bank)

    def settle(self, coup: int, outcomes: Outcomes, *, shoe_over: bool) -> None:
        """A void has no outcomes."""
        if self._carried:  # the tie's own stakes are settled with this coup
            self.card_dealt()
        self._past[coup] = _Past(deepcopy(self.books), outcomes, shoe_over)
        if len(self._past) > _PAST_MAX:
            del self._past[next(iter(self._past))]
        self._carried = bool(self.books.cover) and self._stakes_stay(outcomes) and not shoe_over
        if not self._carried:
            self._settle(outcomes, shoe_over)

    def card_dealt(self) -> None:
        for past in self._past.values():
            past.reversible = False

    def cashed_out(self, seat: str, after: Collection[int]) -> None:
        """The bank cannot go back to a coup whose player has left, nor to any other before now."""
        pasts = [past for coup, past in self._past.items() if past.reversible and coup in after]
        if any(seat in (p.before.holder, *(s.seat for s in p.before.cover)) for p in pasts):
            for past in pasts:
                past.reversible = False

    def shoe_changed(self) -> None:
        for past in self._past.values():
            past.shoe_over = True

    def revise(self, coup: int, outcomes: Outcomes) -> bool:
        """Says whether the bank went back to that coup, which calls off the next one."""
        past = self._past.get(coup)
        if past is None:  # replayed from bytes, with no money on it
            return False
        if past.reversible:
            self.books, self._bids, self._carried = deepcopy(past.before), {}, False
            self._settle(outcomes, past.shoe_over)
            for later, void in self._past.items():
                void.reversible &= later <= coup
        else:
            # It holds, even if the bank later goes back to another coup.
            for books in (self.books, *(p.before for p in self._past.values() if p.reversible)):
                self._adjust(books, past.before, past.outcomes, -1)
                self._adjust(books, past.before, outcomes, 1)
        past.outcomes = outcomes
        return past.reversible

    def _shares(self, cover: Cover, outcomes: Outcomes) -> tuple[dict[Stake, int], int, int]:
        """What each stake wins, what the banker does, and the cagnotte."""
        won = {
            stake: sum(n * _SIGNS.get(outcomes.get(hand, ""), 0) for hand, n in parts.items())
            for stake, parts in cover.items()
        }
        gain, step = -sum(won.values()), self._house("cagnotte_step", 1)
        percent = Fraction(str(self._house("cagnotte", self._cagnotte_percent)))
        nearest = (gain * percent + 50 * step) // (100 * step) * step
        cagnotte = min(nearest, gain) if gain > 0 else 0
        return won, gain - cagnotte, cagnotte

    def _settle(self, outcomes: Outcomes, shoe_over: bool) -> None:
        books = self.books
        won, gain, cagnotte = self._shares(books.cover, outcomes)
        self._won |= won
        for stake, amount in won.items():
            books.won[stake.seat] += amount
        books.amount += gain
        books.cagnotte += cagnotte
        if self._bank_ends(outcomes, shoe_over=shoe_over):
            self._pay_out()
        books.cover = {}

    def _adjust(self, books: Books, then: Books, outcomes: Outcomes, sign: int) -> None:
        won, gain, cagnotte = self._shares(then.cover, outcomes)
        for stake, amount in won.items():
            books.banked[stake.seat] += sign * amount
        if then.holder:
            books.banked[then.holder] += sign * gain
        books.cagnotte += sign * cagnotte

    def _pay_out(self) -> None:
        books = self.books
        if books.holder:
            books.banked[books.holder] += books.amount
        books.holder, books.amount = None, 0


class CheminDeFerLedger(BankLedger):
    _cagnotte_percent = 5

    def _take(self, stakes: Sequence[Stake], seats: Sequence[str]) -> Cover:
        books = self.books
        served_last = seats[: seats.index(str(books.holder))]
        stakes = sorted(stakes, key=lambda s: (s.seat not in seats, s.seat in served_last))
        ranks = ("banco-suivi", "banco", "banco-avec-la-table")
        calls = [stake for wager in ranks for stake in stakes if stake.wager == wager]
        room = books.amount
        if calls:
            room = room // 2 if calls[0].wager == ranks[-1] else 0
        taken = _up_to(room, [stake for stake in stakes if stake.wager == "player"])
        if calls:
            taken[calls[0]] = books.amount - sum(taken.values())
        if self._house("uncovered_bank", "returned") == "returned":
            books.banked[str(books.holder)] += books.amount - sum(taken.values())
            books.amount = sum(taken.values())
        return {stake: {"player": amount} for stake, amount in taken.items()}

    def _bank_ends(self, outcomes: Outcomes, *, shoe_over: bool) -> bool:
        return bool(self.books.cover) and outcomes.get("player") == "win"

    def _stakes_stay(self, outcomes: Outcomes) -> bool:
        return outcomes.get("player") == "tie" and self._house("tie_stakes", "stay") == "stay"


class BanqueLedger(BankLedger):
    @property
    def _cagnotte_percent(self) -> float:
        return 1.25 if self._is_open else 2

    @property
    def _is_open(self) -> bool:
        return bool(self._house("bank_limit", "limited") == "open")

    def _take(self, stakes: Sequence[Stake], seats: Sequence[str]) -> Cover:
        amount = self.books.amount
        calls = [stake for stake in stakes if stake.wager.startswith("banco")]
        right, left = ([call for call in calls if call.seat in seats[n::2]] for n in (0, 1))
        if right and left:
            return {right[0]: {"right": (amount + 1) // 2}, left[0]: {"left": amount // 2}}
        room = sum(stake.amount for stake in stakes) if self._is_open else amount
        taken = _up_to(room, calls[:1] or stakes)
        return {stake: _laid(stake.wager, part) for stake, part in taken.items()}

    def _bank_ends(self, outcomes: Outcomes, *, shoe_over: bool) -> bool:
        return shoe_over or self.books.amount <= 0


def _up_to(room: int, stakes: Sequence[Stake]) -> dict[Stake, int]:
    taken: dict[Stake, int] = {}
    for stake in stakes:
        taken[stake] = min(stake.amount, room - sum(taken.values()))
    return taken


def _laid(wager: str, amount: int) -> dict[str, int]:
    if (side := wager.removeprefix("banco-")) in SIDES:
        return {side: amount}
    return {"right": (amount + 1) // 2, "left": amount // 2}
