"""Each trouble is named, with no traceback, and the table deals on afterwards."""

import os
import random
import signal

import psutil
import pytest
import serial

from tests.simulators.helpers import hands


def test_noise_a_wrong_baud_rate_and_malformed_commands(croupier_table):
    table, watcher = croupier_table, croupier_table.watcher
    table.dealer.draws("9S 3D")

    table.line.write(bytes(random.Random(1).choices([0x00, 0x80, 0xF8, 0xFE], k=600)))
    table.wait_device("shoe", "garbled")
    assert "Check the baud rate" in watcher.status["devices"]["shoe"]["detail"]
    assert "line noise" in table.log

    malformed = [b"", b"\xff\xfe", b"[1]", b'{"type": "confirm"}', b"[" * 9000, b" " * 70_000]
    malformed += [b'{"id": "a", "type": "confrim"}', b'{"id": "b", "type": "reveal", "coup": 1}']
    for command in malformed:
        watcher.publish(command)

    def errors():
        return [m["error"] for m in watcher.messages("client/dealer") if "error" in m]

    table.wait(lambda: len(errors()) == len(malformed), "a refusal of each")
    codes = ["malformed"] * 5 + ["too-large", "unknown-command", "invalid"]
    assert [error["code"] for error in errors()] == codes
    assert "Did you mean confirm?" in errors()[6]["message"]

    table.dealer.draws("KH 4C")
    if table.state["hold"]:  # the noise lasted so long that it could have hidden a coup
        table.supervisor.resumes()
    assert hands(table.dealer.finishes_coup()) == ("9S KH", "3D 4C")
    assert "Traceback" not in table.log


@pytest.mark.croupier(line="pty", running=False)
def test_a_busy_then_missing_port_and_a_table_file_saved_on_windows(croupier_table):
    table = croupier_table
    text = table.table_file.read_text()
    table.table_file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    table.unplug("shoe")
    table.start_controller()

    def trouble():
        return table.watcher.status["devices"]["shoe"]["detail"]

    missing = trouble()
    assert table.line.outlet.port in missing
    assert "croupier ports" in missing

    os.kill(table.pid, signal.SIGSTOP)  # so that the other program gets the port first
    table.wait(lambda: psutil.Process(table.pid).status() == psutil.STATUS_STOPPED)
    table.line.outlet.plug()
    other_program = serial.Serial(table.line.outlet.port, exclusive=True)
    os.kill(table.pid, signal.SIGCONT)
    with other_program:
        table.wait(lambda: "is busy" in trouble(), "the port to be called busy")

    table.plug("shoe")
    assert table.dealer.deals("tie")["winner"] == "tie"
    assert "Traceback" not in table.log


def test_a_broken_image_as_the_camera(croupier_tables, tmp_path):
    (image := tmp_path / "felt.jpg").write_bytes(b"\xff\xd8\xff\xe0 and no more")
    table = croupier_tables(settings={"camera": {"source": image}})

    table.wait_device("camera", "down")
    assert "felt.jpg" in table.watcher.status["devices"]["camera"]["detail"]
    assert table.dealer.deals()["checked_by"] == ["shoe", "person"]
    assert "Traceback" not in table.log
