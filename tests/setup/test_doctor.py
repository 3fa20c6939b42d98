import re
import shutil
import socket
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from croupier.staff import Staff
from croupier.table.inbox import Signal
from croupier_sim import SimTable
from croupier_sim.camera import Felt, SimCamera
from croupier_sim.network.serial_ports import PseudoTerminal, SerialServer
from tests.audit.helpers import croupier
from tests.setup.helpers import doctor, drawing, repeating


def table_file(shoe="protocol = 'manual'", more="", folder=Path()):
    file = folder / "t1.toml"
    file.write_text(f"table.id = 't1'\n{more}\n[shoe]\n{shoe}\n")
    return file


def angel_eye(port, **options):
    return table_file(f"protocol = 'angel-eye'\nport = '{port}'", **options)


@pytest.fixture
def closed_port():
    """Ours, so nobody else can be listening on it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def test_it_tells_an_open_port_from_bytes_from_frames():
    assert doctor(angel_eye(Path("absent").absolute()))["Shoe"].startswith("fault: Port not open")
    with PseudoTerminal() as line:
        file = angel_eye(line.port)
        assert doctor(file, "--seconds", 0.2)["Shoe"].startswith("warning: Port open, no bytes")
        with repeating(lambda: line.write(b"\xf8\x80\x00")):
            said = doctor(file, "--seconds", 1)["Shoe"]
            assert re.match(r"fault: .* no valid frames. Check the baud rate \(now 4800\)", said)
        with drawing(line, "bee-tek"):
            assert "They look like bee-tek" in doctor(file, "--seconds", 1)["Shoe"]
        with drawing(line, "angel-eye"):
            assert re.match("ok: .*Valid frames", doctor(file)["Shoe"])


def test_a_running_tables_shoe_is_judged_by_its_journal_and_never_opened(tabletop):
    table = tabletop(camera=True)
    with SerialServer() as line, pytest.MonkeyPatch.context() as patch:
        patch.setattr("croupier.setup.devices.probe", lambda *_: pytest.fail("it was opened"))
        file = angel_eye(line.port, more="camera.source = 'absent.jpg'", folder=table.folder)
        assert "no bytes yet" in doctor(file)["Shoe"]
        table.draws("9S")
        table.wait(1)
        said = doctor(file)
        assert said["Shoe"].startswith("ok: Port open, valid frames")
        assert said["Camera"].startswith("ok")
        table.loop.step([Signal("shoe-noise", None, b"\xf8")])
        assert "noise" in doctor(file)["Shoe"]
        table.unplug()
        table.device("camera", "down")
        said = doctor(file)
        assert said["Shoe"].startswith("fault: COM3 was unplugged.")
        assert said["Camera"].startswith("fault: The camera stopped sending")


def test_a_real_table_plays_on_under_examination():
    with SimTable(broker="mosquitto") as table:
        table.dealer.deals()
        said = doctor(table.table_file)
        table.dealer.deals()
        assert len(table.wait_results(2)) == 2
    assert re.match("warning: .* lets a client with no password send commands", said["Broker"])
    assert [said[part][:2] for part in ("Shoe", "Pages", "Journal")] == ["ok"] * 3


def test_the_camera_is_tried_and_its_picture_judged():
    felt = Felt()
    felt.place("player", "9H")
    with SimCamera(felt, fps=5) as camera:
        file = table_file(more=f"camera.source = '{camera.url}'")
        assert re.match("warning: .*Cards read: 1.*croupier calibrate", doctor(file)["Camera"])
        felt.darken()
        assert "too dark" in doctor(file)["Camera"]
    assert doctor(table_file(more="camera.source = 'absent.jpg'"))["Camera"].startswith("fault")


def test_a_deck_that_cannot_be_read_is_told_to_be_learned():
    felt = Felt(deck="greek")
    for card in ("KH", "QS", "JD"):
        felt.place("player", card)
    Path("felt.jpg").write_bytes(felt.jpeg())
    assert "learn the house deck" in doctor(table_file(more="camera.source = 'felt.jpg'"))["Camera"]


def test_a_deck_that_the_reader_cannot_open_is_a_fault():
    with zipfile.ZipFile("t1.deck", "w") as deck:
        deck.writestr("deck.json", '{"format": 99}')
    file = table_file(more="camera.source = 'felt.jpg'\ncamera.deck = 't1.deck'")
    assert re.match("fault: .*t1.deck was learned by a later", doctor(file)["Camera"])
    ran = croupier("check", file)
    assert (ran.code, "t1.deck was learned by a later" in ran.err) == (2, True)


def test_an_absent_broker_and_a_taken_address_are_faults(closed_port):
    said = doctor(table_file(more=f"mqtt.url = 'mqtt://127.0.0.1:{closed_port}'"))
    assert said["Broker"].startswith("fault: Cannot reach")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = doctor(
            table_file(more=f"web.listen = '127.0.0.1:{port}'\nmqtt.embedded_port={port}")
        )
    assert "another program has it" in said["Pages"]
    assert "another program has it" in said["Broker"]


def test_clients_that_the_embedded_broker_keeps_out_are_a_warning():
    file = table_file(more="[clients]\nwallets = ['cashier']")
    assert doctor(file)["Broker"].startswith("warning: Some clients have no password")
    assert croupier("password", file, "cashier").code == 0
    assert doctor(file)["Broker"].startswith("ok")


def test_staff_disk_journal_and_clock(tabletop, monkeypatch):
    file = table_file()
    assert doctor(file)["Staff"].startswith("fault: Nobody")
    assert [path.name for path in Path().iterdir()] == ["t1.toml"]
    Staff(Path("staff.db")).add("Mei", "supervisor", "2468")
    assert doctor(file)["Staff"].startswith("ok")

    Path("t1.db").write_text("not a database, but long enough to have a header")
    assert re.match("fault: .*journal restore", doctor(file)["Journal"])

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    assert doctor(file)["Disk"].startswith("fault: 5 MB free")

    table = tabletop("manual")
    table.now += 10**10
    table.keys_in("9S")
    assert "before the journal's last entry" in doctor(table_file(folder=table.folder))["Clock"]


def test_the_bundle_holds_no_secret_and_no_card(tabletop, closed_port):
    table = tabletop(deal="squeeze")
    table.burns("AC 5D")
    table.draws("9S 3D")
    table.rules("void", reason="private-reason")
    table.unplug()
    more = (
        f"mqtt.url = 'mqtt://t1:in-the-url@127.0.0.1:{closed_port}'\nmqtt.password = 'by-itself'\n"
        f"camera.source = 'http://admin:of-the-camera@127.0.0.1:{closed_port}/?key=in-the-query'"
    )
    doctor(table_file(more=more, folder=table.folder), "--bundle", "help.zip")
    with zipfile.ZipFile("help.zip") as bundle:
        text = "".join(bundle.read(name).decode() for name in bundle.namelist())
    assert "Shoe: COM3 was unplugged." in text
    assert f"mqtt://127.0.0.1:{closed_port}" in text
    assert not re.search(r"in-the-|by-itself|of-the-camera|private-|\b(2468|5D|9S|3D)\b", text)
