"""Takes the shoe's reports in order. A card that has left the shoe is never refused."""

from croupier_core.cards import Card
from croupier_core.deciding import leading_shoe, reader
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.holds import hold
from croupier_core.deciding.opening import close_betting
from croupier_core.events.shoe import (
    CardsMissed,
    CutCardDrawn,
    KeptCardsDiscarded,
    ReportQueued,
    ReportTaken,
    SurplusDiscarded,
    SurplusDrawn,
)
from croupier_core.inputs import ShoeBack
from croupier_core.reports import (
    Burned,
    CardOut,
    CutCardOut,
    Drawn,
    FaceGiven,
    FaultsCleared,
    OverdrawKept,
    Overdrawn,
    Report,
    ShoeFault,
    ShoeNotice,
    ShoeResult,
    Unheard,
    Unreadable,
)
from croupier_core.standing import awaits_cut_card, cards_complete
from croupier_core.state import Table

BACKLOG_MAX = 2000  # about two whole shoes
# The sequence digits repeat after nine reports, which is one short coup.
UNHEARD_MS_MAX = 10_000


def receive(draft: Draft, report: Report) -> None:
    table = draft.table
    match report:
        case ShoeFault(code, text):
            draft.alert(code, text, "shoe-fault")
        case FaultsCleared():
            draft.clear_alerts("shoe-fault")
        case ShoeNotice(code, text):
            draft.alert(code, text)
        case _ if table.by_hand and not isinstance(report, Burned):
            if isinstance(report, Drawn | Unreadable | Overdrawn):
                close_betting(draft, "card")
            draft.alert("shoe-ignored", "The shoe is sending again, but cards are being keyed in.")
        case _ if not table.backlog and _can_take(table, report):
            _take(draft, report)
        case _ if len(table.backlog) < BACKLOG_MAX:
            draft.emit(ReportQueued(report))
        case _ if len(table.backlog) == BACKLOG_MAX:
            draft.emit(ReportQueued(Unheard()))
            draft.emit(CardsMissed())
            draft.alert("backlog-full", "Too many cards are waiting. Later ones are only recorded.")


def release_one(draft: Draft) -> bool:
    backlog = draft.table.backlog
    if not backlog or not _can_take(draft.table, backlog[0]):
        return False
    draft.emit(ReportTaken())
    _take(draft, backlog[0])
    return True


def take_waiting_card(draft: Draft) -> Card | None:
    """Removes the first card that waits in the backlog, and gives its face."""
    for position, report in enumerate(draft.table.backlog):
        if isinstance(report, CardOut):
            draft.emit(ReportTaken(position))
            return None if isinstance(report, Unreadable) else report.card
    raise LookupError("no card is waiting")


def discard_waiting_cards(draft: Draft) -> None:
    """A leading shoe's kept card goes with them, as it opened the coup that they were dealt to."""
    table = draft.table
    if table.rules.shoe_leads and table.kept and table.draws_waiting:
        draft.emit(KeptCardsDiscarded())
    position = 0
    while draft.table.draws_waiting:
        report = draft.table.backlog[position]
        if isinstance(report, Burned):  # the rest are a new shoe's
            return
        if isinstance(report, CardOut):
            draft.emit(SurplusDrawn(take_waiting_card(draft)))
            draft.emit(SurplusDiscarded())
        elif isinstance(report, OverdrawKept | FaceGiven | ShoeResult):
            draft.emit(ReportTaken(position))
        else:
            position += 1


def cut_card(draft: Draft) -> None:
    table = draft.table
    if awaits_cut_card(table):
        one_more = table.rules.last_hand == "one-more" and bool(table.cards)
        draft.emit(CutCardDrawn(2 if one_more else 1))


def shoe_back(draft: Draft, back: ShoeBack) -> None:
    """A card reader has no sequence digits, so it cannot show that a short silence lost nothing."""
    table = draft.table
    follows_on = table.rules.shoe_leads and back.unheard_ms < UNHEARD_MS_MAX
    if follows_on or table.by_hand or table.shoe.stage in ("absent", "ended"):
        return
    receive(draft, Unheard())


def _can_take(table: Table, report: Report) -> bool:
    if table.hold:
        return False
    if isinstance(report, CutCardOut):  # after the shoe's result, it came between coups
        ended = table.coup is not None and table.coup.shoe_result is not None
        return not ended or (table.current.by_hand and not cards_complete(table))
    if table.rules.shoe_leads:
        return leading_shoe.can_take(table, report)
    return reader.can_take(table)


def _take(draft: Draft, report: Report) -> None:
    table = draft.table
    if isinstance(report, CutCardOut):
        cut_card(draft)
    elif isinstance(report, Unheard):
        if table.cards or table.bets_stand:
            hold(draft, "shoe-unheard")
        elif table.coup or not table.rules.shoe_leads:
            close_betting(draft, "card")  # one may have been drawn
            draft.alert("shoe-unheard", "The shoe went unheard. Check that no card left it.")
    elif table.rules.shoe_leads:
        leading_shoe.take(draft, report)
    elif isinstance(report, Drawn):
        reader.take(draft, report.card)
    elif isinstance(report, Unreadable):
        reader.take(draft, None)
