import pytest

from croupier.cli.replay import scenario_lines
from croupier.errors import UserError
from croupier_sim.table.bench import Bench
from tests.audit.helpers import croupier as in_process
from tests.simulators.helpers import croupier, hands, json_lines


def as_scenario(recording, tmp_path):
    (path := tmp_path / "replay.txt").write_text("\n".join(scenario_lines(recording, None)))
    return path


def story(table):
    return [(result["status"], result["hands"]) for result in table.results]


@pytest.mark.parametrize("protocol", ["angel-eye", "lines"])
def test_a_capture_replays_byte_for_byte(protocol, tmp_path, croupier_tables):
    with Bench(protocol=protocol) as floor:
        floor.dealer.deals()
        floor.line.write(b"\xff\xfe\r")
        floor.dealer.deals_coups(2)
    (capture := tmp_path / "floor.bin").write_bytes(floor.line.sent)

    table = croupier_tables(scenario=as_scenario(capture, tmp_path))
    table.play()

    assert table.line.sent == floor.line.sent
    assert [*map(hands, table.results)] == [*map(hands, floor.dealer.dealt)]


def test_a_journal_replays_its_fault_and_keeps_the_secrets_of_the_shoe_in_play(
    croupier_tables, tmp_path
):
    floor = croupier_tables(faces_at_draw=True, deal="squeeze")
    floor.play("""
        deal 9S 3D KH 4C
        correct 3D 9S 4C KH
        draw 2S
        lose frames
        draw 2D 2H
        expect hold sequence-gap
        void
        deal tie
        new shoe
        deal 8S 3C KD 4D
        draw QH
    """)

    text = in_process("sim", "replay", floor.journal).out
    ended, in_play = text.split("# Shoe 2")
    assert "expect hold sequence-gap\npress void" in ended
    assert in_play.splitlines()[1:] == ["new shoe 8S 3C KD 4D", "deal 8S 3C KD 4D"]

    (path := tmp_path / "floor.txt").write_text(text)
    again = croupier_tables(scenario=path)
    again.play()
    assert story(again) == story(floor)


def test_a_failed_expectation_exits_with_1_and_names_its_line(tmp_path):
    (path := tmp_path / "wrong.txt").write_text("deal banker\nexpect winner tie\n")
    done = croupier("sim", "table", "--scenario", path)
    assert done.returncode == 1
    assert "wrong.txt, line 2: " in done.stderr
    assert json_lines(done.stdout)[1]["value"]["winner"] == "banker"


def test_a_file_that_is_no_recording_is_refused(tmp_path):
    (path := tmp_path / "notes.txt").write_text("Nothing of a shoe here.")
    with pytest.raises(UserError, match="holds no frames"):
        as_scenario(path, tmp_path)
