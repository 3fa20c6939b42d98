"""Child processes, the real controller among them, and the journal's files on disk."""
