"""A wording is looked up only when it is shown, so a slip in a rare one must be found here."""

import ast
import re
from pathlib import Path

import pytest

from croupier_core.phrases import ENGLISH, phrase

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [
    path for name in ("controller", "drivers", "vision") for path in ROOT.glob(f"{name}/**/*.py")
]
KINDS = {
    "require": ("refusal",),
    "Refused": ("refusal",),
    "phrase": ("prompt", "call", "alert", "fault", "alarm"),
}


def uses(source):
    """The function, the key and the arguments' names, wherever a key is written out."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(func=ast.Name(name), args=[*_, key]) if name in KINDS:
                for each in [key.body, key.orelse] if isinstance(key, ast.IfExp) else [key]:
                    if isinstance(each, ast.Constant):
                        yield name, each.value, {keyword.arg for keyword in node.keywords}


def is_worded(function, key, given):
    wordings = filter(None, (ENGLISH.get(f"{kind}/{key}") for kind in KINDS[function]))
    return any(None in given or set(re.findall(r"\{(\w+)\}", text)) <= given for text in wordings)


def test_every_key_has_a_wording_and_is_given_its_arguments():
    found = [use for path in SOURCES for use in uses(path.read_text("utf-8"))]
    assert ("require", "stale/coup", {"coup"}) in found
    assert [use for use in found if not is_worded(*use)] == []


@pytest.mark.parametrize("source", ['Refused("stale/coup")', 'require(0, "not-now/lunch")'])
def test_the_check_sees_a_missing_argument_and_an_unknown_key(source):
    (use,) = uses(source)
    assert not is_worded(*use)


def test_a_case_travels_among_the_arguments_and_a_message_may_quote_another():
    stale = phrase("stale/coup", coup=41)
    assert (stale.code, stale.args) == ("stale", {"case": "coup", "coup": 41})
    assert stale.english("refusal").startswith("Coup 41 is in progress.")
    assert phrase("held", hold="dropped-card").english("call") == "A card was dropped."
