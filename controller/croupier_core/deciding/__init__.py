"""Turns an input into events. Pure: the same table and input always give the same events."""

from typing import assert_never

from croupier_core import verdicts
from croupier_core.commands import declared_in
from croupier_core.deciding import (
    adjustments,
    bets,
    cashier,
    dealer,
    doubting,
    draws,
    entry,
    equipment,
    items,
    limits,
    periods,
    rulings,
    seats,
    starting,
    wallet,
)
from croupier_core.deciding.advancing import advance
from croupier_core.deciding.bookkeeping import with_books
from croupier_core.deciding.declaring import TableCommand
from croupier_core.deciding.draft import Draft, Refused, Steps, require
from croupier_core.deciding.dues import with_dues
from croupier_core.deciding.opening import close_betting
from croupier_core.events.coup import CameraWaited
from croupier_core.events.shoe import LinkGarbled
from croupier_core.events.table import DeviceChanged, FeltChanged
from croupier_core.inputs import (
    CameraSees,
    Health,
    Input,
    NoticeRan,
    Request,
    ShoeBack,
    ShoeSays,
    Start,
    Timer,
    TwinHeard,
    WalletSays,
)
from croupier_core.phrases import phrase
from croupier_core.situation import awaits_camera, progress
from croupier_core.state import Table

__all__ = ["TABLE_COMMANDS", "Refused", "decide", "timers"]

TABLE_COMMANDS = declared_in(
    TableCommand,
    dealer, entry, bets, cashier, seats, rulings, equipment, adjustments, items, limits, periods,
)  # fmt: skip


def decide(table: Table, given: Input) -> Steps:
    """Each event, with the table as it leaves it. Only a `Request` can raise `Refused`."""
    return with_books(table, with_dues(table, _steps(table, given)))


def _steps(table: Table, given: Input) -> Steps:
    draft = Draft(table)
    match given:
        case Start():
            starting.start(draft, given)
        case ShoeSays(reports, bunched):
            if table.garbled:
                draws.shoe_back(draft, ShoeBack(0))
            if bunched:
                doubting.note_bunched_draw(draft)
            for report in reports:
                draws.receive(draft, report)
                advance(draft)
            return draft.steps
        case ShoeBack():
            doubting.lift_doubt(draft, "shoe-down")
            draws.shoe_back(draft, given)
        case CameraSees(cards):
            change = FeltChanged(cards, verdicts.stale_in_sight(table, cards))
            if change.apply(table).felt != table.felt:
                draft.emit(change)
                doubting.note_unheard_deal(draft, table)
        case Health():
            _note_health(draft, given)
        case TwinHeard(live):
            doubting.hear_twin(draft, live=live)
        case WalletSays():
            wallet.hear(draft, given)
        case Timer(kind) if given in timers(table):
            if kind == "betting":
                close_betting(draft, "time")
            else:
                draft.emit(CameraWaited(progress(table)))
        case Timer():
            pass
        case NoticeRan():
            limits.count_down(draft, given)
        case Request():
            _carry_out(draft, given)
        case _:
            assert_never(given)
    advance(draft)
    return draft.steps


def timers(table: Table) -> dict[Timer, int]:
    """The waits now running, each with its whole length in milliseconds."""
    coup = table.coup
    if coup and coup.betting and coup.betting_seconds:
        return {Timer("betting", coup.id): coup.betting_seconds * 1000}
    if coup and awaits_camera(table):
        return {Timer("camera", coup.id, len(table.cards)): table.rules.camera_wait_ms}
    return {}


def _note_health(draft: Draft, health: Health) -> None:
    device = health.device
    fault = health.fault and phrase(f"{device}-fault", fault=health.fault.code, **health.fault.args)
    draft.emit(DeviceChanged(device, health.working, fault.english("alert") if fault else ""))
    if device == "shoe" and not health.working:
        doubting.raise_doubt(draft, "shoe-down")
    if device == "shoe" and health.garbled:
        draft.emit(LinkGarbled(garbled=True))
    if fault:
        draft.alert(fault, device)
    else:
        draft.clear_alerts(device)


def _carry_out(draft: Draft, request: Request) -> None:
    command = request.command
    allowed = request.role in command.roles
    require(allowed, "forbidden/role", role=request.role, command=command.type)
    assert isinstance(command, TableCommand)
    command.carry_out(draft, request)
