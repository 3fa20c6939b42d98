"""A supervisor's rulings. The service has checked the PIN before any of these is called."""

from dataclasses import replace

from croupier_core import claims, commands
from croupier_core.deciding import (
    amendments,
    camera,
    cards,
    corrections,
    doubting,
    holds,
    results,
    voiding,
)
from croupier_core.deciding.draft import (
    Draft,
    Refused,
    current_coup,
    record_ruling,
    require,
    require_no_twin,
)
from croupier_core.deciding.opening import close_betting
from croupier_core.events.coup import CoupTakenOver
from croupier_core.events.shoe import DealFollowed
from croupier_core.events.table import Answered, DealingByHand, PlayingWithoutCamera
from croupier_core.hold_kinds import KINDS
from croupier_core.inputs import Request
from croupier_core.ledger import ShoeCard
from croupier_core.roads import Mark
from croupier_core.situation import cards_complete, is_burning
from croupier_core.state import Finding, Finished, Hands, Table


def void(draft: Draft, command: commands.Void, _: Request) -> None:
    table, hold = draft.table, draft.table.hold
    if table.finished(command.coup):
        if command.revision is None:
            raise Refused("stale/finished")
        _void_finished(draft, command, _revisable(table, command.coup, command.revision))
        return
    current_coup(table, command.coup)
    if table.has_accounts:  # a void may end the shoe, and so close them
        require_no_twin(table)
    if hold and (past := table.finished(hold.coup)) and not (table.cards or table.bets_stand):
        _void_finished(draft, command, past)  # this coup was opened only to be held
        return
    record_ruling(draft, command, command.coup)
    close_betting(draft, "void")
    doubting.rule_on_doubts(draft, bets_stay=False)
    withdraw = hold is not None and KINDS[hold.code].ends_shoe
    voiding.clear_cards(draft, discard_waiting=command.discard_waiting or withdraw)
    results.void(draft, withdraw_shoe=withdraw)


def resume(draft: Draft, command: commands.Resume, _: Request) -> None:
    finding = held_for(draft.table, command.coup)
    kind = KINDS[finding.code]
    require(holds.may_resume(draft.table, finding.code), "not-now/remedy")
    mended = command.cards or kind.resume == "as-it-lies"
    require(mended, "not-now/unmended")
    if past := draft.table.finished(finding.coup):
        _resume_finished(draft, command, past, finding)
        return
    record_ruling(draft, command, command.coup)
    draft.emit(Answered(finding))
    left_over = amendments.put_cards(draft, command.cards, finding)
    doubting.rule_on_doubts(draft, bets_stay=True)
    if finding.code == "misplaced-card":
        camera.overrule_zones(draft)
    elif kind.overrules_camera:
        camera.overrule(draft)
    if draft.table.follows_shoe and (kind.loses_shoe or _has_parted_from_shoe(draft.table)):
        _take_from_shoe(draft)
    amendments.clear_left_over(draft, left_over)


def rebuild(draft: Draft, command: commands.Rebuild, _: Request) -> None:
    finding = held_for(draft.table, command.coup)
    require(finding.code == "wrong-draw", "not-now/in-order")
    record_ruling(draft, command, command.coup)
    amendments.lay_again(draft)


def rescan(draft: Draft, command: commands.Rescan, _: Request) -> None:
    table = draft.table
    finding = held_for(table, command.coup)
    require(finding.code == "unreadable-card", "not-now/none-unread")
    read = [card for card in table.waiting if card.shoe]
    require(table.waiting, "not-now/not-rescanned")
    require(len(read) <= 1, "not-now/others-read")
    record_ruling(draft, command, command.coup)
    draft.emit(Answered(finding))
    # Any pass may have failed too.
    passes = table.waiting[: table.waiting.index(read[0]) + 1] if read else table.waiting
    cards.strike(draft, *passes)
    cards.amend(draft, replace(table.ledger[finding.cards[0]], shoe=passes[-1].shoe))


def dispose_card(draft: Draft, command: commands.DisposeCard, _: Request) -> None:
    table, remedy = draft.table, command.remedy
    finding = held_for(table, command.coup)
    require(remedy in holds.disposals(table, finding), "not-now/remedy")
    record_ruling(draft, command, command.coup)
    draft.emit(Answered(finding))
    if finding.code == "extra-card" or remedy != "free-hand":  # or it stays in shoe order
        amendments.dispose(draft, table.ledger[finding.cards[0]], remedy)
    if finding.code == "early-card":
        (results.refund if remedy == "free-hand" else results.void)(draft)


def correct(draft: Draft, command: commands.Correct, _: Request) -> None:
    table = draft.table
    past = _revisable(table, command.coup, command.revision)
    if command.hands is not None and command.winner is None:
        _correct_cards(draft, command, past, command.hands)
    elif command.winner and command.hands is None and past.rules.source == "results":
        mark = Mark(command.winner, command.player_pair, command.banker_pair, command.natural)
        require(not past.result.cards, "invalid/has-cards")
        require(mark != past.result.mark, "invalid/same-outcome")
        require(not was_taken_back(table, past), "stale/taken-back")
        record_ruling(draft, command, command.coup)
        results.revise(draft, past, table, mark)
    else:
        raise Refused("invalid/no-correction")


def deal_by_hand(draft: Draft, command: commands.DealByHand, _: Request) -> None:
    table = draft.table
    require(table.rules.has_reader, "not-now/no-reader")
    require(table.by_hand != command.enabled, "not-now/already-so")
    unburned = table.unkeyed_draws and is_burning(table)
    require(not unburned, "not-now/burn-unkeyed")
    record_ruling(draft, command, table.coup.id if table.coup else None)
    draft.emit(DealingByHand(command.enabled))
    if table.unkeyed_draws:
        holds.note(draft, "shoe-unheard")
    if command.enabled or table.coup is None or table.shoe_result:
        return
    # Nobody was minding whether the shoe could be heard, and a reader cannot say what it missed.
    if table.cards:
        may_have_missed_cards = not (table.rules.shoe_leads or cards_complete(table))
    else:
        draft.emit(CoupTakenOver(by_hand=False))
        may_have_missed_cards = not table.coup_is_empty
    if may_have_missed_cards:
        holds.note(draft, "shoe-unheard")


def play_without_camera(draft: Draft, command: commands.PlayWithoutCamera, _: Request) -> None:
    table = draft.table
    require(table.rules.camera, "not-now/no-camera")
    require(table.without_camera != command.enabled, "not-now/already-so")
    record_ruling(draft, command, table.coup.id if table.coup else None)
    draft.emit(PlayingWithoutCamera(command.enabled))


def _void_finished(draft: Draft, ruling: commands.Void, past: Finished) -> None:
    table = draft.table
    require(past.result.status != "void", "not-now/already-void")
    results.check_revisable(table, past)
    record_ruling(draft, ruling, past.result.coup)
    results.revise(draft, past, table, None)


def _resume_finished(
    draft: Draft, ruling: commands.Resume, past: Finished, finding: Finding
) -> None:
    hands = {hand: list(filter(None, faces)) for hand, faces in past.result.hands.items()}
    for ruled in ruling.cards:
        require(ruled.hand in hands and 0 <= ruled.index <= len(hands[ruled.hand]), "invalid/place")
        hands[ruled.hand][ruled.index : ruled.index + 1] = [ruled.card]
    if (amended := {hand: tuple(faces) for hand, faces in hands.items()}) != past.result.hands:
        _correct_cards(draft, ruling, past, amended)
    else:
        record_ruling(draft, ruling, past.result.coup)
        draft.emit(Answered(finding))


def _correct_cards(draft: Draft, ruling: commands.Ruling, past: Finished, hands: Hands) -> None:
    table, result = draft.table, past.result
    corrections.check(table, past, hands)
    changed = result.status == "void" or dict(hands) != dict(result.hands)
    require(changed, "invalid/same-cards")
    require(not was_taken_back(table, past), "stale/taken-back")
    results.check_revisable(table, past)
    record_ruling(draft, ruling, result.coup)
    if table.hold and table.hold.coup == result.coup:
        draft.emit(Answered(table.hold))
    corrections.lay(draft, past, hands)
    results.revise(draft, past, table, {hand: tuple(hands[hand]) for hand in result.hands})


def was_taken_back(table: Table, past: Finished) -> bool:
    """Then its number is another outcome's, or will be."""
    result = past.result
    later = [each.result for each in table.history if each.result.coup > result.coup]
    reused = any((each.shoe, each.number) <= (result.shoe, result.number) for each in later)
    return reused or (result.shoe == table.shoe.number and result.number > table.shoe.coups)


def _has_parted_from_shoe(table: Table) -> bool:
    """Whether a leading shoe can no longer take this coup to a result that we could use."""
    # Comparing a ruled face with a concealed one would tell the room something of it.
    ruled = (card for card in table.cards if card.person and card.shoe)
    overruled = any(not card.shown or card.overruled for card in ruled)
    item = claims.next_up(table)
    moved_on = bool(table.cards and item and claims.opens_a_coup(item))
    return overruled or (moved_on and table.shoe_result is None)


def _take_from_shoe(draft: Draft) -> None:
    """If the coup has no card yet, what the shoe is dealing is taken to be it."""
    draft.emit(CoupTakenOver())
    table, item = draft.table, claims.next_up(draft.table)
    if item is None or table.cards:
        return
    if isinstance(item, ShoeCard):
        deal = max(claims.claim_of(item).deal, table.followed.deal)
        draft.emit(DealFollowed(deal, table.coup_id))
    elif not claims.is_spent(table, item.deal):
        draft.emit(DealFollowed(item.deal, table.coup_id))


def held_for(table: Table, coup: int) -> Finding:
    if table.hold is None or table.hold.coup != coup:
        current_coup(table, coup)
    if table.hold is None:
        raise Refused("not-now/not-held")
    return table.hold


def _revisable(table: Table, coup: int, revision: int) -> Finished:
    past = table.finished(coup)
    if past is None:
        raise Refused("stale/too-old")
    latest = past.result.revision
    require(revision == latest, "stale/revision", revision=latest)
    return past
