"""Builds a code table card by card. Each code is on disk before the next is asked for."""

import csv
from collections import Counter
from pathlib import Path

from croupier_core.cards import DECK, Card
from croupier_drivers.codes import CODE_CHARS_MAX, BadCodeTable, Meaning, load_codes
from croupier_drivers.prose import is_failed_read

_HEADINGS = b"code,card"


class Learner:
    """Goes through `decks` decks in order, carrying on where an earlier file stops."""

    def __init__(self, path: Path, decks: int) -> None:
        self._path = path
        self._decks = decks
        self._meanings: dict[str, Meaning] = {}
        saved = path.read_bytes() if path.exists() else b""
        lines = saved.splitlines()
        if lines and lines[0] != _HEADINGS:
            raise BadCodeTable(f"{path} was not made by learning. Give a new file name.")
        if any(lines[1:]):
            self._meanings = load_codes(str(path.absolute()), path.parent).meanings
        if not saved.endswith(b"\n"):
            with path.open("ab") as file:
                file.write(b"\n" if saved else _HEADINGS + b"\n")

    @property
    def wanted(self) -> Card | None:
        """The card to scan next, or None when the table is complete."""
        counts = Counter(self._meanings.values())
        card = min(DECK, key=counts.__getitem__)
        return card if counts[card] < self._decks else None

    def learn(self, code: str, card: Card) -> None:
        """Raises ValueError, and keeps nothing, if the code cannot be this card's."""
        code = code.upper()
        if is_failed_read(code) or len(code) > CODE_CHARS_MAX:
            raise ValueError("The scanner could not read that card.")
        if code in self._meanings:
            raise ValueError(f"That code is already {self._meanings[code]}.")
        with self._path.open("a", encoding="ascii", newline="") as file:
            # The quote keeps a spreadsheet from running the code as a formula.
            cell = f"'{code}" if code[0] in "-+=@" else code
            csv.writer(file, lineterminator="\n").writerow([cell, card])
        self._meanings[code] = card
