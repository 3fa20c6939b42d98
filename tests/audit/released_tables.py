"""The format-1 journals in `released/`, and tables that start from them.

Each was recorded by driving `tests.tabletop.Tabletop` with the code that wrote format 1, so never
rewrite one. The `.json` beside it has the table's settings, its clock, the calls made on the
simulated shoe, and what that code gave as the last state, the anchor and the four sheets. The three
that are named after a game are the earliest, and lack some fields that format 1 gained later.
"""

import itertools
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from croupier_core.angel_eye import OPENING
from croupier_core.cards import DECK, Card
from tests.tabletop import Tabletop

FOLDER = Path(__file__).with_name("released")
NAMES = sorted(path.stem.removeprefix("format-1-") for path in FOLDER.glob("format-1-*.db"))


def recorded(name):
    return json.loads((FOLDER / f"format-1-{name}.json").read_text())


def copy_of(name, folder):
    return Path(shutil.copy(FOLDER / f"format-1-{name}.db", folder / "t1.db"))


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


def less_additions(now, then):
    """Without the fields that messages have gained since, at any depth."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: less_additions(now[key], then[key]) for key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(less_additions, now, then))
    return now


class UpgradedTable(Tabletop):
    """Starts on the journal in `folder` two seconds after the old table stopped, with its shoe."""

    def __init__(self, name, folder):
        self.recorded = recorded(name)
        super().__init__(folder, self.recorded["protocol"], **self.recorded["settings"])

    def start(self):
        if not self.heard:
            self.now = self.recorded["clock"] + 2
            self._ids = itertools.count(1000)  # the journal remembers the earlier ones
            for call, arguments, options in self.recorded["shoe"]:  # with nobody listening
                arguments = [Card(each) if each in DECK else each for each in arguments]
                getattr(self.shoe, call)(*arguments, **options)
        super().start()

    def follows(self, script):
        """Steps such as `draw KH 4C; result; reveal player; resume`."""
        for verb, *words in map(str.split, script.split(";")):
            match verb:
                case "draw":
                    for card in words:
                        hand = self.state["prompt"]["to"] or "player"  # a card reader names none
                        index = len(self.state["hands"][hand]["cards"])
                        self.shoe.draw(Card(card), hand, index)
                case "kept":
                    self.shoe.draw(Card(words[0]), "player", 0)
                case "unfollowed":
                    for card, position in zip(words, OPENING[1:], strict=True):
                        self.shoe.draw(Card(card), *position)
                case "burn":
                    self.burns(" ".join(words))
                case "result":
                    self.shoe.end_coup()
                case "key":
                    self.keys_in(" ".join(words))
                case "bet":
                    self.does("open_betting")
                    assert self.bets(words[0], 200)["ok"]
                    self.does("close_betting")
                case _:
                    fields = dict(word.split("=") for word in words)
                    ruling = verb in ("resume", "void", "rescan", "dispose_card")
                    (self.rules if ruling else self.does)(verb, **fields)
