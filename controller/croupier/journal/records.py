"""What the journal stores, and the hash that chains it."""

import hashlib
from typing import NamedTuple

from croupier.errors import UserError
from croupier_core.events import Event
from croupier_core.fault import Fault
from croupier_core.state import Table

FORMAT = 2
UPGRADE = "upgrade"  # the source of the entry at which format 1 gives way to format 2
APPLICATION_ID = 0x43524F55  # "CROU"

SCHEMA = """
CREATE TABLE journal (
    id TEXT NOT NULL, table_id TEXT NOT NULL,
    head INTEGER NOT NULL, head_hash TEXT NOT NULL, published INTEGER NOT NULL,
    last_frame BLOB NOT NULL, heard_wall REAL NOT NULL, heard_mono REAL NOT NULL,
    heard_boot TEXT NOT NULL DEFAULT '', in_use INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, mono_ms INTEGER NOT NULL, shoe INTEGER NOT NULL,
    source TEXT NOT NULL, raw BLOB NOT NULL, events TEXT NOT NULL, checkpoint TEXT,
    hash TEXT NOT NULL
);
CREATE INDEX checkpoints ON entries (id, shoe, at) WHERE checkpoint IS NOT NULL;
CREATE TABLE messages (
    id INTEGER PRIMARY KEY, entry INTEGER NOT NULL,
    topic TEXT NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE UNIQUE INDEX messages_by_topic ON messages (topic, seq);
CREATE TABLE replies (
    client TEXT NOT NULL, id TEXT NOT NULL, shoe INTEGER NOT NULL,
    digest TEXT NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (client, id)
) WITHOUT ROWID;
"""


class JournalError(UserError):
    pass


class JournalFault(Fault, JournalError):
    """One that can befall a running table, whose screens then show it."""


class JournalDamage(JournalFault):
    """What the file holds is at fault, rather than its disk, its permissions or a lock."""


class Stored(NamedTuple):
    """A message that `catch_up` can repeat: a public event, or a client's numbered one."""

    topic: str
    seq: int
    body: str


class Step(NamedTuple):
    event: Event
    before: Table
    after: Table


class Reply(NamedTuple):
    client: str
    id: str
    shoe: int
    digest: str
    body: str


class Heard(NamedTuple):
    """When the shoe was last known to be audible, and the last frame taken from it."""

    last_frame: bytes = b""
    wall: float = 0.0
    mono: float = 0.0
    boot: str = ""  # the computer's name for that boot, if it gives one


class Entry(NamedTuple):
    """One input and all that came of it. A checkpoint is the whole table after the entry."""

    at: str
    mono_ms: int
    shoe: int
    source: str
    raw: bytes
    events: str
    checkpoint: str | None = None
    messages: tuple[Stored, ...] = ()

    def hash(self, number: int, previous: str) -> str:
        at, mono_ms, shoe, source, raw, events, checkpoint, messages = self
        text = f"{previous}\n{number}\n{at}\n{mono_ms}\n{shoe}\n{source}\n{raw.hex()}\n{events}\n"
        text += f"{checkpoint or ''}"
        for topic, seq, body in messages:
            text += f"\n{topic}\n{seq}\n{body}"
        return hashlib.sha256(text.encode()).hexdigest()
