"""Takes the shoe's reports in order. A card that has left the shoe is never refused."""

from croupier_core import angel_eye, claims
from croupier_core.deciding import cards, doubting, holds, lapses, leading_shoe, reader
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import close_betting
from croupier_core.events.shoe import (
    CardsMissed,
    CutCardDrawn,
    EyeChanged,
    LinkGarbled,
    ReportQueued,
    ReportTaken,
)
from croupier_core.inputs import ShoeBack
from croupier_core.ledger import BURNED, ShoeCard
from croupier_core.phrases import phrase
from croupier_core.reports import (
    Burned,
    CardOut,
    CutCardOut,
    Drawn,
    FaceGiven,
    FaultsCleared,
    OverdrawDiscarded,
    OverdrawKept,
    Report,
    ShoeFault,
    ShoeNotice,
    ShoeResult,
    Unheard,
    Unreadable,
)
from croupier_core.situation import awaits_cut_card
from croupier_core.state import Queued, Table

BACKLOG_MAX = 2000  # about two whole shoes
# The sequence digits repeat after nine reports, which is one short coup.
UNHEARD_MS_MAX = 10_000


def receive(draft: Draft, report: Report) -> None:
    table = draft.table
    backlog = len(table.queue) + len(table.waiting)
    if isinstance(report, Drawn | Burned | OverdrawDiscarded):  # an overdraw may yet be kept
        doubting.lift_doubt(draft, "card-pulled")
    match report:
        case ShoeFault(pulled=pulled):
            draft.alert(report.phrase, "shoe-fault")
            if pulled:
                doubting.hear_of_pulled_card(draft)
        case FaultsCleared():
            draft.clear_alerts("shoe-fault")
            _tell_eye(draft, report)
        case ShoeNotice():
            draft.alert(report.phrase)
        case _ if backlog < BACKLOG_MAX:
            _line_up(draft, report)
        case _ if backlog == BACKLOG_MAX:
            _line_up(draft, Unheard())
            draft.emit(CardsMissed())
            draft.alert(phrase("backlog-full"))


def shoe_back(draft: Draft, back: ShoeBack) -> None:
    """A card reader has no sequence digits, so it cannot show that a short silence lost nothing."""
    table = draft.table
    if table.garbled:
        draft.emit(LinkGarbled(garbled=False))
    brief = back.unheard_ms is not None and back.unheard_ms < UNHEARD_MS_MAX
    follows_on = table.rules.shoe_leads and brief and not (table.garbled or table.eye.silent)
    if not follows_on and (table.bets_stand or table.shoe.stage not in ("absent", "ended")):
        receive(draft, Unheard())


def take_next(draft: Draft) -> bool:
    table = draft.table
    item = claims.next_up(table)
    if item is None or not claims.is_due(table, item):
        return False
    if isinstance(item, Queued):
        draft.emit(ReportTaken())
        _take_report(draft, item)
    elif table.rules.shoe_leads:
        leading_shoe.take_card(draft, item)
    else:
        reader.take(draft, item)
    return True


def take_under_a_hold(draft: Draft) -> None:
    """What a ruling must be made knowing: the cut card, and the faces of a finished coup."""
    while isinstance(item := claims.next_up(table := draft.table), Queued):
        late = item.deal == table.followed.deal and table.finished(table.followed.coup or 0)
        cut = isinstance(item.report, CutCardOut) and claims.is_due(table, item)
        told = isinstance(item.report, FaceGiven | ShoeResult)
        if not (cut or (late and told)) or claims.is_face_in_doubt(table, item):
            return
        draft.emit(ReportTaken())
        _take_report(draft, item)


def cut_card(draft: Draft) -> None:
    table = draft.table
    if awaits_cut_card(table):
        one_more = table.rules.last_hand == "one-more" and bool(table.cards)
        draft.emit(CutCardDrawn(2 if one_more else 1))


def _tell_eye(draft: Draft, report: Report) -> angel_eye.Meaning:
    table = draft.table
    if not table.rules.shoe_leads:
        return angel_eye.Meaning(table.eye, 0)
    meaning = angel_eye.hear(table.eye, report, cards.next_number(table))
    if meaning.then != table.eye:
        draft.emit(EyeChanged(meaning.then))
    return meaning


def _line_up(draft: Draft, report: Report) -> None:
    table, meaning = draft.table, _tell_eye(draft, report)
    if table.by_hand and not isinstance(report, Burned | Unheard | CutCardOut):
        draft.alert(phrase("shoe-ignored"))
    if lapses.is_out_of_step(table, report):
        lapses.count(draft, report)
    elif isinstance(report, Drawn) and (burned := _burned_in_advance(table)):
        close_betting(draft, "card")
        cards.amend(draft, burned.with_(shoe=report.card, heard=True))
    elif isinstance(report, OverdrawKept) and meaning.then == table.eye.with_(silent=False):
        pass  # it has only repeated itself
    elif isinstance(report, CardOut):
        cards.hear(draft, None if isinstance(report, Unreadable) else report.card, meaning.claim)
    else:
        behind = table.waiting[-1].id if table.waiting else None
        draft.emit(ReportQueued(Queued(report, behind, meaning.deal, meaning.card)))


def _burned_in_advance(table: Table) -> ShoeCard | None:
    """The next card of a burn that the dealer keyed in as done, while the reader was working."""
    card = None
    for each in (
        reversed(table.ledger.cards) if table.by_hand and not table.rules.shoe_leads else ()
    ):
        if each.heard or each.of_shoe != table.shoe.number:
            break
        if each.place != BURNED or each.person:
            return None
        card = each
    return card


def _take_report(draft: Draft, queued: Queued) -> None:
    table = draft.table
    if isinstance(queued.report, CutCardOut):
        cut_card(draft)
    elif table.rules.shoe_leads:
        leading_shoe.take_report(draft, queued)
    elif not isinstance(queued.report, Unheard) or table.by_hand:
        return
    elif table.cards or table.bets_stand:
        holds.note(draft, "shoe-unheard")
    else:
        close_betting(draft, "card")  # one may have been drawn
        draft.alert(phrase("shoe-unheard/between-coups"))
