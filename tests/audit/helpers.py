import csv
import io
import re
import sqlite3
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import pytest

from croupier.cli import main
from croupier.journal.reading import JournalReader

PLAYER_WINS = "9S 3D KH 4C"
BANKER_WINS = "2S 4D 5H 4H"
TIE = "8S 8D KS QC"


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def croupier(*arguments):
    """The command line, in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
    with (
        patch.object(sys, "argv", ["croupier", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    out.flush()
    return Ran(stop.value.code or 0, out.buffer.getvalue().decode(), err.getvalue())


def journal(command, table, *arguments):
    ran = croupier("journal", command, table.settings.journal_path, *arguments)
    assert (ran.code, ran.err) == (0, ""), ran
    return ran.out


def sheet(table, name, *arguments):
    text = journal("export", table, "--sheet", name, *arguments)
    return list(csv.DictReader(io.StringIO(text, newline="")))


def refused(*arguments):
    ran = croupier(*arguments)
    assert ran.code == 2, ran
    assert ran.err.count("\n") == 1
    return ran.err


def in_order(text, *phrases):
    return re.search(".*".join(map(re.escape, phrases)), text, re.DOTALL)


def row(text, name):
    return next(line for line in text.splitlines() if line.startswith(name))[len(name) :].split()


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def faults(path, *options):
    ran = croupier("journal", "verify", path, *options)
    assert (ran.code, ran.err) == (1, ""), ran
    return ran.out.splitlines()[:-1]


def plays(table, cards, **stakes):
    table.does("open_betting")
    for seat, (wager, stake) in enumerate(stakes.items(), 1):
        assert table.bets(wager, stake, f"seat-{seat}")["ok"]
    table.does("close_betting")
    table.deals(cards)


def corrects(table, coup, player, banker, reason="misread"):
    hands = {"player": player.split(), "banker": banker.split()}
    fields = {"coup": coup, "revision": 1, "hands": hands, **table.signature(reason)}
    assert table.command("correct", **fields)["ok"]


def an_evening(table):
    """Two shoes. Coup 2 is void, and coup 3 is corrected during the second shoe."""
    table.burns("2C 7H JD")
    table.hands_over("Mei")
    plays(table, BANKER_WINS, banker=1000, player=300)
    table.does("open_betting")
    table.bets("tie", 100)
    table.rules("void", reason="spilled drink")
    plays(table, PLAYER_WINS, banker=2000)
    table.wait(60)
    table.burns("AC 6H")
    table.command("void", coup=3, revision=1, **table.signature() | {"pin": "0000"})
    corrects(table, 3, "2S 5H", "4D 4H")
    plays(table, TIE, tie=200)
    return table


def tamper(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def rechain(path):
    """What a forger who can write the file would do next."""
    with closing(sqlite3.connect(path)) as db, db:
        digest = ""
        for number, entry, _ in list(JournalReader(path, db).rows()):
            digest = entry.hash(number, digest)
            db.execute("UPDATE entries SET hash = ? WHERE id = ?", (digest, number))
        db.execute("UPDATE journal SET head = ?, head_hash = ?", (number, digest))
