import io
import re
import sys
from pathlib import Path

import pytest

from croupier.settings import load_settings
from croupier.settings.loading import parse_settings
from croupier.staff import Staff
from croupier_drivers.ports import SerialPort
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.network.serial_ports import PseudoTerminal, SerialServer
from tests.audit.helpers import croupier, refused
from tests.setup.helpers import SECRET, drawing

MANUAL = ("--protocol", "manual")


def init(*arguments):
    ran = croupier("init", "t4.toml", *arguments)
    assert ran.code == 0, ran
    assert croupier("check", "t4.toml").code == 0
    return load_settings(Path("t4.toml"))


def lists(monkeypatch, *far_ends):
    ports = [SerialPort(each.port, each.port, "USB serial") for each in far_ends]
    monkeypatch.setattr("croupier.setup.interview.list_ports", lambda: ports)


def types(monkeypatch, *answers):
    keyboard = io.StringIO("".join(f"{answer}\n" for answer in answers))
    keyboard.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keyboard)
    monkeypatch.setattr("getpass.getpass", lambda *_, **__: keyboard.readline().strip())
    return keyboard


def test_flags_alone_give_a_table_and_its_supervisor():
    settings = init(
        *("--port", "COM3", "--protocol", "Bee-Tek", "--baudrate", 19200, "--screens"),
        *("--id", "t4"),
        *("--camera", 1, "--mqtt", "mqtt://127.0.0.1:1", "--supervisor", "Mei", "--pin", "2468"),
    )
    shoe = settings.shoe
    assert (shoe.protocol, shoe.port, shoe.baudrate) == ("bee-tek", "COM3", 19200)
    assert (settings.table.id, settings.web.listen) == ("t4", "0.0.0.0:8080")
    assert (settings.camera.device, settings.mqtt.url) == (1, ("mqtt://127.0.0.1:1",))
    assert Staff(settings.staff_path).verify("Mei", "2468").role == "supervisor"
    assert "2468" not in Path("t4.toml").read_text()


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_shoe_is_found_among_the_listed_ports(monkeypatch, protocol):
    with PseudoTerminal() as silent, PseudoTerminal() as shoe, drawing(shoe, protocol):
        lists(monkeypatch, silent, shoe)
        settings = init()
        assert (settings.shoe.protocol, settings.shoe.port) == (protocol, shoe.port)
        assert not shoe.host_transmitted
        assert not silent.host_transmitted
    assert settings.web.listen is None


def test_a_named_port_is_the_only_one_opened(monkeypatch):
    with SerialServer() as other, SerialServer() as shoe, drawing(shoe, "angel-eye"):
        monkeypatch.setattr("croupier.setup.interview.list_ports", pytest.fail)
        assert init("--port", shoe.port).shoe.protocol == "angel-eye"
        assert "is open but silent" in refused("init", "--port", other.port, "--seconds", 0.2)
    assert not Path("table.toml").exists()


def test_a_person_is_asked_and_may_mend_a_wrong_answer(monkeypatch):
    with PseudoTerminal() as shoe, drawing(shoe, "bee-tek"):
        lists(monkeypatch, shoe)
        answers = ["table/1", "vip", "", "1", "", "some", "7", "", "y"]
        keyboard = types(monkeypatch, *answers, "Mei", "12", "12", "2468", "2468")
        settings = init()
    assert keyboard.read() == ""
    assert (settings.table.id, settings.shoe.port) == ("vip", shoe.port)
    assert (len(settings.clients.terminals), settings.money.source) == (7, "cashier")
    assert (settings.camera, settings.web.listen) == (None, "0.0.0.0:8080")
    assert Staff(settings.staff_path).verify("Mei", "2468")


def test_a_person_can_go_on_with_a_shoe_that_is_silent(monkeypatch):
    Staff(Path("staff.db")).add("Mei", "supervisor", "2468")
    with PseudoTerminal() as shoe:
        types(monkeypatch, "", "", shoe.port, "n", "angel-eye", "", "", "n")
        assert init("--seconds", 0).shoe.protocol == "angel-eye"


@pytest.mark.parametrize("game", ["punto-banco", "chemin-de-fer", "banque"])
def test_terminals_get_seat_credit_unless_the_house_says_otherwise(game):
    def chosen(*options):
        settings = init(*MANUAL, "--force", "--game", game, *options)
        return settings.table.betting, settings.clients.terminals, settings.money.source

    assert chosen() == ("chips", (), None)
    assert chosen("--terminals", 2) == ("terminals", ("seat-1", "seat-2"), "cashier")
    assert chosen("--terminals", 2, "--money", "none") == ("terminals", ("seat-1", "seat-2"), None)


def test_a_person_may_choose_the_wallet_whose_secret_stays_in_its_file(monkeypatch):
    Staff(Path("staff.db")).add("Mei", "supervisor", "2468")
    Path("key").write_text(SECRET)
    url = "https://wallet.example/croupier"
    wallet = ("wallet", "http://wallet.example", url, SECRET, "key")
    types(monkeypatch, "", "", "", "2", *wallet, "n")
    money = init(*MANUAL).money
    assert (money.source, money.url, money.signing_secret) == ("wallet", url, SECRET)
    assert SECRET not in Path("t4.toml").read_text()


def test_every_setting_that_is_offered_in_a_comment_works():
    init(*MANUAL)
    Path("mqtt-password").write_text("secret")
    text = re.sub(r"(?m)^# (?=\w+ = |\[\w+\]$)", "", Path("t4.toml").read_text())
    settings = parse_settings(text, Path("t4.toml"))
    assert (settings.table.deal, settings.camera.device) == ("squeeze", 0)
    assert settings.mqtt.brokers[0].password == "secret"


@pytest.mark.parametrize("port", ['a"b', r"\\.\COM10", 'x" \\n[table] # 莊 {id}'])
def test_text_stays_text(port):
    assert init("--protocol", "lines", "--port", port).shoe.port == port


def test_a_code_table_is_found_from_another_folder():
    Path("tags.csv").write_text("code,card\n01,AS\n")
    Path("tables").mkdir()
    assert croupier("init", "tables/t.toml", "--port", "keyboard", "--codes", "tags.csv").code == 0
    assert load_settings(Path("tables/t.toml")).shoe.code_table


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("table", "table"),
        ("t1", "t1"),
        ("莊", "table"),
        ("VIP room.2", "VIP-room-2"),
        ("x" * 99, "x+"),
    ],
)
def test_files_of_one_name_are_different_tables(name, start):
    ids = []
    for computer in "abc":
        Path(computer).mkdir()
        ran = croupier("init", file := Path(computer, f"{name}.toml"), *MANUAL)
        ids.append(load_settings(file).table.id)
        assert re.fullmatch(f"{start}-[a-z0-9]{{6}}", ids[-1])
        assert f"for table {ids[-1]}." in ran.out
    assert len(set(ids)) == 3


@pytest.mark.parametrize("damage", ["", "not TOML"])
def test_a_table_that_is_set_up_again_keeps_its_id_and_so_its_journal(damage):
    journal = init(*MANUAL).journal_path
    Path("t4.toml").write_text(Path("t4.toml").read_text() + damage)
    assert init(*MANUAL, "--force").journal_path == journal
    assert init(*MANUAL, "--force", "--id", "other").table.id == "other"


def test_a_file_is_replaced_only_on_request_and_never_lost():
    Path("t4.toml").write_text("first")
    assert "--force" in refused("init", "t4.toml", *MANUAL)
    for _ in range(2):
        init(*MANUAL, "--force", "--supervisor", "Mei", "--pin", "2468")
    assert Path("t4.toml.old").read_text() == "first"
    assert Path("t4.toml.old.old").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "No serial port was found"),
        (("--protocol", "angle-eye"), 'Did you mean "angel-eye"'),
        ((*MANUAL, "--id", "a/b"), "--id"),
        ((*MANUAL, "--game", "poker"), "--game"),
        ((*MANUAL, "--port", "COM1"), "has no reader"),
        ((*MANUAL, "--listen", "8080"), "web.listen"),
        ((*MANUAL, "--mqtt", "mqtt://x\n[web]"), "cannot be printed"),
        ((*MANUAL, "--supervisor", "Mei"), "needs a PIN"),
        ((*MANUAL, "--supervisor", "Mei", "--pin", "abcd"), "4 to 16 digits"),
        ((*MANUAL, "--terminals", "-1"), "--terminals"),
        ((*MANUAL, "--money", "cashier"), "Add --terminals"),
        ((*MANUAL, "--terminals", "2", "--money", "cashiers"), 'Did you mean "cashier"'),
        ((*MANUAL, "--terminals", "2", "--money", "wallet"), "--wallet-secret-file"),
        ((*MANUAL, "--terminals", "2", "--money", "none", "--wallet-url", "x"), "only for"),
        (("--port", "keyboard", "--codes", "absent.csv"), "--codes"),
        (("nowhere/t.toml", *MANUAL), "no folder"),
        (("t1.db", *MANUAL, "--force"), "ends in .toml"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(arguments, cause):
    assert cause in refused("init", *arguments)
    assert not list(Path().iterdir())
