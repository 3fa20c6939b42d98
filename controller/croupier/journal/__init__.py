"""The journal: the table's memory, its outbox and its audit trail. See docs/journal.md."""
