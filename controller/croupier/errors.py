"""The error that people, rather than programmers, are meant to read."""


class UserError(Exception):
    """One line that names the cause and the next step. The command line exits 2 with it."""
