"""A card reader that fails while the dealer keys cards in.

Its cards are matched to the keyed ones by their order, which a failure puts in doubt. Until the
coup is complete its reports are only counted, to tell whether a card is out that nobody has keyed.
"""

from dataclasses import replace

from croupier_core.deciding.draft import Draft
from croupier_core.deciding.lost_frames import UNHEARD
from croupier_core.deciding.opening import close_betting, open_coup
from croupier_core.events.shoe import LapseChanged
from croupier_core.reports import CardOut, Report, Unheard, Unreadable
from croupier_core.standing import cards_complete, is_burning
from croupier_core.state import Lapse, Table


def is_out_of_step(table: Table, report: Report) -> bool:
    if not table.by_hand or table.rules.shoe_leads:
        return False
    if isinstance(report, Unreadable | Unheard):
        return True
    return bool(table.lapse) and isinstance(report, CardOut) and not cards_complete(table)


def count(draft: Draft, report: Report) -> None:
    table = draft.table
    lapse = table.lapse or Lapse(table.ledger.numbered)
    if isinstance(report, Unreadable):
        draft.emit(LapseChanged(replace(lapse, failed=lapse.failed + 1)))
    elif isinstance(report, CardOut):
        draft.emit(LapseChanged(replace(lapse, read=lapse.read + 1)))
    elif table.coup and not table.lapse:
        draft.emit(LapseChanged(lapse))
    if isinstance(report, CardOut):
        close_betting(draft, "card")
        if draft.table.unkeyed_draws and not is_burning(draft.table):
            open_coup(draft)


def end(draft: Draft, unexplained: int = 0) -> None:
    """The reader is in step again, unless draws that it reported are still `unexplained`."""
    table = draft.table
    if unexplained:
        draft.emit(LapseChanged(Lapse(table.ledger.numbered, failed=unexplained)))
        draft.alert("shoe-unheard", UNHEARD)
    elif table.lapse:
        draft.emit(LapseChanged(None))
