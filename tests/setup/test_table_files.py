"""A table file as people save it gives the same settings, or names the line and the cause."""

from pathlib import Path

import pytest

from croupier.settings import load_settings
from croupier.setup.table_file import Choices, ShoeChoice, table_file
from tests.audit.helpers import refused

CLEAN = table_file(Choices("t1", "punto-banco", ShoeChoice("bee-tek", "COM3"), listen="[::]:80"))


def loaded(data):
    Path("t1.toml").write_bytes(data)
    return load_settings(Path("t1.toml"))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n\n  ").encode(),
    ],
    ids=["BOM", "Notepad's Unicode", "CR", "blank rows and spaces"],
)
def test_the_way_that_it_was_saved_changes_nothing(saved):
    assert loaded(saved) == loaded(CLEAN.encode())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("# A Croupier table.", "Table one.", "a title with #"),
        ("# A Croupier table.", "; A table.", "Start a comment"),
        ("# A Croupier table.", "```toml\n#", "backticks"),
        ('"COM3"', '"COM3";', "semicolon"),
        ('"COM3"', "“COM3”", "plain quotes"),
        ('"COM3"', "COM3", 'text in "quotes"'),
        ('"COM3"', r'"C:\Users"', "Windows path"),
        ("[shoe]", "[Shoe]", "Did you mean shoe?"),
        ("port =", "Port =", "Did you mean shoe.port?"),
        ('"bee-tek"', '"Bee-Tek"', 'Did you mean "bee-tek"?'),
        ("# decks = 6", 'decks = "6"', "a whole number"),
        ('"[::]:80"', '""', "an address and a port"),
        ('# wallets = ["cashier"]\n', 'wallets = ["cashier"', "Unclosed array"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, cause):
    Path("t1.toml").write_text(CLEAN.replace(old, new))
    message = refused("check", "t1.toml")
    line = CLEAN[: CLEAN.index(old)].count("\n") + 1
    assert cause in message
    assert f"line {line})" in message or f"line {line}," in message
