"""Phrases that error messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


def closest(given: object, choices: Iterable[str]) -> str | None:
    close = get_close_matches(str(given)[:80].strip().lower(), list(choices), 1)
    return close[0] if close else None


def one_of(given: object, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = closest(given, choices)
    hint = f'Did you mean "{close}"?' if close else f"Use one of: {', '.join(choices)}."
    return f"cannot be {repr(given)[:60]}. {hint}"
