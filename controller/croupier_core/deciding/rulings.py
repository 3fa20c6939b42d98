"""A supervisor's rulings. The service has checked the PIN before any of these is called."""

from dataclasses import replace

from croupier_core import commands
from croupier_core.cards import Card
from croupier_core.deciding import draws, holds, leading_shoe, reader, results, ruled_cards
from croupier_core.deciding.draft import Draft, Refused, current_coup, require
from croupier_core.deciding.opening import auto_open, close_betting, deal_kept_cards, drop_if_empty
from croupier_core.events.bank import ChoicesRuled
from croupier_core.events.coup import (
    CardsRelaid,
    CoupTakenOver,
    NextCardSeen,
    ShoeRead,
)
from croupier_core.events.shoe import (
    BurnSet,
    SurplusDiscarded,
    SurplusDrawn,
    SurplusKept,
)
from croupier_core.events.table import DealingByHand, PlayingWithoutCamera, Ruled
from croupier_core.games import game_of
from croupier_core.games.base import Layout
from croupier_core.games.french import CARD
from croupier_core.inputs import Request
from croupier_core.reports import Drawn
from croupier_core.standing import layout
from croupier_core.state import Finished, Table

REASON_LENGTH_MAX = 500


def void(draft: Draft, command: commands.Void, _: Request) -> None:
    table = draft.table
    if table.finished(command.coup):
        if command.revision is None:
            raise Refused("stale", "That coup has finished. To void it, add its `revision`.")
        past = _revisable(table, command.coup, command.revision)
        require(past.result.status != "void", "That coup is already void.")
        _record(draft, command, command.coup)
        results.revise(draft, past, None)
        return
    current_coup(table, command.coup)
    _record(draft, command, command.coup)
    close_betting(draft, "void")
    holds.release(draft)
    withdraw = table.hold is not None and table.hold.code in holds.SHOE_ENDING_HOLDS
    if command.discard_waiting or withdraw:
        draws.discard_waiting_cards(draft)
    if _leaves_an_exposed_card(table, draft.table):
        draft.emit(NextCardSeen())
    results.void(draft, withdraw_shoe=withdraw)


def resume(draft: Draft, command: commands.Resume, _: Request) -> None:
    code = _held_for(draft.table, command.coup)
    require(holds.may_resume(draft.table, code), "That remedy is not open here. See the offers.")
    mended = command.cards or code not in holds.LAYOUT_HOLDS
    require(mended, "Correct a card, or choose among the offers.")
    _record(draft, command, command.coup)
    if command.cards and not draft.table.cards:
        deal_kept_cards(draft)
    for ruled in command.cards:
        ruled_cards.put_card(draft, ruled, code)
    if _shoe_is_lost(draft.table, code):
        draft.emit(CoupTakenOver())
    holds.release(draft, holds.waiver(code))
    _carry_on(draft)


def rebuild(draft: Draft, command: commands.Rebuild, _: Request) -> None:
    table = draft.table
    require(_held_for(table, command.coup) == "wrong-draw", "The layout follows shoe order.")
    _record(draft, command, command.coup)
    game = game_of(table)
    right = game.corrected(layout(table))
    if _punters_draw_differently(table, right):  # the banker answered about other cards
        choices = {asked: said for asked, said in right.choices.items() if asked != "banker"}
        right = replace(right, choices=choices)
    if right.choices != table.current.choices:
        draft.emit(ChoicesRuled(right.choices))
    draft.emit(CardsRelaid(game.allot(table.faces_shown, right)))
    if table.rules.shoe_leads:
        draft.emit(CoupTakenOver())
    holds.release(draft, "camera")  # it saw the cards where they first lay


def rescan(draft: Draft, command: commands.Rescan, _: Request) -> None:
    table = draft.table
    require(_held_for(table, command.coup) == "unreadable-card", "No card is unread.")
    read = sum(isinstance(report, Drawn) for report in table.backlog)
    require(table.draws_waiting, "Pass the card through the reader again first.")
    require(read <= 1, "Other cards have been read since. Resume and key it in, or void.")
    _record(draft, command, command.coup)
    card = None
    while card is None and draft.table.draws_waiting:  # any pass may have failed too
        card = draws.take_waiting_card(draft)
    if card:
        hand = table.cards[-1].hand
        draft.emit(ShoeRead(hand, len(table.current.hand(hand)) - 1, card))
    holds.release(draft, "ruling")


def dispose_card(draft: Draft, command: commands.DisposeCard, _: Request) -> None:
    code, remedy = _held_for(draft.table, command.coup), command.remedy
    permitted = holds.disposals(draft.table, code)
    require(remedy in permitted, "That remedy is not open here. See the offers.")
    _record(draft, command, command.coup)
    holds.release(draft, "ruling")
    if code != "extra-card" and remedy == "free-hand":  # it stays where shoe order puts it
        if code == "face-up-card":
            draft.emit(NextCardSeen())
        else:
            results.refund(draft)
        return
    card = _withdraw(draft, code)
    if remedy in ("keep", "free-hand"):
        draft.emit(SurplusKept(exposed=remedy == "free-hand"))
        return
    draft.emit(SurplusDiscarded())
    if remedy == "burn-by-value":
        draft.emit(BurnSet(reader.burn_count(card) if card else None, card))
    if code == "early-card":
        results.void(draft)
    _carry_on(draft)


def correct(draft: Draft, command: commands.Correct, _: Request) -> None:
    past = _revisable(draft.table, command.coup, command.revision)
    require(
        ruled_cards.is_a_coup(past, command.hands),
        "Those cards are not a complete coup by the drawing rules. Check them, or void the coup.",
        "invalid",
    )
    _record(draft, command, command.coup)
    ruled_cards.play_cards_set_aside(draft, past, command.hands)
    results.revise(draft, past, {hand: command.hands[hand] for hand in past.result.hands})


def deal_by_hand(draft: Draft, command: commands.DealByHand, _: Request) -> None:
    table = draft.table
    require(table.rules.source in ("leading-shoe", "reader"), "This table has no reader.")
    require(table.by_hand != command.enabled, "The table is already so.")
    _record(draft, command, table.coup.id if table.coup else None)
    draft.emit(DealingByHand(command.enabled))
    if table.coup and command.enabled:
        draft.emit(CoupTakenOver())


def play_without_camera(draft: Draft, command: commands.PlayWithoutCamera, _: Request) -> None:
    table = draft.table
    require(table.rules.camera, "This table has no camera.")
    require(table.without_camera != command.enabled, "The table is already so.")
    _record(draft, command, table.coup.id if table.coup else None)
    draft.emit(PlayingWithoutCamera(command.enabled))


def _punters_draw_differently(table: Table, right: Layout) -> bool:
    punters = (hand for hand in game_of(table).hands if hand != "banker")
    return any((right.choices.get(h) == CARD) != (len(right.faces[h]) == 3) for h in punters)


def _carry_on(draft: Draft) -> None:
    """A coup that was opened only to be held gives way to one that takes bets."""
    if draft.table.coup and not draft.table.coup.betting:
        drop_if_empty(draft)
        auto_open(draft)


def _leaves_an_exposed_card(held: Table, table: Table) -> bool:
    """Whether the card that was called as seen is still to be dealt, after any discards."""
    code = held.hold.code if held.hold else None
    if code == "face-up-card":
        return bool(table.draws_waiting) or not held.draws_waiting
    return code == "early-card" and not table.cards and table.has_unplaced_cards


def _record(draft: Draft, ruling: commands.Ruling, coup: int | None) -> None:
    require(
        ruling.reason.strip() and len(ruling.reason) <= REASON_LENGTH_MAX,
        f"A ruling needs a reason of 1 to {REASON_LENGTH_MAX} characters.",
        "invalid",
    )
    draft.emit(Ruled(ruling.type, ruling.staff, ruling.reason, coup))


def _held_for(table: Table, coup: int) -> str:
    current_coup(table, coup)
    if table.hold is None:
        raise Refused("not-now", "The table is not held.")
    return table.hold.code


def _revisable(table: Table, coup: int, revision: int) -> Finished:
    past = table.finished(coup)
    if past is None:
        raise Refused("stale", "Only this shoe's coups, and the last ten before it, can change.")
    latest = past.result.revision
    require(revision == latest, f"That coup is now at revision {latest}. Look again.", "stale")
    return past


def _shoe_is_lost(table: Table, code: str) -> bool:
    """Whether a leading shoe can no longer take this coup to a result that we could use."""
    if not table.follows_shoe:
        return False
    # Comparing a ruled face with a concealed one would tell the room something of it.
    ruled = (card for card in table.cards if card.person and card.shoe)
    overruled = any(not card.exposed or card.overruled for card in ruled)
    moved_on = bool(table.cards and table.backlog) and leading_shoe.opens_a_coup(table.backlog[0])
    unfinished = moved_on and table.current.shoe_result is None
    return overruled or unfinished or code in (*holds.SHOE_LOST_HOLDS, "wrong-result")


def _withdraw(draft: Draft, code: str) -> Card | None:
    """Makes the card that caused the hold the first surplus card."""
    table = draft.table
    if code == "extra-card" and table.surplus:
        return table.surplus[0]
    if code == "early-card":
        draft.emit(CardsRelaid(()))
    else:  # where cards are keyed in, none is waiting
        draft.emit(SurplusDrawn(draws.take_waiting_card(draft) if table.draws_waiting else None))
    return draft.table.surplus[0]
