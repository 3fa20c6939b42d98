import json
import os
from unittest.mock import patch

import pytest

from tests.audit.helpers import croupier as in_process


def croupier(*arguments, columns=80):
    with patch.dict(os.environ, COLUMNS=str(columns), TERM="unknown"):
        return in_process(*arguments)


def json_lines(run):
    assert run.code == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def assert_refused(run, cause):
    assert (run.code, run.out) == (2, "")
    [line] = run.err.splitlines()
    assert cause in line


def test_json_is_one_line_a_shoe_however_it_was_typed():
    plain, loose, empty = json_lines(croupier("roads", "TTBPPP", "t,t, b p p p\r\n", "", "--json"))
    assert plain == loose
    assert (plain["ties"], plain["big_eye_boy"]) == ([2, 0, 0, 0], "br")
    assert empty["outcomes"] == ""


@pytest.mark.shared_data
def test_reference_shoes_match_in_every_key(shared_data):
    shoes = json.loads((shared_data / "roads" / "roads.json").read_text())["shoes"]
    boards = json_lines(croupier("roads", "--json", *(shoe["outcomes"] for shoe in shoes)))
    for shoe, board in zip(shoes, boards, strict=True):
        for key in shoe.keys() - {"id", "origin", "tags"}:
            assert board[key] == shoe[key], (shoe["id"], key)


def test_the_drawing_reads_without_colour():
    drawing = croupier("roads", "TT" + "B" * 7 + "P" * 8, "--tail", "drop").out
    assert "Banker 7, Player 8, Tie 2" in drawing
    assert "B2 P  .  .\n" + "B  P  .  .\n" * 3 + "B  P  P  .\nB  B  P  P\n" in drawing
    assert "Big eye boy (r red, b blue)\nr b\n" in drawing
    assert "If Banker wins: big eye boy blue, small road nothing, cockroach pig nothing" in drawing


def test_a_road_wider_than_the_terminal_goes_on_below():
    drawing = croupier("roads", "BP" * 25, columns=40).out
    big_road = drawing.partition("count ties)\n")[2].partition("Big eye boy")[0]
    assert (big_road.count("B"), big_road.count("P")) == (25, 25)
    assert max(map(len, big_road.splitlines())) <= 40


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["BP", "BPX"], "Shoe 2, coup 3: 'X'"), (["BP", "--tail", "left"], "keep-right or drop")],
)
def test_bad_input_is_refused_before_anything_is_printed(arguments, cause):
    assert_refused(croupier("roads", *arguments), cause)
