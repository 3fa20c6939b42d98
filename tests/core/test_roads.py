import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from croupier_core.roads import TAILS, Mark, counts, roads

WINNERS = {"B": "banker", "P": "player", "T": "tie"}
DERIVED = ("big_eye_boy", "small_road", "cockroach_pig")

# Built from runs, as coin flips would seldom make one dragon tail meet another.
shoes = st.lists(st.tuples(st.sampled_from("BPT"), st.integers(1, 10)), max_size=20).map(
    lambda runs: "".join(letter * length for letter, length in runs)
)
tails = st.sampled_from(TAILS)


def board(outcomes, tail="keep-right"):
    return roads([Mark(WINNERS[letter]) for letter in outcomes], tail)


@pytest.mark.shared_data
@pytest.mark.parametrize("tail", TAILS)
def test_reference_shoes_match_in_every_key(shared_data, tail):
    reference = json.loads((shared_data / "roads" / "roads.json").read_text())["shoes"]
    assert reference
    for shoe in reference:
        drawn = board(shoe["outcomes"], tail)
        for key in shoe.keys() - {"id", "origin", "tags"}:
            assert drawn[key] == shoe[key], (shoe["id"], key)


def test_a_worked_shoe():
    drawn = board("BBPTBBBPPB")
    assert drawn["columns"] == ["BB", "P", "BBB", "PP", "B"]
    assert drawn["ties"] == [0, 0, 1, 0, 0, 0, 0, 0, 0]
    assert drawn["grid"] == ["BPBPB", "B.BP.", "..B..", ".....", ".....", "....."]
    assert [drawn[road] for road in DERIVED] == ["bbrbrb", "rbbbb", "rr"]
    assert drawn["ask"] == {"B": "rrb", "P": "bbr"}


@pytest.mark.parametrize(("outcomes", "colours"), [("BP", ""), ("BPP", "b"), ("BPPP", "br")])
def test_the_big_eye_boy_starts_in_the_second_column(outcomes, colours):
    assert board(outcomes)["big_eye_boy"] == colours


def test_leading_ties_wait_in_the_first_cell_then_join_the_first_mark():
    assert board("TT")["cells"]["big_road"] == [[0, 0, "T", "", 2]]
    assert board("TT")["ties"] == []
    assert board("TTB")["ties"] == [2]
    assert board("TTBT")["cells"]["big_road"] == [[0, 0, "B", "", 3]]


def test_a_run_starts_beside_the_last_runs_start_and_its_tail_keeps_right():
    assert board("B" * 7 + "P" * 8)["grid"] == ["BP..."] * 4 + ["BPPPP", "BB..."]


def test_a_tail_can_drop_instead():
    assert board("B" * 7 + "P" * 8, "drop")["grid"] == ["BP.."] * 4 + ["BPP.", "BBPP"]


def test_a_run_turns_above_an_older_tail_of_its_own_colour():
    expected = ["BPB.", "B.B.", "B.B.", "B.B.", "B.BB", "BBB."]
    assert board("B" * 8 + "P" + "B" * 6)["grid"] == expected


def test_a_run_starts_beyond_a_tail_in_the_top_row():
    runs = ["B" * 12, "P" * 10, "B" * 8, "P" * 6, "B" * 4, "PPP", "B"]
    assert board("".join(runs))["grid"][0] == "BPBPBPPPB"


def test_an_empty_shoe():
    drawn = board("")
    assert drawn["grid"] == [""] * 6
    assert drawn["ask"] == {"B": "---", "P": "---"}
    assert drawn["cells"] == {road: [] for road in ("bead_plate", "big_road", *DERIVED)}


def test_pairs_from_a_tie_show_only_on_the_bead_plate():
    marks = [
        Mark("banker", player_pair=True),
        Mark("tie", banker_pair=True),
        Mark("player", player_pair=True, banker_pair=True, natural=True),
    ]
    cells = roads(marks)["cells"]
    assert cells["bead_plate"] == [[0, 0, "B", "p"], [0, 1, "T", "b"], [0, 2, "P", "bpn"]]
    assert cells["big_road"] == [[0, 0, "B", "p", 1], [1, 0, "P", "bpn", 0]]


def test_counts():
    marks = [Mark("banker", player_pair=True)] * 3 + [Mark("tie", True, True, True)] * 2
    assert counts([*marks, Mark("player", natural=True), Mark("banker", natural=True)]) == {
        "player": 1,
        "banker": 4,
        "tie": 2,
        "player_pair": 5,
        "banker_pair": 2,
        "natural": 4,
        "coups": 7,
    }


def test_an_unknown_winner_or_tail_is_refused():
    with pytest.raises(ValueError, match="player, banker or tie"):
        Mark("B")
    with pytest.raises(ValueError, match="keep-right or drop"):
        roads([], "keep_right")


@given(shoes, tails)
def test_every_result_is_drawn_once_in_a_cell_of_its_own(outcomes, tail):
    drawn = board(outcomes, tail)
    assert json.loads(json.dumps(drawn)) == drawn
    wins = outcomes.replace("T", "")
    symbols = {"bead_plate": outcomes, "big_road": wins or outcomes[:1]}
    for road, cells in drawn["cells"].items():
        assert "".join(cell[2] for cell in cells) == symbols.get(road, drawn.get(road))
        assert len({(cell[0], cell[1]) for cell in cells}) == len(cells)
        assert all(0 <= cell[1] < 6 for cell in cells)
    assert [column * 6 + row for column, row, *_ in drawn["cells"]["bead_plate"]] == list(
        range(len(outcomes))
    )
    assert sum(cell[4] for cell in drawn["cells"]["big_road"]) == outcomes.count("T")


@given(shoes, tails)
def test_derived_roads_are_laid_out_like_the_big_road(outcomes, tail):
    drawn = board(outcomes, tail)
    for road in DERIVED:
        as_big_road = board(drawn[road].translate(str.maketrans("rb", "BP")), tail)
        expected = [cell[:2] for cell in as_big_road["cells"]["big_road"]]
        assert [cell[:2] for cell in drawn["cells"][road]] == expected


@given(shoes, tails)
def test_the_ask_road_tells_what_the_next_win_draws_and_nothing_drawn_moves(outcomes, tail):
    before = board(outcomes, tail)
    for letter in "BP":
        after = board(outcomes + letter, tail)
        for road, answer in zip(DERIVED, before["ask"][letter], strict=True):
            assert after[road] == before[road] + answer.strip("-")
        for road, cells in before["cells"].items():
            for old, new in zip(cells, after["cells"][road], strict=False):
                assert old[:2] == new[:2]
    assert before["ask"]["B"] == before["ask"]["P"].translate(str.maketrans("rb", "br"))


@given(shoes)
def test_derived_roads_ignore_ties_the_tail_and_which_side_is_which(outcomes):
    mirrored = outcomes.translate(str.maketrans("BP", "PB", "T"))
    drawn, other = board(outcomes), board(mirrored, "drop")
    assert [drawn[road] for road in DERIVED] == [other[road] for road in DERIVED]
