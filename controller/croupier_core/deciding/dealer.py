"""The dealer's commands. Each makes all its checks before its first event."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Self

from croupier_core.deciding import cards, draws, holds, lapses, opening, results, voiding
from croupier_core.deciding.declaring import Filled, TableCommand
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
from croupier_core.state import Table

BETTING_SECONDS_MAX = 3600
Cause = Literal[
    "face-up-card", "early-card", "two-cards", "wrong-hand", "dropped-card", "equipment", "dispute"
]


@dataclass(frozen=True)
class NewShoe(TableCommand):
    """Starts a shoe and its burn. With `join`, takes up a shoe that is already in play."""

    type = "new_shoe"
    rank = 31
    join: Filled[bool] = False

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        require(not table.hold, "not-now/held")
        require(not table.cards, "not-now/mid-coup")
        require(not table.bets_stand, "not-now/bets-stand")
        require(not (table.coup and table.coup.betting), "not-now/betting")
        waiting = table.waiting and not table.by_hand  # a failing reader may report anything
        require(not waiting, "not-now/cards-waiting")
        shoe = table.shoe
        if shoe.adrift and self.join:
            opening.vouch_for_place(draft)
            return
        untouched = shoe.stage not in ("absent", "ended") and not (table.cards_drawn or shoe.coups)
        require(not untouched or self.join != shoe.partial, "not-now/shoe-is-new")
        voiding.discard_waiting_cards(draft)
        opening.start_shoe(draft, burn=not self.join, partial=self.join)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if not table.cards:
            yield cls()
            if not table.rules.shoe_leads:  # a leading shoe is joined by its next coup
                yield cls(join=True)


@dataclass(frozen=True)
class CutCard(TableCommand):
    """Reports that the cut card has come out."""

    type = "cut_card"
    rank = 51

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        queued = any(each.report == CutCardOut() for each in table.queue)
        require(not (table.shoe.cut or queued), "not-now/cut-card-out")
        require(awaits_cut_card(table), "not-now/no-shoe")
        if table.waiting:  # it may have come in a later coup than this one
            draws.receive(draft, CutCardOut())
        else:
            draws.cut_card(draft)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if not table.shoe.cut:
            yield cls()


@dataclass(frozen=True)
class OpenBetting(TableCommand):
    """Opens the next coup for bets."""

    type = "open_betting"
    rank = 30

    def carry_out(self, draft: Draft, _: Request) -> None:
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

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if not table.cards:
            yield cls()


@dataclass(frozen=True)
class ExtendBetting(TableCommand):
    """Adds to the countdown."""

    type = "extend_betting"
    rank = 13
    coup: Filled[int]
    seconds: int = 10

    def carry_out(self, draft: Draft, _: Request) -> None:
        coup = current_coup(draft.table, self.coup)
        require(coup.betting, "betting-closed/already")
        require(coup.betting_seconds, "not-now/no-countdown")
        require(
            0 < self.seconds <= BETTING_SECONDS_MAX - coup.betting_seconds,
            "invalid/seconds",
            seconds=BETTING_SECONDS_MAX,
        )
        draft.emit(BettingExtended(self.seconds))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and table.coup.betting:
            yield cls(table.coup.id)


@dataclass(frozen=True)
class CloseBetting(TableCommand):
    """Closes betting before the countdown ends."""

    type = "close_betting"
    rank = 12
    coup: Filled[int]

    def carry_out(self, draft: Draft, _: Request) -> None:
        coup = current_coup(draft.table, self.coup)
        require(coup.betting, "betting-closed/already")
        opening.close_betting(draft, "dealer")
        opening.vouch_for_bets(draft)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and table.coup.betting:
            yield cls(table.coup.id)


@dataclass(frozen=True)
class Pause(TableCommand):
    """Stops betting from opening by itself after this coup, or lets it again."""

    type = "pause"
    rank = 50
    paused: Filled[bool] = True

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        require(table.rules.auto_open, "not-now/no-auto-open")
        require(table.paused != self.paused, "not-now/already-so")
        draft.emit(Paused(self.paused))
        opening.auto_open(draft)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.rules.auto_open:
            yield cls(not table.paused)


@dataclass(frozen=True)
class Reveal(TableCommand):
    """Says that a hand's cards now lie face up."""

    type = "reveal"
    rank = 11
    coup: Filled[int]
    hand: Filled[str]

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        current_coup(table, self.coup)
        game = game_of(table)
        require(self.hand in game.hands, "invalid/hand", names=", ".join(game.hands))
        require(game.may_reveal(layout(table), self.hand), "not-now/nothing-to-turn")
        draft.emit(HandExposed(self.hand, by="person"))
        cards.amend(draft, *(replace(card, facing="up") for card in table.hand(self.hand)))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup:
            for hand in dict.fromkeys([card.hand for card in table.cards if not card.exposed]):
                yield cls(table.coup.id, hand)


@dataclass(frozen=True)
class Confirm(TableCommand):
    """Says that the cards on the screen are the cards on the table."""

    type = "confirm"
    rank = 10
    coup: Filled[int]

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        current_coup(table, self.coup)
        # A whole further deal is no overdraw: the dealer forgot to confirm, and may do so late.
        if table.hold:
            dealt_on = len(table.waiting) >= opening_size(table) and not table.surplus
            require(
                dealt_on and all(each.code == "extra-card" for each in reconcile(table)),
                "not-now/held",
            )
        require(cards_complete(table), "not-now/incomplete")
        require(not awaits_camera(table), "not-now/camera-reading")
        draft.emit(Confirmed())
        results.finish(draft, confirmed=True)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.coup and len(table.cards) >= opening_size(table) and cards_complete(table):
            yield cls(table.coup.id)


@dataclass(frozen=True)
class CallSupervisor(TableCommand):
    """Holds the table for something that its devices cannot see. `coup` is null between coups."""

    type = "call_supervisor"
    rank = 52
    coup: Filled[int | None] = None
    cause: Cause = "dispute"

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        if table.coup or self.coup is not None:
            current_coup(table, self.coup)
        require(not table.hold, "not-now/already-held")
        require(table.rules.source != "results", "not-now/outcomes-only")
        require(table.coup or table.shoe.stage == "playing", "not-now/no-shoe")
        require(  # or the ruling could not tell that card from these
            self.cause != "face-up-card" or not (table.waiting or table.unkeyed_draws),
            "not-now/earlier-cards",
        )
        opening.open_coup_for_a_ruling(draft)
        seen = _called_seen(draft, self.cause)
        coup = draft.table.current.id
        cards.amend(draft, *(replace(card, seen=min(card.seen or coup, coup)) for card in seen))
        holds.note(draft, self.cause, *seen)

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        yield cls(table.coup.id if table.coup else None)


def _called_seen(draft: Draft, cause: Cause) -> Cards:
    """The cards that this coup's bets may have been made knowing."""
    table = draft.table
    if cause == "early-card":
        return table.cards or table.ledger.upcoming or (cards.in_shoe(draft),)
    return (cards.in_shoe(draft),) if cause == "face-up-card" else ()


@dataclass(frozen=True)
class Acknowledge(TableCommand):
    """Clears one alert, by its id."""

    type = "acknowledge"
    alert: int

    def carry_out(self, draft: Draft, _: Request) -> None:
        showing = any(alert.id == self.alert for alert in draft.table.alerts)
        require(showing, "stale/alert")
        draft.emit(AlertsCleared((self.alert,)))


@dataclass(frozen=True)
class HandOver(TableCommand):
    """Names the dealer now at the table."""

    type = "hand_over"
    dealer: str | None

    def carry_out(self, draft: Draft, _: Request) -> None:
        name = self.dealer
        require(name is None or is_name(name), "invalid/name", count=NAME_LENGTH_MAX)
        draft.emit(DealerChanged(name))
