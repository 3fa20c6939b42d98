"""Ends a coup, one way or another, and settles its bets."""

from dataclasses import replace

from croupier_core import verdicts
from croupier_core.deciding import banking, lapses, leading_shoe, unverified
from croupier_core.deciding.banking import Bets
from croupier_core.deciding.draft import Draft, require, require_no_twin
from croupier_core.deciding.opening import auto_open, close_betting, discard_surplus, end_shoe
from croupier_core.events.betting import CommissionCalled, CoupFreed, Paid, Settled
from croupier_core.events.coup import CoupDropped, CoupFinished, ResultRevised
from croupier_core.events.shoe import ShoeExtended
from croupier_core.events.table import Answered, FeltChanged
from croupier_core.findings import reconcile
from croupier_core.games import GAMES, game_of
from croupier_core.games.base import Choose, Draw
from croupier_core.games.french import takings_of
from croupier_core.phrases import phrase
from croupier_core.roads import Mark
from croupier_core.rules import Rules
from croupier_core.situation import (
    camera_agrees,
    cards_complete,
    is_free_hand,
    next_step,
    opening_size,
)
from croupier_core.state import Bet, Finished, Hands, Result, Status, Table
from croupier_core.wagers import settle


def fix_stakes(draft: Draft) -> bool:
    """Refunds them if the coup turns on a known card, or else has the bank cover them."""
    table, coup = draft.table, draft.table.coup
    if coup and not coup.free and _turns_on_a_known_card(table):
        refund(draft)
    elif coup and table.bank and coup.bets and not (coup.betting or table.bank.cover):
        banking.cover(draft, table.bank)
    return draft.table is not table


def finish(draft: Draft, *, confirmed: bool) -> None:
    fix_stakes(draft)
    table, game = draft.table, game_of(draft.table)
    hands = {hand: verdicts.shown(table, hand) for hand in game.hands}
    result = replace(
        _result(table, "final"),
        mark=game.mark(hands),
        outcomes=game.outcomes(hands),
        checked_by=_checked_by(table, confirmed),
    )
    _conclude(draft, result)


def finish_as(draft: Draft, mark: Mark) -> None:
    """An outcome keyed in without its cards."""
    _conclude(draft, _marked(_result(draft.table, "final"), mark))


def void(draft: Draft, *, withdraw_shoe: bool = False) -> None:
    result = replace(_result(draft.table, "void"), checked_by=("person",))
    _close_incidents(draft, result.coup)
    if draft.table.current.carried:
        banking.move_on(draft)
    elif (bank := draft.table.bank) and draft.table.bets_stand and not bank.cover:
        banking.cover_on_paper(draft, bank)
    _conclude(draft, result, withdraw_shoe=withdraw_shoe)


def refund(draft: Draft) -> None:
    """Gives every wager back and leaves the coup to be played as a free hand."""
    close_betting(draft, "card")
    if draft.table.current.carried:
        banking.move_on(draft)
    _settle(draft, _result(draft.table, "void"), draft.table.current.bets)
    draft.emit(CoupFreed())


def check_revisable(table: Table, past: Finished) -> None:
    require_no_twin(table)
    if _bank_can_go_back(table, past):
        about_next = (each for each in reconcile(table) if each.coup == table.coup_id)
        only_called = all(each.code == "dispute" for each in about_next)
        require(only_called, "not-now/rule-first")


def revise(draft: Draft, past: Finished, before: Table, to: Hands | Mark | None) -> None:
    """Publishes a new revision with these cards or this outcome, or a void one with neither.

    `before` is the table as it was until the ruling moved any card.
    """
    game = GAMES[past.rules.game]
    result = replace(
        past.result, revision=past.result.revision + 1, checked_by=("person",), dues=()
    )
    if to is None:
        result = replace(result, status="void", mark=None, outcomes={})
        _close_incidents(draft, result.coup)
    elif isinstance(to, Mark):
        result = _marked(replace(result, status="corrected"), to)
    else:
        numbers = tuple(card.id for card in draft.table.ledger.of_coup(result.coup))
        result = replace(result, status="corrected", hands=to, cards=numbers)
        result = replace(result, mark=game.mark(to), outcomes=game.outcomes(to))
    reversible = _bank_can_go_back(before, past)
    if reversible and draft.table.coup:
        _call_off(draft)
    if reversible:
        banking.move_on(draft, after=result.coup)
    draft.emit(ResultRevised(result))
    if draft.table.rules.money and past.bets and not past.rules.money:
        draft.alert(phrase("paid-elsewhere", number=result.number))
    if past.bank is None:
        _settle_again_with_house(draft, past, result)
    elif reversible and draft.table.bank:
        banking.settle_again(draft, draft.table.bank, past, result)
    else:
        banking.adjust(draft, past, result)


def returned_to(seat: str, past: Finished) -> int:
    """What its bets on that coup returned, by the latest result."""
    bets = past.bets[seat]
    if past.bank is None:
        return sum(_pay(bet, past.result, past.rules).returned for bet in bets)
    return sum(bet.stake for bet in bets) + takings_of(past).net(seat)


def _bank_can_go_back(table: Table, past: Finished) -> bool:
    """Until the next deal."""
    unchanged = past.rules.with_equipment_of(table.rules) == table.rules
    dealt_on = table.cards or table.cards_are_out
    return unchanged and not dealt_on and past in banking.reversible(table)


def _call_off(draft: Draft) -> None:
    """Stakes on the next coup were made against a bank that is about to change."""
    close_betting(draft, "void")
    _close_incidents(draft, draft.table.current.id)
    table = draft.table
    if not table.current.carried:  # those bets are the corrected coup's own
        _settle_with_house(draft, _result(table, "void"), table.current.bets, table.rules)
    draft.emit(CoupDropped())


def _close_incidents(draft: Draft, coup: int) -> None:
    for incident in draft.table.incidents:
        if incident.coup == coup:
            draft.emit(Answered(incident))


def _turns_on_a_known_card(table: Table) -> bool:
    """Until it does, the card may yet belong to the next coup, and the wagers stand."""
    coup, upcoming = table.current.id, table.ledger.upcoming
    if any(card.known_to(coup) for card in table.cards):
        return True
    sure = max(opening_size(table) - len(table.cards), 1)
    known = any(card.known_to(coup) for card in upcoming[:sure])
    return known and isinstance(next_step(table), Draw | Choose)


def _marked(result: Result, mark: Mark) -> Result:
    outcome = {"player": "win", "banker": "lose", "tie": "tie"}[mark.winner]
    return replace(result, mark=mark, outcomes={"player": outcome}, checked_by=("person",))


def _result(table: Table, status: Status) -> Result:
    hands = {hand: tuple(card.shown for card in table.hand(hand)) for hand in game_of(table).hands}
    return Result(
        table.current.id,
        table.shoe.number,
        table.shoe.coups + 1,
        status,
        hands,
        free=table.current.free,
        without_camera=table.rules.camera and table.without_camera,
        cards=tuple(card.id for card in table.cards),
    )


def _checked_by(table: Table, confirmed: bool) -> tuple[str, ...]:
    read_by_shoe = all(card.shoe == card.face for card in table.cards)
    ruled = any(finding.coup == table.current.id for finding in table.ruled)
    checks = {
        "shoe": read_by_shoe and (table.follows_shoe or not table.rules.shoe_leads),
        "camera": camera_agrees(table),
        "person": confirmed or ruled or not read_by_shoe,
    }
    return tuple(name for name, checked in checks.items() if checked)


def _conclude(draft: Draft, result: Result, *, withdraw_shoe: bool = False) -> None:
    table = draft.table
    if table.rules.camera and table.cards:
        stale = verdicts.stale_after_coup(table, game_of(table).hands)
        draft.emit(FeltChanged(table.felt.cards, stale))
    if table.rules.shoe_leads:
        leading_shoe.discard_what_it_cannot_keep(draft)
    else:
        discard_surplus(draft)
    if table.lapse and cards_complete(table):
        lapses.end_with_coup(draft)
    else:  # the rest of an unfinished coup is swept away with it
        lapses.end(draft)
    coups_left = table.shoe.coups_left
    counts = bool(result.cards) or result.status == "final"
    draft.emit(CoupFinished(result, coups_left - 1 if coups_left and counts else coups_left))
    if result.status == "final":
        unverified.review(draft)
    if _earns_another_coup(draft.table, result):
        draft.emit(ShoeExtended())
    left = draft.table.cards_left
    exhausted = left is not None and left + len(draft.table.kept) < opening_size(table)
    last = withdraw_shoe or exhausted or draft.table.shoe.coups_left == 0
    _settle(draft, result, table.current.bets, may_carry=not (last or is_free_hand(draft.table)))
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
    """A change to commission is due at once if the account that owed it has been closed."""
    before = draft.table
    _settle_with_house(draft, result, past.bets, past.rules)
    called_in = before.shoe_has_ended(result.shoe) or result.coup <= before.closed_after
    all_closed = called_in or past.rules.money != before.rules.money
    for client in past.bets:
        change = draft.table.debts.get(client, 0) - before.debts.get(client, 0)
        if change and (all_closed or before.books.has_left(client, result.coup)):
            draft.emit(CommissionCalled(client, change, result.coup))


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
