"""What `journal show` prints: a summary, a shoe's report or a coup's timeline."""

from collections import Counter, deque
from collections.abc import Iterator

from croupier.audit import wording
from croupier.audit.accounts import Accounts, CoupRecord, Span, transfer
from croupier.audit.books.reports import ShoeBooks, books_summary
from croupier.audit.columns import columns
from croupier.audit.forks import forks
from croupier.audit.journal_view import JournalView
from croupier.audit.management import management_summary, of_management
from croupier.audit.payments import cagnotte_of
from croupier.audit.secrecy import unsealed_through
from croupier.audit.timeline import Timeline
from croupier.errors import UserError
from croupier.journal.records import Step
from croupier_core.events.books import CreditAdjusted
from croupier_core.events.cards import CardDrawn, CardPlaced, ShoeRead
from croupier_core.events.coup import CoupFinished, ResultRevised
from croupier_core.events.staff import StaffChanged
from croupier_core.events.table import Forked, PinRefused, Ruled
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import BURNED, DISCARDED, ShoeCard
from croupier_core.public.views import inventory, state_view
from croupier_core.state import Table

SEALED = f"{wording.MASK} is masked until its shoe has ended."
SHOES_LISTED = 10
STAFF_CHANGES_LISTED = 10


def summary(journal: JournalView) -> Iterator[str]:
    table = journal.table
    yield f"Table {journal.table_id}, journal {journal.id}"
    if not journal.length:
        yield "It is empty: the table has not run yet."
        return
    yield (
        f"Entries: {journal.length}, from {journal.time_of(1)} to {journal.time_of(journal.length)}"
    )
    yield f"Shoes: {table.shoe.number}. Coups: {table.coups_opened}."
    held = f". {KINDS[table.hold.code].text}" if table.hold else ""
    yield f"Last state: {state_view(table).phase}{held}"
    yield from management_summary(table)
    yield from books_summary(table)
    yield from forks(journal)
    starts = {each.shoe: each.at for each in reversed(journal.checkpoints) if each.shoe}
    if starts:
        yield ""
        yield from columns([("Shoe", "Started"), *sorted(starts.items())[-SHOES_LISTED:]])
    if table.history:
        results = [past.result for past in table.history[-SHOES_LISTED:]]
        rows = [(r.coup, r.shoe, r.number, wording.outcome(r), wording.hands(r)) for r in results]
        yield ""
        yield from columns([("Coup", "Shoe", "Number", "Result", "Hands"), *rows])
    yield from _staff_changes(journal)
    yield ""
    yield "Add --shoe N for a shoe's report, or --coup ID for a coup's timeline."


def _staff_changes(journal: JournalView) -> Iterator[str]:
    """The latest of this shoe and the one before."""
    lines: deque[str] = deque(maxlen=STAFF_CHANGES_LISTED)
    for played in journal.play(journal.checkpoints[-2:][0]) if journal.table.staff_stamp else ():
        changes = (step for step in played.steps if isinstance(step.event, StaffChanged))
        lines += (f"{played.entry.at}  {wording.tell(step, sealed=True).text}" for step in changes)
    if lines:
        yield from ("", *lines)


def coup_report(story: Timeline) -> Iterator[str]:
    yield story.title
    for result in story.results:
        yield f"Revision {result.revision}: {wording.verdict(result)}"
    if story.number and not story.results:
        yield "In progress."
    yield ""
    rows = [(line.at, line.entry, line.source, line.kind, line.text) for line in story.lines]
    yield from columns([("Time", "Entry", "From", "Kind", "What"), *rows])
    if story.sealed:
        yield ""
        yield SEALED


def require_shoe(journal: JournalView, shoe: int) -> None:
    last = journal.table.shoe.number
    if not 1 <= shoe <= last:
        known = f"Its shoes are 1 to {last}" if last else "None has been started yet"
        raise UserError(f"{journal.path} has no shoe {shoe}. {known}.")


def shoe_report(journal: JournalView, shoe: int) -> Iterator[str]:
    require_shoe(journal, shoe)
    report = _ShoeReport(journal, shoe)
    yield from report.heading()
    books = report.books.sections()
    for section in (report.results(), report.cards(), report.money(), *books, report.rulings):
        if lines := list(section):
            yield ""
            yield from lines


class _ShoeReport:
    def __init__(self, journal: JournalView, shoe: int) -> None:
        self._shoe = shoe
        self._unsealed = unsealed_through(journal)
        self._times: list[str] = []
        self._last_touched: dict[int, int] = {}  # the entry, by card
        self._table = Table()
        self._entry = 0
        self._cagnotte: dict[int, int] = {}  # by coup, as last revised
        self._transfers: Counter[str] = Counter()
        self.rulings: list[str] = []
        self.books = ShoeBooks(shoe)
        accounts, records = Accounts(), []
        span, forgotten = Span(shoe), False
        for played in span.play(journal, whole=True):
            records += accounts.read(played)
            self.books.read(played)
            for step in played.steps:
                self._note_cagnotte(step)
                in_shoe = step.after.shoe.number == shoe
                forgotten |= in_shoe and isinstance(step.event, Forked)  # it drops every card
                if in_shoe and not forgotten:
                    self._note(step, played.number, played.entry.at)
                if span.holds(step.after.shoe.number, played.entry.at):
                    self._note_dealings(step, played.number, played.entry.at)
        self._coups = [record for record in records + accounts.rest() if record.shoe == shoe]

    def heading(self) -> Iterator[str]:
        shoe, rules = self._table.shoe, self._table.rules
        state = "ended" if shoe.stage == "ended" else "in play"
        yield f"Shoe {self._shoe}: {rules.game}, {rules.decks} decks, {state}"
        yield f"From {self._times[0]} to {self._times[-1]}"
        if shoe.partial:
            yield "Partial: some of its cards left it unheard."
        if self._entry > self._unsealed and shoe.stage != "ended":
            yield SEALED

    def results(self) -> Iterator[str]:
        finished = [record for record in self._coups if record.revisions]
        if not finished:
            return
        heads = ("Number", "Coup", "Time", "Dealer", "Cards in shoe order", "Result", "Hands")
        yield from columns([heads, *map(self._result_row, finished)])
        tally = Counter(wording.outcome(record.revisions[-1].result) for record in finished)
        yield "; ".join(f"{outcome}: {count}" for outcome, count in tally.most_common())

    def cards(self) -> Iterator[str]:
        """Cards count as played only if a result names them, so the sum checks the ledger."""
        table, counts = self._table, inventory(self._table)
        own = [card for card in table.ledger.cards if card.of_shoe == self._shoe]
        burned, discarded = (
            [wording.face(card.face, sealed=self._sealed(card)) for card in own if card.place == at]
            for at in (BURNED, DISCARDED)
        )
        sealed = self._entry > self._unsealed
        lying = [wording.card_face(card, sealed=sealed) for card in table.cards]
        lying += [wording.face(card.face, sealed=sealed) for card in table.surplus + table.kept]
        named = {number for past in table.history for number in past.result.cards}
        played = sum(card.id in named and card.place.coup not in (0, table.coup_id) for card in own)
        found = len(burned) + played + len(discarded) + len(lying)
        yield from columns(
            [
                ("Burned", len(burned), " ".join(burned)),
                ("Played", played, ""),
                ("Discarded", len(discarded), " ".join(discarded)),
                ("On the table", len(lying), " ".join(lying)),
                ("Unaccounted", counts.drawn - found, ""),
                ("Drawn", counts.drawn, ""),
                ("Never drawn", "unknown" if counts.left is None else counts.left, ""),
            ]
        )
        if table.shoe.burn_card:
            yield f"The burn card was {table.shoe.burn_card}."
        if counts.waiting and table.shoe.stage != "ended":
            yield f"Cards waiting their turn, not counted above: {counts.waiting}"

    def money(self) -> Iterator[str]:
        bets = [bet for record in self._coups for bet in record.bets.values()]
        totals: dict[str, list[int]] = {}
        for bet in sorted(bets, key=lambda bet: bet.wager):
            if bet.returned is not None and bet.net is not None and bet.status != "cancelled":
                row = (1, bet.stake, bet.returned, bet.commission, bet.deferred, bet.net)
                sums = totals.get(bet.wager, [0] * len(row))
                totals[bet.wager] = [a + b for a, b in zip(sums, row, strict=True)]
        if totals:
            totals["Total"] = [sum(column) for column in zip(*totals.values(), strict=True)]
            heads = ("Wager", "Bets", "Staked", "Returned", "Commission", "Deferred", "Net")
            yield from columns([heads, *((wager, *sums) for wager, sums in totals.items())])
            yield "In minor units, after corrections. Net is the bettors' gain, after commission."
        if staked := sum(bet.stake for bet in bets if bet.status == "open"):
            yield f"Staked and not yet settled: {staked}"
        if self._transfers:
            moved = "; ".join(f"{cause} {amount}" for cause, amount in self._transfers.items())
            yield f"To the players outside bets: {moved}"
        if self._table.bank or self._cagnotte:
            yield f"Cagnotte: {sum(self._cagnotte.values())}"

    def _note(self, step: Step, entry: int, at: str) -> None:
        self._table, self._entry, self._times[1:] = step.after, entry, [at]
        match step.event:
            case CardDrawn(ShoeCard(number)) | CardPlaced(number) | ShoeRead(number):
                self._last_touched[number] = entry

    def _note_dealings(self, step: Step, entry: int, at: str) -> None:
        told = isinstance(step.event, Ruled | StaffChanged | PinRefused | CreditAdjusted)
        if told or of_management(step):
            self.rulings.append(f"{at}  {wording.tell(step, sealed=entry > self._unsealed).text}")
        if moved := transfer(step.event):
            self._transfers[moved[1]] += moved[2]

    def _sealed(self, card: ShoeCard) -> bool:
        return self._last_touched.get(card.id, self._entry) > self._unsealed

    def _note_cagnotte(self, step: Step) -> None:
        if isinstance(step.event, CoupFinished | ResultRevised):
            past = step.after.finished(step.event.result.coup)
            if past and past.bank and past.result.shoe == self._shoe:
                self._cagnotte[past.result.coup] = cagnotte_of(past)

    def _result_row(self, record: CoupRecord) -> tuple[object, ...]:
        sealed, result = record.entry > self._unsealed, record.revisions[-1].result
        cards = " ".join(wording.card_face(card, sealed=sealed) for card in record.cards)
        outcome = wording.outcome(result) + f" (revision {result.revision})" * (result.revision > 1)
        dealer = record.dealer or "-"
        return record.number, record.id, record.at, dealer, cards, outcome, wording.hands(result)
