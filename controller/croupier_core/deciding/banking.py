"""Moves a player's bank: when betting closes, at a result, at a correction, with the shoe."""

from collections.abc import Mapping
from dataclasses import replace

from croupier_core.bank import Bank
from croupier_core.deciding.draft import Draft
from croupier_core.events.bank import BankChanged, CoupAdjusted, StakesCarried, Transferred
from croupier_core.events.betting import Paid, Settled
from croupier_core.events.coup import CoupOpened
from croupier_core.games import GAMES
from croupier_core.games.french import FrenchGame, takings
from croupier_core.rules import Rules
from croupier_core.state import Bet, Finished, Result, Table

Bets = Mapping[str, tuple[Bet, ...]]


def french_game(rules: Rules) -> FrenchGame:
    game = GAMES[rules.game]
    assert isinstance(game, FrenchGame)
    return game


def pay_out(draft: Draft, bank: Bank, seat: str | None, amount: int, cause: str) -> Bank:
    """Transfers money that has left `bank`, and notes it there for a correction to undo."""
    if seat is None or not amount:
        return bank
    draft.emit(Transferred(seat, amount, cause))
    return replace(bank, paid_out={**bank.paid_out, seat: bank.paid_out.get(seat, 0) + amount})


def hand_on(draft: Draft, before: Bank, after: Bank, cause: str) -> None:
    """Makes `after` the bank. A holder who has left it takes what it held."""
    if before.holder and after.holder is None:
        after = pay_out(draft, replace(after, amount=0), before.holder, after.amount, cause)
    if after != draft.table.bank:
        draft.emit(BankChanged(after))


def same_bank(one: Rules, other: Rules) -> bool:
    """Another game or other seats end a bank. So does a change in where the money comes from."""
    same_table = (one.game, one.seats) == (other.game, other.seats)
    return same_table and (one.betting, one.money) == (other.betting, other.money)


def reversible(table: Table) -> list[Finished]:
    """The coups that the bank could go back to: the last that was dealt, and voids since."""
    since = table.last_dealt.result.coup if table.last_dealt else 0
    return [p for p in table.history if p.bank and p.result.coup >= since and not p.adjusted]


def move_on(draft: Draft, after: int = 0) -> None:
    """Money moves that correcting those coups could not undo, so they can only be adjusted."""
    for past in reversible(draft.table):
        if past.result.coup > after:
            draft.emit(CoupAdjusted(past.result.coup))


def close_bank(draft: Draft) -> None:
    if bank := draft.table.bank:
        move_on(draft)
        for seat, amount in bank.funds.items():
            draft.emit(Transferred(seat, amount, "ended"))


def open_bank(draft: Draft) -> None:
    rules = draft.table.rules
    game = GAMES[rules.game]
    first = game.first_bank(rules) if isinstance(game, FrenchGame) else None
    if first != draft.table.bank:
        draft.emit(BankChanged(first))


def cover(draft: Draft, bank: Bank) -> None:
    table = draft.table
    covered = french_game(table.rules).cover(bank, table.rules, list(table.current.all_bets()))
    uncovered = bank.amount - covered.amount
    draft.emit(BankChanged(pay_out(draft, covered, bank.holder, uncovered, "uncovered")))


def cover_on_paper(draft: Draft, bank: Bank) -> None:
    """For a void: no money moves, but a correction will need to know whose stakes were taken."""
    table = draft.table
    covered = french_game(table.rules).cover(bank, table.rules, list(table.current.all_bets()))
    draft.emit(BankChanged(replace(covered, amount=bank.amount)))


def end_shoe(draft: Draft, bank: Bank) -> None:
    if not draft.table.bets_stand:
        hand_on(draft, bank, french_game(draft.table.rules).after_shoe(bank), "ended")


def settle(draft: Draft, bank: Bank, result: Result, bets: Bets, *, may_carry: bool) -> None:
    rules = draft.table.rules
    # A refund in mid-coup, or a coup that was never dealt, may leave the one before reversible.
    if result.cards and draft.table.coup is None:
        bank = replace(bank, paid_out={})
    tied = result.mark is not None and result.mark.winner == "tie"
    if tied and bets and may_carry and rules.tie_stakes == "stay":
        draft.emit(BankChanged(replace(bank, vacancy=None)))
        draft.emit(CoupOpened.next_at(draft.table))
        draft.emit(StakesCarried())
        return
    taken = takings(bank, rules, result.outcomes)
    for seat, own in bets.items():
        paid = tuple(
            Paid(bet.id, bet.wager, bet.stake, bet.stake + taken.won.get((seat, bet.id), 0))
            for bet in own
        )
        draft.emit(Settled(seat, result.coup, result.revision, result.status, paid))
    after = replace(
        bank, amount=bank.amount + taken.banker_gain, cagnotte=bank.cagnotte + taken.cagnotte
    )
    if bank.holder and result.outcomes:
        after = replace(after, coups=after.coups + 1)
        if bank.cover:  # with nothing at stake, a coup moves nobody
            after = french_game(rules).after_coup(after, rules, result.outcomes, taken)
    hand_on(draft, bank, replace(after, cover=(), banco=(), players={}, vacancy=None), "ended")


def settle_again(draft: Draft, now: Bank, past: Finished, result: Result) -> None:
    """Undoes all that the bank has done since that coup, and settles it afresh."""
    assert past.bank is not None
    before = {} if past.result.cards else past.bank.paid_out  # an undealt coup did not clear it
    for seat, paid in now.paid_out.items():
        if amount := paid - before.get(seat, 0):
            draft.emit(Transferred(seat, -amount, "correction", result.coup))
    # Adjustments to earlier coups may have changed the cagnotte since.
    cagnotte = now.cagnotte - takings(past.bank, past.rules, past.result.outcomes).cagnotte
    then = replace(past.bank, cagnotte=cagnotte, turn=now.turn + 1)
    settle(draft, then, result, past.bets, may_carry=False)
    if draft.table.bank and draft.table.shoe_has_ended(result.shoe):
        end_shoe(draft, draft.table.bank)


def adjust(draft: Draft, past: Finished, result: Result) -> None:
    """Once cards are dealt again the bank stays put: each seat is paid or charged directly."""
    bank = past.bank
    assert bank is not None
    draft.emit(CoupAdjusted(result.coup))
    old, new = (takings(bank, past.rules, r.outcomes) for r in (past.result, result))
    changes = {seat: new.net(seat) - old.net(seat) for seat in past.bets}
    if bank.holder:
        changes[bank.holder] = new.banker_gain - old.banker_gain
    for seat, amount in changes.items():
        if amount:
            draft.emit(Transferred(seat, amount, "adjustment", result.coup))
    if (now := draft.table.bank) and (change := new.cagnotte - old.cagnotte):
        draft.emit(BankChanged(replace(now, cagnotte=now.cagnotte + change)))
