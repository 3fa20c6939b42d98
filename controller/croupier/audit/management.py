"""Limits, periods of play and the tray's chips: in words, and whether they were kept to."""

from collections.abc import Iterator, Mapping

from croupier.audit.journal_view import Played
from croupier.journal.records import Step
from croupier_core.events.bank import BankPosted
from croupier_core.events.betting import BetPlaced
from croupier_core.events.books import ReceiptIssued
from croupier_core.events.coup import CoupFinished
from croupier_core.events.limits import LimitsApplied, LimitsLapsed, NoticeGiven, NoticeWithdrawn
from croupier_core.events.period import ChipsMoved, TableClosed, TableOpened
from croupier_core.events.table import Ruled
from croupier_core.limits import Override
from croupier_core.period import Period
from croupier_core.state import Table

_RULED = frozenset((NoticeGiven, TableOpened, TableClosed, ChipsMoved))


def of_management(step: Step) -> tuple[str, str] | None:
    """A kind and a text, as in a timeline."""
    period = step.after.period
    match step.event:
        case NoticeGiven(notice):
            return "limits", f"Notice of {notice.seconds_left} s: {_limits(notice.wagers)}"
        case NoticeWithdrawn(wagers):
            return "limits", f"Notice withdrawn: {', '.join(wagers)}"
        case LimitsApplied(wagers):
            return "limits", f"Limits now in force: {_limits(wagers)}"
        case LimitsLapsed(wagers):
            return "limits", f"The table file's limits are back: {', '.join(wagers)}"
        case TableOpened(chips):
            counted = f", with {chips} in chips" if chips is not None else ""
            differs = f", where it had closed with {period.expected}" if period.difference else ""
            return "period", f"Table opened for period {period.number}{counted}{differs}"
        case TableClosed():
            return "period", f"Table closed after period {period.number}{_tray(period)}"
        case ChipsMoved(kind, amount):
            return "period", f"{kind.capitalize()} of {amount} in chips"
    return None


def management_summary(table: Table) -> Iterator[str]:
    period = table.period
    if period != Period():
        yield f"Period {period.number}: {'closed' if period.closed else 'open'}{_tray(period)}"
    if table.overrides:
        yield f"Limits set over the table file's: {_limits(table.overrides)}"
    for notice in table.notices:
        yield f"Limits to come in {notice.seconds_left} s: {_limits(notice.wagers)}"


def management_faults(played: Played) -> Iterator[str]:
    ruled = False
    for step in played.steps:
        event, before = step.event, step.before
        ruled = ruled or isinstance(event, Ruled)
        if not ruled and type(event) in _RULED:
            yield "it changes the limits, the period or the chips without a ruling."
        if isinstance(event, LimitsApplied) and not _are_due(event.wagers, before):
            yield "limits came into force before their notice had run, or during a coup."
        if before.period.closed and _is_play(event):
            yield "the table took money or gave a result while it was closed."


def _are_due(wagers: Mapping[str, Override], table: Table) -> bool:
    run = (notice.wagers for notice in table.notices if not notice.seconds_left)
    return table.coup is None and wagers in run


def _is_play(event: object) -> bool:
    match event:
        case CoupFinished(result):
            return result.status != "void"
        case ReceiptIssued(receipt):
            return receipt.kind == "buy-in"
    return isinstance(event, BetPlaced | BankPosted)


def _limits(wagers: Mapping[str, Override]) -> str:
    return "; ".join(f"{name} {o.limits.min} to {o.limits.max}" for name, o in wagers.items())


def _tray(period: Period) -> str:
    figures = {
        "opening": period.opening,
        "fills": period.fills or None,
        "credits": period.credits or None,
        "closing": period.closing,
        "drop": period.drop,
        "chip win": period.win,
    }
    return "".join(f"; {name} {amount}" for name, amount in figures.items() if amount is not None)
