import itertools
import os
import re
import shutil
import subprocess
import sys

import pytest

from croupier.floor import disk
from croupier.floor.hosts import check_host
from croupier.journal.writing import lock
from croupier.office.settings import load_floor
from croupier.office.staff_file import OfficeStaffFile
from croupier.staff import Staff
from tests.audit.helpers import refused
from tests.floor.helpers import contents, init, pins, succeeds, table
from tests.programs import program
from tests.simulators.helpers import ROOT

LEDGERS = {"authority/register.json", "broker/passwords", "broker/floor.acl"}


def office_staff(floor):
    return OfficeStaffFile(load_floor(floor / "floor.toml").staff_path)


def changed(before, after):
    return {name for name, content in before.items() if after.get(name) != content}


def test_a_tables_folder_stands_alone_with_only_its_own_secrets(floor, first_words, tmp_path):
    away = shutil.move(floor / "tables/t1", tmp_path / "away")
    others = [
        content.strip()
        for name, content in contents(floor).items()
        if name.endswith((".key", "secret")) or "passwords/" in name
    ]
    shutil.rmtree(floor)
    assert "Warning" not in (said := succeeds("check", away / "table.toml"))
    assert "terminals on seat credit" in said
    assert Staff(away / "staff.db").verify("Supervisor", pins(first_words)["Supervisor"])
    assert [member.name for member in Staff(away / "staff.db").members()] == ["Supervisor"]
    everything = b"".join(contents(away).values())
    assert len(others) == 11
    assert not any(secret in everything for secret in others)


def test_names_are_unique_and_everything_is_private_and_on_loopback(floor, first_words):
    tables, office = [table(floor, name) for name in ("t1", "t2")], load_floor(floor / "floor.toml")
    names = [name for each in tables for name in (each.table.id, *each.clients.terminals)]
    assert len(set(names)) == 6
    assert {each.clients.offices for each in tables} == {(office.mqtt.username,)}
    listens = [each.web.listen for each in (office, *tables)]
    assert listens == ["127.0.0.1:8090", "127.0.0.1:8443", "127.0.0.1:8444"]
    assert "listener 8883 127.0.0.1\n" in (floor / "broker/mosquitto.conf").read_text()
    assert [path for path in (floor, *floor.rglob("*")) if path.stat().st_mode & 0o077] == []
    shown = pins(first_words)
    assert office_staff(floor).verify("Manager", shown["Manager"]).role == "manager"
    assert not any(
        pin.encode() in file for pin in shown.values() for file in contents(floor).values()
    )


def test_the_rules_and_settings_are_the_shipped_ones(floor):
    def meaning(path):
        lines = path.read_text().splitlines()
        return {line for line in lines if re.match("pattern|max_|allow|set_|tls_", line)}

    for written, shipped in [("floor.acl", "floor.acl"), ("mosquitto.conf", "floor.conf")]:
        assert meaning(floor / "broker" / written) == meaning(ROOT / "config/mosquitto" / shipped)


def test_running_again_changes_nothing_and_shows_no_pin(floor):
    before = contents(floor)
    said = init(floor, "--tables", 1, "--game", "banque")
    assert "no table was changed" in said
    assert (pins(said), contents(floor)) == ({}, before)


@pytest.mark.parametrize("command", [("init", "--tables", 4), ("add", "--tables", 2)])
def test_more_tables_keep_all_that_was_edited(floor, command):
    for name in ("floor.toml", "tables/t1/table.toml", "broker/mosquitto.conf", "broker/floor.acl"):
        with (floor / name).open("a") as file:
            file.write("# our own, with no end of line")
    (floor / "tables/t1/journal.db").write_text("play")
    office_staff(floor).add("Mei", "supervisor", "1357")
    office_staff(floor).remove("Supervisor")
    before = contents(floor)
    said = succeeds("floor", command[0], floor, *command[1:])
    after = contents(floor)
    assert changed(before, after) == LEDGERS
    assert all(after[name].startswith(before[name]) for name in LEDGERS if "broker" in name)
    assert f"\nuser {table(floor, 't4').mqtt.username}\n" in after["broker/floor.acl"].decode()
    assert len(table(floor, "t4").clients.terminals) == 2
    assert [each.name for each in Staff(table(floor, "t3").staff_path).members()] == ["Mei"]
    assert "Reload the broker" in said
    assert not (floor / "tables/t5").exists()


def test_whatever_is_missing_comes_back_as_it_was(floor):
    before = contents(floor)
    for folder in ("tables/t1", "broker", "passwords"):
        shutil.rmtree(floor / folder)
    for name in ("floor.toml", "ca.crt", "alarms-secret", "tables/t2/table.toml"):
        (floor / name).write_text("")  # as a power cut can leave it
    assert "were missing" in init(floor)
    after = contents(floor)
    assert after.keys() == before.keys()
    keys = {
        f"{stem}.{end}" for stem in ("broker/broker", "tables/t1/pages") for end in ("crt", "key")
    }
    assert changed(before, after) - {"tables/t1/staff.db"} == {*keys, "broker/passwords"}
    assert table(floor).web.certificate()


def test_a_lost_staff_file_gives_a_new_manager_and_leaves_the_tables_theirs(floor, first_words):
    office_staff(floor).path.unlink()
    ((name, pin),) = pins(init(floor)).items()
    assert office_staff(floor).verify(name, pin).role == "manager"
    assert Staff(table(floor).staff_path).verify("Supervisor", pins(first_words)["Supervisor"])


@pytest.mark.slow
def test_a_run_that_is_interrupted_anywhere_is_finished_by_the_next(tmp_path, monkeypatch):
    write, whole = disk.Folder.write, set()
    for stop in itertools.count():
        folder, steps = tmp_path / str(stop), itertools.count()

        def failing(*arguments, steps=steps, stop=stop, **options):
            if next(steps) == stop:
                raise InterruptedError
            write(*arguments, **options)

        with monkeypatch.context() as patch:
            patch.setattr(disk.Folder, "write", failing)
            try:
                init(folder, "--seats", 0)
                break
            except (InterruptedError, AssertionError):
                pass
        shown = pins(init(folder, "--seats", 0))
        assert office_staff(folder).verify("Manager", shown["Manager"])
        assert Staff(table(folder).staff_path).verify("Supervisor", shown["Supervisor"])
        assert table(folder).web.certificate()
        whole.add(len(contents(folder)))
    assert stop > 20
    assert whole == {len(contents(folder))}


def test_an_add_that_failed_is_finished_not_repeated(floor):
    (floor / "tables/t3").write_text("in the way")
    assert "Cannot make the folder" in refused("floor", "add", floor)
    (floor / "tables/t3").unlink()
    assert "has 3 tables. New:\n  tables/t3" in succeeds("floor", "add", floor)


def test_a_moved_floor_is_followed_unless_its_files_were_edited(floor, tmp_path):
    with (floor / "croupier-office.service").open("a") as unit:
        unit.write("# ours\n")
    moved = floor.rename(tmp_path / "moved")
    assert "Correct the paths and the user in croupier-office.service" in init(moved)
    assert f"acl_file {moved}/broker/floor.acl" in (moved / "broker/mosquitto.conf").read_text()
    assert (moved / "croupier-office.service").read_text().endswith("# ours\n")


def test_hosts_open_it_to_the_network(tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", ":Asia/Macau")
    hosts = ["--broker-host", " Floor.Example. ", "--table-host", "table-{n}.example"]
    init(tmp_path, "--tables", 2, *hosts, "--game", "banque")
    succeeds("floor", "add", tmp_path / "floor.toml", "--table-host", "2001:db8::7")
    succeeds("floor", "add", tmp_path)
    tables = [table(tmp_path, name) for name in ("t2", "t3", "t4")]
    assert [(each.web.listen, each.web.certificate().hosts[0]) for each in tables] == [
        ("0.0.0.0:8443", "table-2.example"),
        ("[::]:8443", "2001:db8::7"),
        ("0.0.0.0:8443", "table-4.example"),
    ]
    assert {(each.mqtt.url, each.table.game) for each in tables} == {
        (("mqtts://floor.example:8883",), "banque")
    }
    assert "listener 8883\n" in (tmp_path / "broker/mosquitto.conf").read_text()
    assert load_floor(tmp_path / "floor.toml").floor.timezone == "Asia/Macau"


def test_tables_that_may_share_a_computer_share_no_port(tmp_path):
    init(tmp_path, "--tables", 2, "--broker-host", "floor.example", "--table-port", 8882)
    succeeds("floor", "add", tmp_path, "--tables", 2, "--table-host", "floor.example")
    succeeds("floor", "add", tmp_path)
    assert [table(tmp_path, f"t{number}").web.listen for number in range(1, 6)] == [
        "127.0.0.1:8882", "127.0.0.1:8884", "0.0.0.0:8885", "0.0.0.0:8886", "0.0.0.0:8887",
    ]  # fmt: skip


def test_simulated_shoes_have_ports_of_their_own(tmp_path):
    options = ["--simulated", "--table-host", "127.0.0.{n}", "--table-port", 6882]
    init(tmp_path, "--tables", 2, *options)
    shoes = [table(tmp_path, name).shoe.port for name in ("t1", "t2")]
    assert shoes == ["socket://127.0.0.1:8882", "socket://127.0.0.1:8884"]


def test_no_two_tables_are_given_one_shoe(tmp_path):
    hosts = ["--broker-host", "floor.example", "--table-host", "table-{n}.example"]
    init(tmp_path, "--tables", 2, *hosts, "--protocol", "angel-eye", "--port", "/dev/ttyUSB0")
    succeeds("floor", "add", tmp_path, "--port", "socket://shoe-3.example:4001")
    before = contents(tmp_path)
    assert "t3 and t4 would read the same shoe" in refused("floor", "add", tmp_path)
    assert contents(tmp_path) == before
    succeeds("floor", "add", tmp_path, "--port", "socket://shoe-{n}.example:4001")
    succeeds("floor", "add", tmp_path)
    assert table(tmp_path, "t5").shoe.port == "socket://shoe-5.example:4001"


def test_a_new_table_is_not_left_on_loopback_among_named_ones(tmp_path):
    init(tmp_path, "--tables", 2, "--broker-host", "f", "--table-host", "a", "--table-host", "b")
    assert "with --table-host" in refused("floor", "add", tmp_path)


def test_a_password_changes_alone_whatever_the_state_of_the_office(floor):
    user = table(floor).mqtt.username
    (floor / "floor.toml").write_text("half an edit")
    (floor / "floor-staff.db").unlink()
    before = contents(floor)
    assert "on the table's computer, and restart" in succeeds("floor", "password", floor, user)
    own = {"authority/register.json", "broker/passwords", f"tables/t1/passwords/{user}"}
    assert (changed(before, contents(floor)), contents(floor).keys()) == (own, before.keys())


def test_no_unit_runs_as_root(tmp_path, monkeypatch):
    monkeypatch.setattr(disk.Folder, "owner", "root")
    assert f"chown -R croupier: {tmp_path}\n" in init(tmp_path)
    users = [re.findall("(?m)^User=.*", unit.read_text()) for unit in tmp_path.rglob("*.service")]
    assert users == [["User=croupier"]] * 3


@pytest.mark.parametrize(
    "host", ["", "a b", "a\nuser root", 'a"', "a:8883", "mqtts://a", "0.0.0.0", "1.2.3.999", "*.a"]
)
def test_a_host_is_only_a_name_or_an_address(host):
    with pytest.raises(ValueError, match="with no port"):
        check_host(host)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--game", "punto-bancho"], "punto-banco"),
        (["--game", "banque", "--seats", 1], "seats 2 to 10"),
        (["--protocol", "angel-eye"], "needs shoe.port"),
        (["--tables", 2, "--protocol", "angel-eye", "--port", "/dev/ttyS0"], "the same shoe"),
        (["--simulated", "--protocol", "manual"], "simulated shoe"),
        (["--table-host", "a.example"], "--broker-host"),
        (["--tables", 3, "--table-host", "a", "--table-host", "b"], "2 of --table-host for 3"),
        (["--timezone", "Macao/Asia"], "not a time zone"),
        (["--office-port", 8883], "a port each"),
        (["--tables", 2, "--table-port", 65535], "no port left"),
    ],
)
def test_a_bad_option_is_explained_and_writes_nothing(tmp_path, options, cause):
    assert cause in refused("floor", "init", tmp_path / "floor", *options)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    (tmp_path / "floor.toml").write_text("ours")
    assert "holds floor.toml" in refused("floor", "init", tmp_path)
    assert "is a file" in refused("floor", "init", tmp_path / "floor.toml")
    assert "no floor" in refused("floor", "add", tmp_path / "none")
    assert contents(tmp_path) == {"floor.toml": b"ours"}


def test_what_cannot_be_made_again_is_asked_for(floor):
    assert "another --broker-host" in refused("floor", "init", floor, "--broker-host", "a.example")
    assert "without --simulated" in refused("floor", "init", floor, "--simulated")
    assert "real table" in refused("sim", "floor", floor)
    held = lock(floor / "authority/register.json")
    assert "Another `croupier floor`" in refused("floor", "add", floor)
    held.close()
    (floor / "authority/ca.key").unlink()
    before = contents(floor)
    assert "ca.key, but it is missing" in refused("floor", "add", floor)
    assert "Nothing was missing" in init(floor)
    assert contents(floor) == before
    (floor / "authority/register.json").write_text("{")
    assert "is damaged" in refused("floor", "init", floor)
    (floor / "authority/register.json").unlink()
    assert "has lost" in refused("floor", "init", floor)


def test_what_is_added_belongs_to_the_floors_owner(floor):
    owner = os.getuid() or 65534
    for path in (floor, *floor.rglob("*")):
        os.chown(path, owner, -1)
    succeeds("floor", "add", floor)
    assert {path.stat().st_uid for path in floor.rglob("*")} == {owner}


@pytest.mark.slow
def test_systemd_accepts_the_units(tmp_path):
    init(folder := tmp_path / 'a "100%" $floor')
    unit = folder / "tables/t1/croupier-t1.service"
    unit.write_text(unit.read_text().replace("/opt/croupier/bin/croupier", sys.executable))
    units = [shutil.copy(each, tmp_path) for each in folder.rglob("*.service")]
    said = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True)
    assert (len(units), said.returncode, b"croupier-" in said.stderr) == (3, 0, False), said
