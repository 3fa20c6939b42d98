"""A supervisor's rulings to play on without the reader or the camera."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from croupier_core.deciding import holds
from croupier_core.deciding.declaring import ANYONE, Filled, Ruling
from croupier_core.deciding.draft import Draft, record_ruling, require
from croupier_core.events.coup import CoupTakenOver
from croupier_core.events.table import DealingByHand, PlayingWithoutCamera
from croupier_core.inputs import Request
from croupier_core.situation import cards_complete, is_burning
from croupier_core.state import Table


@dataclass(frozen=True)
class DealByHand(Ruling):
    """Lets the dealer key in cards for the rest of the shoe, or goes back to the reader."""

    type = "deal_by_hand"
    rank = 70
    enabled: Filled[bool] = True

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        require(table.rules.has_reader, "not-now/no-reader")
        require(table.by_hand != self.enabled, "not-now/already-so")
        unburned = table.unkeyed_draws and is_burning(table)
        require(not unburned, "not-now/burn-unkeyed")
        record_ruling(draft, self, table.coup.id if table.coup else None)
        draft.emit(DealingByHand(self.enabled))
        if table.unkeyed_draws:
            holds.note(draft, "shoe-unheard")
        if self.enabled or table.coup is None or table.shoe_result:
            return
        # Nobody minded whether the shoe could be heard, and a reader cannot say what it missed.
        if table.cards:
            may_have_missed_cards = not (table.rules.shoe_leads or cards_complete(table))
        else:
            draft.emit(CoupTakenOver(by_hand=False))
            may_have_missed_cards = not table.coup_is_empty
        if may_have_missed_cards:
            holds.note(draft, "shoe-unheard")

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.rules.has_reader:
            yield cls(not table.by_hand, **ANYONE)


@dataclass(frozen=True)
class PlayWithoutCamera(Ruling):
    """Lets results go out without the camera, each marked so, or brings it back."""

    type = "play_without_camera"
    rank = 71
    enabled: Filled[bool] = True

    def carry_out(self, draft: Draft, _: Request) -> None:
        table = draft.table
        require(table.rules.camera, "not-now/no-camera")
        require(table.without_camera != self.enabled, "not-now/already-so")
        record_ruling(draft, self, table.coup.id if table.coup else None)
        draft.emit(PlayingWithoutCamera(self.enabled))

    @classmethod
    def candidates(cls, table: Table) -> Iterator[Self]:
        if table.rules.camera:
            yield cls(not table.without_camera, **ANYONE)
