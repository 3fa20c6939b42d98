"""Ends a coup, one way or another, and settles its bets."""

from dataclasses import replace

from croupier_core import verdicts
from croupier_core.deciding import banking
from croupier_core.deciding.banking import Bets
from croupier_core.deciding.draft import Draft, require
from croupier_core.deciding.holds import release
from croupier_core.deciding.opening import auto_open, close_betting, discard_surplus, end_shoe
from croupier_core.events.betting import CommissionCalled, CoupFreed, Paid, Settled
from croupier_core.events.coup import CoupDropped, CoupFinished, ResultRevised
from croupier_core.events.shoe import ShoeExtended
from croupier_core.events.table import FeltChanged
from croupier_core.games import GAMES, game_of
from croupier_core.roads import Mark
from croupier_core.rules import Rules
from croupier_core.standing import camera_agrees
from croupier_core.state import Bet, Finished, Hands, Result, Status, Table
from croupier_core.wagers import settle


def finish(draft: Draft) -> None:
    table, game = draft.table, game_of(draft.table)
    hands = {hand: verdicts.shown(table.current, hand) for hand in game.hands}
    result = replace(
        _result(table, "final"),
        mark=game.mark(hands),
        outcomes=game.outcomes(hands),
        checked_by=_checked_by(table),
    )
    _conclude(draft, result)


def finish_as(draft: Draft, mark: Mark) -> None:
    """An outcome keyed in without its cards."""
    outcome = {"player": "win", "banker": "lose", "tie": "tie"}[mark.winner]
    result = _result(draft.table, "final")
    _conclude(
        draft, replace(result, mark=mark, outcomes={"player": outcome}, checked_by=("person",))
    )


def void(draft: Draft, *, withdraw_shoe: bool = False) -> None:
    result = replace(_result(draft.table, "void"), checked_by=("person",))
    _conclude(draft, result, withdraw_shoe=withdraw_shoe)


def refund(draft: Draft) -> None:
    """Gives every wager back and leaves the coup to be played as a free hand."""
    banking.move_on(draft)
    _settle(draft, _result(draft.table, "void"), draft.table.current.bets)
    draft.emit(CoupFreed())


def revise(draft: Draft, past: Finished, hands: Hands | None) -> None:
    """Publishes a new revision with these cards, or a void one with none."""
    game = GAMES[past.rules.game]
    result = replace(past.result, revision=past.result.revision + 1, checked_by=("person",))
    if hands is None:
        result = replace(result, status="void", mark=None, outcomes={})
    else:
        mark, outcomes = game.mark(hands), game.outcomes(hands)
        result = replace(result, status="corrected", hands=hands, mark=mark, outcomes=outcomes)
    reversible = past.bank is not None and _bank_can_go_back(draft.table, past)
    if reversible and draft.table.coup:
        _call_off(draft)
    draft.emit(ResultRevised(result))
    if past.bank is None:
        _settle_again_with_house(draft, past, result)
    elif reversible and draft.table.bank:
        banking.settle_again(draft, draft.table.bank, past, result)
    else:
        banking.adjust(draft, past, result)


def _bank_can_go_back(table: Table, past: Finished) -> bool:
    """Until the next deal, or until a later coup has ended in any way."""
    unchanged = past.rules.with_equipment_of(table.rules) == table.rules
    dealt = table.cards or table.draws_waiting
    moved_on = dealt or past.adjusted
    return past is table.history[-1] and unchanged and not moved_on


def _call_off(draft: Draft) -> None:
    """Stakes on the next coup were made against a bank that is about to change."""
    held = draft.table.hold
    require(not held or held.code == "dispute", "Rule on the hold first. Then correct the coup.")
    close_betting(draft, "void")
    release(draft)
    table = draft.table
    if not table.current.carried:  # those bets are the corrected coup's own
        _settle_with_house(draft, _result(table, "void"), table.current.bets, table.rules)
    draft.emit(CoupDropped())


def _result(table: Table, status: Status) -> Result:
    coup = table.current
    hands = {hand: tuple(card.shown for card in coup.hand(hand)) for hand in game_of(table).hands}
    return Result(
        coup.id,
        table.shoe.number,
        table.shoe.coups + 1,
        status,
        hands,
        free=coup.free,
        without_camera=table.rules.camera and table.without_camera,
    )


def _checked_by(table: Table) -> tuple[str, ...]:
    coup = table.current
    read_by_shoe = all(card.shoe == card.face for card in coup.cards)
    checks = {
        "shoe": read_by_shoe and (table.follows_shoe or not table.rules.shoe_leads),
        "camera": camera_agrees(table),
        "person": coup.confirmed or bool(coup.waived) or not read_by_shoe,
    }
    return tuple(name for name, checked in checks.items() if checked)


def _conclude(draft: Draft, result: Result, *, withdraw_shoe: bool = False) -> None:
    table = draft.table
    if table.rules.camera and table.cards:
        stale = verdicts.stale_after_coup(table, game_of(table).hands)
        draft.emit(FeltChanged(table.felt.cards, stale))
    abandoned = table.current.by_hand and result.status == "void"
    if abandoned or not table.rules.shoe_leads:  # a leading shoe may yet keep its overdraw
        discard_surplus(draft)
    draft.emit(CoupFinished(result))
    if _earns_another_coup(draft.table, result):
        draft.emit(ShoeExtended())
    left = draft.table.cards_left
    exhausted = left is not None and left + len(draft.table.kept) < 2 * len(game_of(table).hands)
    last = withdraw_shoe or exhausted or draft.table.shoe.coups_left == 0
    _settle(draft, result, table.current.bets, may_carry=not (last or draft.table.free_hand))
    if last:
        end_shoe(draft)
    auto_open(draft)


def _earns_another_coup(table: Table, result: Result) -> bool:
    tied = result.mark is not None and result.mark.winner == "tie"
    last = table.shoe.coups_left == 0 and not table.shoe.extended
    return tied and last and table.rules.last_hand == "finish-unless-tie"


def _settle(draft: Draft, result: Result, bets: Bets, *, may_carry: bool = False) -> None:
    if draft.table.bank:
        banking.settle(draft, draft.table.bank, result, bets, may_carry=may_carry)
    else:
        _settle_with_house(draft, result, bets, draft.table.rules)


def _settle_with_house(draft: Draft, result: Result, bets: Bets, rules: Rules) -> None:
    deferred = rules.commission_timing == "deferred"
    for client, own in bets.items():
        paid = tuple(_pay(bet, result, rules) for bet in own)
        owed = sum(bet.commission for bet in paid) if deferred else 0
        draft.emit(Settled(client, result.coup, result.revision, result.status, paid, owed))


def _settle_again_with_house(draft: Draft, past: Finished, result: Result) -> None:
    """The end of a shoe called its commission in, so a change to that is due at once."""
    owed = draft.table.debts
    _settle_with_house(draft, result, past.bets, past.rules)
    if draft.table.shoe_has_ended(result.shoe):
        for client in past.bets:
            if change := draft.table.debts.get(client, 0) - owed.get(client, 0):
                draft.emit(CommissionCalled(client, change))


def _pay(bet: Bet, result: Result, rules: Rules) -> Paid:
    if result.status == "void":
        return Paid(bet.id, bet.wager, bet.stake, returned=bet.stake)
    player, banker = (tuple(filter(None, result.hands[hand])) for hand in ("player", "banker"))
    returned, commission = settle(
        rules.offers[bet.wager], bet.stake, player, banker, rules.commission_step
    )
    if rules.commission_timing == "immediate":
        returned -= commission
    return Paid(bet.id, bet.wager, bet.stake, returned, commission)
