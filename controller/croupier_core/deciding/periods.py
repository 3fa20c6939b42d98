"""Closes and opens the table, and accounts for its chips."""

from dataclasses import dataclass, replace
from typing import Literal

from croupier_core.deciding import banking, cards, opening
from croupier_core.deciding.declaring import Management
from croupier_core.deciding.draft import Draft, record_ruling, require, require_none, require_open
from croupier_core.doubts import is_twinned
from croupier_core.events.bank import BankChanged
from croupier_core.events.period import ChipsMoved, TableClosed, TableOpened
from croupier_core.inputs import Request
from croupier_core.ledger import Cards
from croupier_core.limits import AMOUNT_MAX
from croupier_core.phrases import phrase
from croupier_core.situation import now
from croupier_core.state import Table


@dataclass(frozen=True)
class CloseTable(Management):
    """Ends the period of play, between coups. It calls in commission and hands back a bank.

    Where chips are played, `chips` is the count of the tray, and needs the period's `drop`.
    """

    type = "close_table"
    chips: int | None = None
    drop: int | None = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        table = draft.table
        require(not table.period.closed, "not-now/already-closed")
        require_none(why_it_must_wait(table))
        _check_counts(table, self.chips, self.drop)
        require(self.chips is None or self.drop is not None, "invalid/no-drop")
        record_ruling(draft, self, None, request)
        opening.close_betting(draft, "dealer")
        opening.drop_if_empty(draft)
        opening.call_in_commission(draft)
        _hand_back_bank(draft)
        draft.emit(TableClosed(self.chips, self.drop))


@dataclass(frozen=True)
class OpenTable(Management):
    """Starts a period of play. Where chips are played, `chips` is the count of the tray."""

    type = "open_table"
    chips: int | None = None

    def carry_out(self, draft: Draft, request: Request) -> None:
        table = draft.table
        require(table.period.closed, "not-now/already-open")
        require_none(why_it_must_wait(table))
        _check_counts(table, self.chips)
        record_ruling(draft, self, None, request)
        draft.emit(TableOpened(self.chips))
        _count_as_seen(draft, table.kept + table.surplus + table.waiting)
        if draft.table.period.difference:
            draft.alert(phrase("chips-differ"))
        opening.auto_open(draft)


@dataclass(frozen=True)
class ChipFill(Management):
    """Records chips that have come from the cage to the tray."""

    type = "chip_fill"
    amount: int

    def carry_out(self, draft: Draft, request: Request) -> None:
        _move_chips(draft, self, request, "fill")


@dataclass(frozen=True)
class ChipCredit(Management):
    """Records chips that have gone from the tray to the cage."""

    type = "chip_credit"
    amount: int

    def carry_out(self, draft: Draft, request: Request) -> None:
        _move_chips(draft, self, request, "credit")


def why_it_must_wait(table: Table) -> str | None:
    """The key of a refusal to close the table or, if it is closed, to open it."""
    if table.hold:
        return "not-now/held"
    if table.period.closed:
        return None
    if table.cards:
        return "not-now/mid-coup"
    if table.bets_stand or table.reserved:
        return "not-now/bets-stand"
    if table.waiting or table.unkeyed_draws:
        return "not-now/cards-waiting"
    return "not-now/twin" if table.has_accounts and is_twinned(table) else None


def _move_chips(
    draft: Draft, command: ChipFill | ChipCredit, request: Request, kind: Literal["fill", "credit"]
) -> None:
    _check_counts(draft.table, command.amount)
    require(command.amount, "invalid/no-chips")
    require_open(draft.table)
    record_ruling(draft, command, None, request)
    draft.emit(ChipsMoved(kind, command.amount))


def _check_counts(table: Table, *amounts: int | None) -> None:
    for amount in amounts:
        if amount is not None:
            require(table.rules.betting == "chips", "not-offered/no-chips")
            require(0 <= amount <= AMOUNT_MAX, "invalid/chips", limit=AMOUNT_MAX)


def _count_as_seen(draft: Draft, lying: Cards) -> None:
    """Anybody may have looked at a card that lay out of the shoe while the table was closed."""
    cards.amend(draft, *(replace(card, seen=card.seen or now(draft.table)) for card in lying))


def _hand_back_bank(draft: Draft) -> None:
    """The next period's bank is offered afresh. The cagnotte is the house's, and stays."""
    if bank := draft.table.bank:
        banking.close_bank(draft)
        first = banking.french_game(draft.table.rules).first_bank(draft.table.rules)
        draft.emit(BankChanged(replace(first, cagnotte=bank.cagnotte, turn=bank.turn + 1)))
