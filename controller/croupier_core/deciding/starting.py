"""The controller starts: where it left off, or on a journal that has fallen behind."""

from collections.abc import Iterator

from croupier_core.deciding import bookkeeping, doubting, settings, wallet
from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import start_shoe, vouch_for_bets
from croupier_core.events.betting import Unreconciled
from croupier_core.events.shoe import ShoeAdrift, ShoeEnded
from croupier_core.events.table import ControllerStarted, Forked
from croupier_core.events.wallet import Seeded
from croupier_core.inputs import Start
from croupier_core.phrases import phrase
from croupier_core.state import Coup, Table


def start(draft: Draft, given: Start) -> None:
    draft.emit(ControllerStarted())
    if given.seed:
        draft.emit(Seeded(given.seed))
    if given.forked:
        _fork(draft, given.forked)
        if given.rules.money or draft.table.rules.money or any(draft.table.books.credits()):
            bookkeeping.lock_for_reconciling(draft, given.terminals)
    wallet.roll_back_all(draft)
    settings.follow(draft, given.rules)
    if given.forked:
        start_shoe(draft, burn=False, partial=True)
        if given.rules.source == "reader":  # its cards do not say where they belong
            draft.emit(ShoeAdrift(adrift=True))
    vouch_for_bets(draft)  # cards that were drawn meanwhile will come together
    doubting.lift_doubt(draft, "twin")
    if given.rules.has_reader:
        doubting.raise_doubt(draft, "shoe-down")


def left_open(table: Table) -> Iterator[Unreconciled]:
    """Each client's money that the table has yet to settle, call in or pay out."""
    coup, banked = table.coup or Coup(0), table.bank.funds if table.bank else {}
    for client in dict.fromkeys((*coup.bets, *table.debts, *banked)):
        bets = coup.bets.get(client, ())
        owed, held = table.debts.get(client, 0), banked.get(client, 0)
        yield Unreconciled(client, coup.id if bets else None, bets, owed, held)


def _fork(draft: Draft, forked: Forked) -> None:
    """Whatever stood at that point may have been paid since, so none of it is settled here."""
    for unreconciled in left_open(draft.table):
        draft.emit(unreconciled)
        bookkeeping.set_aside(draft, unreconciled)
    wallet.list_undecided_debits(draft)
    if draft.table.shoe.stage not in ("absent", "ended"):
        draft.emit(ShoeEnded())
    draft.emit(forked)
    draft.alert(phrase("journal-forked"))
