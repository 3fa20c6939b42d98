"""The one loop that owns the table: take an input, decide, commit, publish."""
