"""The dealer's commands. Each makes all its checks before its first event."""

from dataclasses import replace

from croupier_core import commands
from croupier_core.deciding import cards, draws, holds, lapses, opening, results, voiding
from croupier_core.deciding.draft import NAME_LENGTH_MAX, Draft, current_coup, is_name, require
from croupier_core.events.betting import BettingExtended
from croupier_core.events.coup import Confirmed, CoupDropped, HandExposed
from croupier_core.events.shoe import LapseChanged
from croupier_core.events.table import AlertsCleared, DealerChanged, Paused
from croupier_core.findings import reconcile
from croupier_core.games import game_of
from croupier_core.inputs import Request
from croupier_core.ledger import Cards
from croupier_core.reports import CutCardOut
from croupier_core.situation import (
    awaits_camera,
    awaits_cut_card,
    cards_complete,
    layout,
    opening_size,
)

BETTING_SECONDS_MAX = 3600


def new_shoe(draft: Draft, command: commands.NewShoe, _: Request) -> None:
    table = draft.table
    require(not table.hold, "not-now/held")
    require(not table.cards, "not-now/mid-coup")
    require(not table.bets_stand, "not-now/bets-stand")
    require(not (table.coup and table.coup.betting), "not-now/betting")
    waiting = table.waiting and not table.by_hand  # a failing reader may report anything
    require(not waiting, "not-now/cards-waiting")
    shoe = table.shoe
    if shoe.adrift and command.join:
        opening.vouch_for_place(draft)
        return
    untouched = shoe.stage not in ("absent", "ended") and not (table.cards_drawn or shoe.coups)
    require(not untouched or command.join != shoe.partial, "not-now/shoe-is-new")
    voiding.discard_waiting_cards(draft)
    opening.start_shoe(draft, burn=not command.join, partial=command.join)


def cut_card(draft: Draft, _command: commands.CutCard, _: Request) -> None:
    table = draft.table
    queued = any(each.report == CutCardOut() for each in table.queue)
    require(not (table.shoe.cut or queued), "not-now/cut-card-out")
    require(awaits_cut_card(table), "not-now/no-shoe")
    if table.waiting:  # it may have come in a later coup than this one
        draws.receive(draft, CutCardOut())
    else:
        draws.cut_card(draft)


def open_betting(draft: Draft, _command: commands.OpenBetting, _: Request) -> None:
    table = draft.table
    coup = table.coup
    # The dealer can see that a failed read was of no card.
    if mistaken := table.unkeyed_draws and not table.cards_are_out:
        table = LapseChanged(None).apply(table)
    # A window that closed on nothing may be opened again, as a new coup.
    if coup and table.coup_is_empty and not (coup.betting or table.hold):
        table = CoupDropped().apply(table)
    opening.require_betting_may_open(table)
    if mistaken:
        lapses.end(draft)
    if coup:
        draft.emit(CoupDropped())
    opening.open_betting(draft)


def extend_betting(draft: Draft, command: commands.ExtendBetting, _: Request) -> None:
    coup = current_coup(draft.table, command.coup)
    require(coup.betting, "betting-closed/already")
    require(coup.betting_seconds, "not-now/no-countdown")
    require(
        0 < command.seconds <= BETTING_SECONDS_MAX - coup.betting_seconds,
        "invalid/seconds",
        seconds=BETTING_SECONDS_MAX,
    )
    draft.emit(BettingExtended(command.seconds))


def close_betting(draft: Draft, command: commands.CloseBetting, _: Request) -> None:
    coup = current_coup(draft.table, command.coup)
    require(coup.betting, "betting-closed/already")
    opening.close_betting(draft, "dealer")
    opening.vouch_for_bets(draft)


def pause(draft: Draft, command: commands.Pause, _: Request) -> None:
    table = draft.table
    require(table.rules.auto_open, "not-now/no-auto-open")
    require(table.paused != command.paused, "not-now/already-so")
    draft.emit(Paused(command.paused))
    opening.auto_open(draft)


def reveal(draft: Draft, command: commands.Reveal, _: Request) -> None:
    table = draft.table
    current_coup(table, command.coup)
    game = game_of(table)
    require(command.hand in game.hands, "invalid/hand", names=", ".join(game.hands))
    require(game.may_reveal(layout(table), command.hand), "not-now/nothing-to-turn")
    draft.emit(HandExposed(command.hand, by="person"))
    cards.amend(draft, *(replace(card, facing="up") for card in table.hand(command.hand)))


def confirm(draft: Draft, command: commands.Confirm, _: Request) -> None:
    table = draft.table
    current_coup(table, command.coup)
    # A whole further deal is no overdraw: the dealer forgot to confirm, and may do so late.
    if table.hold:
        dealt_on = len(table.waiting) >= opening_size(table) and not table.surplus
        require(
            dealt_on and all(each.code == "extra-card" for each in reconcile(table)), "not-now/held"
        )
    require(cards_complete(table), "not-now/incomplete")
    require(not awaits_camera(table), "not-now/camera-reading")
    draft.emit(Confirmed())
    results.finish(draft, confirmed=True)


def call_supervisor(draft: Draft, command: commands.CallSupervisor, _: Request) -> None:
    table = draft.table
    if table.coup or command.coup is not None:
        current_coup(table, command.coup)
    require(not table.hold, "not-now/already-held")
    require(table.rules.source != "results", "not-now/outcomes-only")
    require(table.coup or table.shoe.stage == "playing", "not-now/no-shoe")
    require(  # or the ruling could not tell that card from these
        command.cause != "face-up-card" or not (table.waiting or table.unkeyed_draws),
        "not-now/earlier-cards",
    )
    opening.open_coup_for_a_ruling(draft)
    seen = _called_seen(draft, command.cause)
    coup = draft.table.current.id
    cards.amend(draft, *(replace(card, seen=min(card.seen or coup, coup)) for card in seen))
    holds.note(draft, command.cause, *seen)


def _called_seen(draft: Draft, cause: commands.Cause) -> Cards:
    """The cards that this coup's bets may have been made knowing."""
    table = draft.table
    if cause == "early-card":
        return table.cards or table.ledger.upcoming or (cards.in_shoe(draft),)
    return (cards.in_shoe(draft),) if cause == "face-up-card" else ()


def acknowledge(draft: Draft, command: commands.Acknowledge, _: Request) -> None:
    showing = any(alert.id == command.alert for alert in draft.table.alerts)
    require(showing, "stale/alert")
    draft.emit(AlertsCleared((command.alert,)))


def hand_over(draft: Draft, command: commands.HandOver, _: Request) -> None:
    name = command.dealer
    require(name is None or is_name(name), "invalid/name", count=NAME_LENGTH_MAX)
    draft.emit(DealerChanged(name))
