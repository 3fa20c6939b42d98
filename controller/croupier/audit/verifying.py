"""Checks a whole journal. A fault is named by its row, and never quotes a card."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from croupier.audit.books.balancing import Balancer
from croupier.audit.dealing import Dealing
from croupier.audit.journal_view import JournalView, Played
from croupier.audit.management import management_faults
from croupier.audit.recounting import recount
from croupier.journal.codec import decode_events
from croupier.journal.forks import pending_fork
from croupier.journal.format1.checkpoints import comparable
from croupier.journal.reading import NONSENSE, Row, fault_of, rule_out_the_disk
from croupier.journal.records import UPGRADE, Entry
from croupier.journal.replaying import Replay
from croupier.troubles import is_damage
from croupier_core.events.betting import Settled
from croupier_core.events.coup import CoupFinished, ResultRevised

ROWS_PER_PROGRESS = 100
_OF_CARDS = tuple(f'{{"type":"{kind}"' for kind in ("card_drawn", "table_changed"))


class Anchor(NamedTuple):
    """An entry's hash, kept where whoever can write the journal cannot reach it."""

    entry: int
    hash: str

    def __str__(self) -> str:
        return f"{self.entry}:{self.hash}"


class Verifier:
    def __init__(self, journal: JournalView, anchor: Anchor | None = None) -> None:
        self._journal = journal
        self._anchor = anchor
        self._replay: Replay | None = None  # None from a fault until the next sound checkpoint
        self._dealing: Dealing | None = None
        self.results = self.settlements = 0
        self.books = Balancer()

    def faults(self) -> Iterator[str]:
        try:
            with self.books:
                yield from self._entries()
            yield from self._messages()
            yield from self._anchored()
            yield from self._marked()
            if self._journal.db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                rule_out_the_disk(self._journal.path)
                yield "The file is damaged: SQLite's integrity check fails."
        except sqlite3.Error as error:
            if not is_damage(error):
                raise fault_of(error, self._journal.path, writing=False) from None
            rule_out_the_disk(self._journal.path)
            yield f"The file is damaged: {error}."
        except TypeError:
            yield "A row was changed: it has text where a number belongs."

    def _entries(self) -> Iterator[str]:
        journal = self._journal
        # If only a hash was changed, the next entry follows from the one that was due.
        last, stored, due = 0, "", ""
        self._replay = journal.replay_from(0)
        for (stray,) in journal.db.execute("SELECT id FROM entries WHERE id < 1"):
            yield f"Entry {stray} was added."
        for row in journal.rows():
            if row.number % ROWS_PER_PROGRESS == 0:
                journal.progress(row.number, journal.length)
            digest = _hash(row, stored)
            if row.number > journal.length:
                yield f"Entry {row.number} was added after the head, entry {journal.length}."
            elif row.number != last + 1:
                yield f"{_rows('Entry', last + 1, row.number - 1)} removed."
                self._replay = None
            elif row.hash != digest and row.hash != _hash(row, due):
                yield f"Entry {row.number}, or one of its messages, was changed or moved."
                self._replay = None
            else:
                for fault in self._check(row):
                    yield f"Entry {row.number}: {fault}"
                digest = row.hash
                if row.number == journal.length and row.hash != journal.head_hash:
                    yield f"Entry {row.number} is not the one that the journal's head names."
            last, stored, due = row.number, row.hash, digest
        if last < journal.length:
            yield f"{_rows('Entry', last + 1, journal.length)} cut from the end."

    def _check(self, row: Row) -> list[str]:
        replay, self._replay, entry = self._replay, None, row.entry
        try:
            if replay is None:
                self._dealing = None
                self._replay = self._journal.replay_from(row.number) if entry.checkpoint else None
                return []
            before, faults = replay.table, self._play(row, replay)
            # Replay goes on from an upgrade's checkpoint, so that is held to the table before it.
            altered = entry.source == UPGRADE and comparable(replay.table) != comparable(before)
            if altered or (entry.checkpoint and not replay.agrees_with(entry.checkpoint)):
                faults.append("its checkpoint is not the table that replay gives.")
        except (*NONSENSE, ArithmeticError):
            return ["its events cannot be replayed."]
        if entry.shoe != replay.table.shoe.number:
            faults.append("its shoe is not the one that replay gives.")
        self._replay = replay
        return faults

    def _play(self, row: Row, replay: Replay) -> list[str]:
        """While cards are only dealt, `replay` lags. A result answers for its cards."""
        if replay.in_format_1:
            return self._audit(Played.of(row, replay))
        entry = row.entry
        dealing = self._dealing = self._dealing or Dealing(replay.table)
        events = dealing.take(decode_events(entry.events))
        if not events and _tells_only_of_cards(entry):
            return []
        before = replay.table = dealing.table()
        self._dealing = None
        return self._audit(Played(row.number, entry, before, replay.apply(events), replay.table))

    def _audit(self, played: Played) -> list[str]:
        kinds = [type(step.event) for step in played.steps]
        self.results += kinds.count(CoupFinished) + kinds.count(ResultRevised)
        self.settlements += kinds.count(Settled)
        return [*recount(played), *management_faults(played), *self.books.faults(played)]

    def _messages(self) -> Iterator[str]:
        """The chain covers what each message says. This covers where it stands."""
        journal = self._journal
        last, last_entry = 0, 1
        seqs: dict[str, int] = defaultdict(int)
        total = journal.db.execute("SELECT max(id) FROM messages").fetchone()[0]
        query = "SELECT id, entry, topic, seq FROM messages ORDER BY id"
        for number, entry, topic, seq in journal.db.execute(query):
            if number % ROWS_PER_PROGRESS == 0:
                journal.progress(number, total)
            if number > last + 1:
                yield f"{_rows('Message', last + 1, number - 1)} removed or moved."
            if number < 1 or not 1 <= entry <= journal.length:
                yield f"Message {number} belongs to no entry."
                last = max(last, number)
                continue
            if entry < last_entry:
                yield f"Message {number}, of entry {entry}, is out of order."
            if seq != seqs[topic] + 1:
                name = "seq" if topic == "event" else f"client_seq of {topic}"
                yield f"Message {number}: the {name} is {seq}, where {seqs[topic] + 1} was due."
            last, last_entry, seqs[topic] = number, entry, seq

    def _anchored(self) -> Iterator[str]:
        anchor = self._anchor
        if anchor and self._journal.hash_of(anchor.entry) != anchor.hash:
            yield (
                f"Entry {anchor.entry} does not have the anchor's hash: the journal was "
                "rewritten or cut short, or the anchor is another journal's."
            )

    def _marked(self) -> Iterator[str]:
        journal, mark = self._journal, self._journal.mark
        if mark and mark.is_past(journal.id, journal.length) and not pending_fork(journal.db):
            yield (
                f"It ends at entry {journal.length}, but the table has published up to entry "
                f"{mark.entry} of journal {mark.journal}. Its -wal file was lost or damaged, "
                "or an older copy was put in its place."
            )


def _tells_only_of_cards(entry: Entry) -> bool:
    """It has no checkpoint, and has published no result and no money."""
    for message in entry.messages:
        if not message.body.startswith(_OF_CARDS):
            return False
    return not entry.checkpoint and entry.source != UPGRADE


def _hash(row: Row, previous: str) -> str:
    try:
        return row.entry.hash(row.number, previous)
    except AttributeError:  # its raw bytes have been replaced by text or a number
        return ""


def _rows(noun: str, first: int, last: int) -> str:
    plural = {"Entry": "Entries", "Message": "Messages"}[noun]
    return f"{noun} {first} was" if first == last else f"{plural} {first} to {last} were"
