"""What players do in the French games: from their terminals, or through the croupier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

from croupier_core.bank import Bank, Vacancy
from croupier_core.commands import Role
from croupier_core.deciding import funding, limits, opening
from croupier_core.deciding.banking import french_game, hand_on, move_on, pay_out, reversible
from croupier_core.deciding.declaring import Filled, TableCommand
from croupier_core.deciding.draft import (
    Draft,
    Refused,
    current_coup,
    require,
    require_no_twin,
    require_open,
)
from croupier_core.events.bank import BankChanged, BankPosted, Chose
from croupier_core.games import base as steps
from croupier_core.inputs import Request
from croupier_core.limits import AMOUNT_MAX, BANK
from croupier_core.situation import bank_turn, next_step, pays_in_chips, player_of
from croupier_core.state import Bet, Table, by_wager


def paying_seat(table: Table, request: Request, named: str | None) -> str:
    """Money comes from a terminal, whose wallet has it, or in chips, but never from both."""
    chips = pays_in_chips(table)
    if request.role == "terminal":
        require(named in (None, request.client), "wrong-seat/own-seat")
        require(not chips, "forbidden/chips")
        return request.client
    require(chips, "forbidden/dealer-stakes")
    if named is None:
        raise Refused("invalid/no-seat")
    return named


def check_stake(table: Table, bank: Bank, bet: Bet, own: Sequence[Bet]) -> None:
    rules, game = table.rules, french_game(table.rules)
    seat, wager, stake = bet.client, bet.wager, bet.stake
    require(seat in (*rules.seats, *rules.standing), "wrong-seat/unknown")
    require(seat != bank.holder, "wrong-seat/banker")
    require(
        wager in game.wagers, "unknown-wager/french", wager=wager[:40], names=", ".join(game.wagers)
    )
    if objection := game.objection(bank, rules, seat, wager):
        raise Refused(objection, wager=wager)
    if wager in game.calls:
        require(stake == bank.amount, "bad-stake/call", wager=wager, amount=bank.amount)
        require(all(other.wager not in game.calls for other in own), "not-now/called", wager=wager)
    else:
        allowed = limits.in_force(table, wager)
        least, most = allowed.min, allowed.max
        require(stake >= least, "below-minimum/stake", wager=wager, limit=least, least=least)
        require(stake <= AMOUNT_MAX, "above-maximum/stake", wager=wager, limit=AMOUNT_MAX)
        if stake + by_wager(own)[wager] > most:
            raise Refused("above-maximum/wager", wager=wager, limit=most, least=least, most=most)


@dataclass(frozen=True)
class Choose(TableCommand):
    """Answers a `choose` prompt, from the seat that holds the hand or from the croupier."""

    type = "choose"
    roles = ("terminal", "dealer")
    rank = 20
    coup: Filled[int]
    hand: Filled[str]
    choice: Filled[Literal["card", "stand", "natural", "no-natural"]]

    def carry_out(self, draft: Draft, request: Request) -> None:
        table = draft.table
        current_coup(table, self.coup)
        step = next_step(table)
        if table.hold or not isinstance(step, steps.Choose) or step.hand != self.hand:
            raise Refused("out-of-turn/hand")
        _answers_for(request, player_of(table, step.hand))
        require(self.choice in step.options, "out-of-turn/choice", names=", ".join(step.options))
        draft.emit(Chose(step.question, self.choice, by=request.client))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.bank and table.coup and isinstance(step := next_step(table), steps.Choose):
            options: Any = step.options
            yield from (cls(table.coup.id, step.hand, choice) for choice in options)


def least_post(table: Table, bank: Bank, seat: str) -> int:
    return bank.asking or max(limits.in_force(table, BANK).min - bank.bids.get(seat, 0), 1)


@dataclass(frozen=True)
class BankCommand(TableCommand):
    """`turn` repeats `state.bank.turn`, so that a late or doubled answer is refused as stale."""

    roles: ClassVar[tuple[Role, ...]] = ("terminal", "dealer")
    turn: Filled[str]


@dataclass(frozen=True)
class PostBank(BankCommand):
    """Takes the bank that is offered or, at an auction, bids or adds to a bid.

    A wallet debits `amount` first, as for a bet. With chips, the croupier names the `seat`.
    """

    type = "post_bank"
    stakes = True
    rank = 23
    amount: int
    seat: Filled[str | None] = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        table, amount = draft.table, self.amount
        _between_coups(table)
        seat = paying_seat(table, request, self.seat)
        check_post(table, seat, amount, self.turn)
        funding.require_funds(table, seat, amount)
        if table.rules.money == "wallet":
            funding.reserve_bank(draft, request.id, seat, amount, self.turn)
        else:
            accept_post(draft, seat, amount)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        bank = table.bank
        if bank and not (table.coup or bank.holder) and pays_in_chips(table):
            amount = bank.asking or limits.in_force(table, BANK).min
            yield from (cls(bank_turn(table), amount, seat) for seat in table.rules.seats)


def check_post(table: Table, seat: str, amount: int, turn: str) -> None:
    bank, rules = _between_coups(table), table.rules
    require(bank.holder is None, "out-of-turn/bank-held")
    require(seat in rules.seats, "wrong-seat/standing")
    require(not bank.asked or seat == bank.asked[0], "out-of-turn/seat")
    _check_turn(table, turn)
    require(0 < amount <= AMOUNT_MAX, "bad-stake/bank")
    if bank.asking is not None:
        require(amount == bank.asking, "bad-stake/asking", amount=bank.asking)
    else:
        allowed = limits.in_force(table, BANK)
        require(amount >= least_post(table, bank, seat), "below-minimum/bank", least=allowed.min)
        fits = amount + bank.bids.get(seat, 0) <= allowed.max
        require(fits, "above-maximum/bank", most=allowed.max)


def accept_post(draft: Draft, seat: str, amount: int, debit: str | None = None) -> None:
    bank = _player_bank(draft.table)
    draft.emit(BankPosted(seat, amount))
    if debit:
        # The seat may have a new player, and one transfer cannot undo the money of two.
        if any(past.bank and seat in past.bank.funds for past in reversible(draft.table)):
            move_on(draft)
        earlier = bank.debits[seat] if seat in bank.bids else ()
        bank = replace(bank, debits={**bank.debits, seat: (*earlier, debit)})
    bank = replace(bank, paid_out={**bank.paid_out, seat: bank.paid_out.get(seat, 0) - amount})
    if bank.asked:
        _install(draft, bank, seat, amount)
    else:
        draft.emit(
            BankChanged(replace(bank, bids={**bank.bids, seat: bank.bids.get(seat, 0) + amount}))
        )


@dataclass(frozen=True)
class AwardBank(BankCommand):
    """Ends the auction in favour of a highest bidder."""

    type = "award_bank"
    roles = ("dealer",)
    rank = 24
    seat: Filled[str]

    def carry_out(self, draft: Draft, _: Request) -> None:
        bank = _between_coups(draft.table)
        _check_turn(draft.table, self.turn)
        highest = self.seat in bank.bids and bank.bids[self.seat] == max(bank.bids.values())
        require(highest, "not-now/outbid")
        for seat, amount in bank.bids.items():
            if seat != self.seat:
                bank = pay_out(draft, bank, seat, amount, "outbid")
        _install(draft, bank, self.seat, bank.bids[self.seat])

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.bank and not table.coup:
            yield from (cls(bank_turn(table), seat) for seat in table.bank.bids)


@dataclass(frozen=True)
class TakeBackBank(BankCommand):
    """With chips, undoes a seat's whole bid, or its bank until a stake or a card meets it.

    The same seat is asked again, or the auction goes on with the bids that it had.
    """

    type = "take_back_bank"
    roles = ("dealer",)
    rank = 22
    seat: Filled[str]

    def carry_out(self, draft: Draft, _: Request) -> None:
        """It mends the croupier's slip. What a player has posted from a terminal is binding."""
        table, seat = draft.table, self.seat
        bank = _player_bank(table)
        require(pays_in_chips(table), "forbidden/binding")
        _check_turn(table, self.turn)
        require(seat in bank.funds, "wrong-seat/no-funds")
        if bank.holder:
            _vacate(draft, bank)
        else:
            bids = {
                other: bid for other, bid in _between_coups(table).bids.items() if other != seat
            }
            _put_back(draft, bank, replace(bank, bids=bids))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.bank and not table.cards and pays_in_chips(table):
            yield from (cls(bank_turn(table), seat) for seat in table.bank.funds)


@dataclass(frozen=True)
class DeclineBank(BankCommand):
    """Lets the offer of the bank go on to the next seat."""

    type = "decline_bank"
    rank = 25

    def carry_out(self, draft: Draft, request: Request) -> None:
        table = draft.table
        bank = _between_coups(table)
        require(bank.asked, "out-of-turn/not-offered")
        _answers_for(request, bank.asked[0])
        _check_turn(table, self.turn)
        if len(bank.asked) > 1:
            bank = replace(bank, asked=bank.asked[1:])
        else:
            bank = french_game(table.rules).after_refusals(bank, table.rules)
        draft.emit(BankChanged(replace(bank, turn=bank.turn + 1)))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.bank and not table.coup:
            yield cls(bank_turn(table))


@dataclass(frozen=True)
class PassBank(BankCommand):
    """Withdraws the bank between coups, and offers it to the others at the same amount."""

    type = "pass_bank"
    rank = 27

    def carry_out(self, draft: Draft, request: Request) -> None:
        table = draft.table
        bank, game = _between_coups(table), french_game(table.rules)
        if bank.holder is None:
            raise Refused("out-of-turn/no-holder")
        _answers_for(request, bank.holder)
        _check_turn(table, self.turn)
        require(bank.coups >= game.coups_before_passing, "not-now/undealt-bank")
        asked = game.successors(table.rules, bank.holder)
        offered = replace(bank, holder=None, asked=asked, asking=bank.amount, passed_by=bank.holder)
        hand_on(draft, bank, replace(offered, turn=bank.turn + 1), "passed")

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.bank and not table.coup:
            yield cls(bank_turn(table))


@dataclass(frozen=True)
class KeepBank(BankCommand):
    """The banker plays on. With `auto_open`, this is what opens the next calls."""

    type = "keep_bank"
    rank = 26

    def carry_out(self, draft: Draft, request: Request) -> None:
        table = draft.table
        bank = _between_coups(table)
        require(bank.holder, "out-of-turn/no-holder")
        _answers_for(request, bank.holder)
        _check_turn(table, self.turn)
        require(table.rules.auto_open and not table.paused, "not-now/croupier-opens")
        opening.require_betting_may_open(table)
        opening.open_betting(draft)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.bank and not table.coup:
            yield cls(bank_turn(table))


def _install(draft: Draft, bank: Bank, seat: str, amount: int) -> None:
    refilled = seat == bank.passed_by  # the same banker, so the same count of lost Bancos
    installed = replace(
        bank, holder=seat, amount=amount, coups=0, asked=(), asking=None, bids={},
        lost_bancos=bank.lost_bancos if refilled else {}, turn=bank.turn + 1,
        vacancy=Vacancy(bank.asked, bank.asking, bank.bids, bank.lost_bancos),
    )  # fmt: skip
    draft.emit(BankChanged(installed))
    opening.auto_open(draft)


def _vacate(draft: Draft, bank: Bank) -> None:
    table, was = draft.table, bank.vacancy
    if was is None or table.cards or table.cards_are_out:
        raise Refused("out-of-turn/played")
    require(not table.bets_stand, "not-now/stakes-stand")
    require(table.coup is None or table.coup.betting, "not-now/unfinished")
    opening.close_betting(draft, "dealer")
    _put_back(draft, bank, replace(bank, holder=None, amount=0, vacancy=None, **vars(was)))


def _put_back(draft: Draft, now: Bank, then: Bank) -> None:
    """Each seat gets, or puts up again, the difference in its money."""
    for seat in {**now.funds, **then.funds}:
        change = now.funds.get(seat, 0) - then.funds.get(seat, 0)
        then = pay_out(draft, then, seat, change, "taken-back")
    draft.emit(BankChanged(replace(then, turn=now.turn + 1)))


def _player_bank(table: Table) -> Bank:
    if table.bank is None:
        raise Refused("not-offered/house-banks")
    require_no_twin(table)
    return table.bank


def _between_coups(table: Table) -> Bank:
    bank = _player_bank(table)
    require_open(table)
    require(table.coup is None, "out-of-turn/mid-coup")
    return bank


def _answers_for(request: Request, seat: str | None) -> None:
    """The croupier may answer for any seat, such as one that never does."""
    own = request.role == "dealer" or request.client == seat
    require(own, "wrong-seat/answer")


def _check_turn(table: Table, given: str) -> None:
    require(given == bank_turn(table), "stale/bank")
