"""A card reader that fails while the dealer keys cards in.

Its cards are matched to the keyed ones by their order, which a failure puts in doubt. Until the
coup is complete its reports are only counted, to tell whether a card is out that nobody has keyed.
"""

from dataclasses import replace

from croupier_core.deciding import cards
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import close_betting, open_coup
from croupier_core.events.shoe import LapseChanged
from croupier_core.phrases import phrase
from croupier_core.reports import CardOut, Report, Unheard, Unreadable
from croupier_core.situation import cards_complete, is_burning
from croupier_core.state import Lapse, Table


def is_out_of_step(table: Table, report: Report) -> bool:
    if not table.by_hand or table.rules.shoe_leads:
        return False
    if isinstance(report, Unreadable | Unheard):
        return True
    lapse = table.lapse
    ignored = lapse is not None and (lapse.read > 0 or not lapse.carried)
    return ignored and isinstance(report, CardOut) and not cards_complete(table)


def count(draft: Draft, report: Report) -> None:
    table = draft.table
    lapse = table.lapse or Lapse(cards.next_number(table))
    if isinstance(report, Unreadable):
        _change(draft, replace(lapse, failed=lapse.failed + 1, carried=False))
    elif isinstance(report, CardOut):
        _change(draft, replace(lapse, read=lapse.read + 1))
    elif table.coup:
        _change(draft, replace(lapse, carried=False))
    if isinstance(report, CardOut):
        close_betting(draft, "card")
        if draft.table.unkeyed_draws and not is_burning(draft.table):
            open_coup(draft)


def end(draft: Draft) -> None:
    _change(draft, None)


def end_with_coup(draft: Draft) -> None:
    """Draws that nobody has keyed in may open the next coup. After that one, they were no cards."""
    table, lapse = draft.table, draft.table.lapse
    if lapse is None or lapse.carried or not table.unkeyed_draws:
        end(draft)
        return
    failed = min(lapse.failed, table.unkeyed_draws)
    read = table.unkeyed_draws - failed
    _change(draft, Lapse(cards.next_number(table), failed, read, carried=True))
    draft.alert(phrase("shoe-unheard/between-coups"))


def end_with_burn(draft: Draft) -> None:
    """If the reader has reported too few, its next cards may be the burn's or the coup's."""
    table, lapse = draft.table, draft.table.lapse
    if lapse and lapse.balance(table.ledger) < 0:
        _change(draft, Lapse(cards.next_number(table)))
    elif lapse:
        end_with_coup(draft)
        cards.amend(draft, *(replace(card, heard=True) for card in lapse.keyed(table.ledger)))


def _change(draft: Draft, lapse: Lapse | None) -> None:
    if lapse != draft.table.lapse:
        draft.emit(LapseChanged(lapse))
