"""Writes the samples that are missing, with the code as it is: `python -m tests.audit.samples`.

One that a release has had stands for what users have stored, so it is never written again.
"""

import json
import logging
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import tomlkit

from croupier.office.staff_file import OfficeStaffFile
from croupier.staff import Author
from croupier.table.floor_staff import TableStaffFile
from tests.audit.helpers import croupier
from tests.audit.samples import reading
from tests.audit.samples.play import PLAYS
from tests.audit.samples.reading import FOLDER, PINS
from tests.office.alarm_helpers import Lookout
from tests.office.helpers import Bookkeeper
from tests.tabletop import quick_pin_hash


def keep(name, database, recorded):
    """As one file, with no log beside it and no free pages, which could hold a deleted path."""
    if (copy := FOLDER / f"{name}.db").exists():
        return
    with closing(sqlite3.connect(database)) as db:
        db.execute("VACUUM INTO ?", (str(copy),))
    text = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in recorded.items())
    (FOLDER / f"{name}.json").write_text(f"{{\n{text}\n}}\n")


def write_journals(folder, office):
    tables = {}
    for play in PLAYS:
        name = play.__name__.replace("_", "-")
        with quick_pin_hash():
            table = tables[name] = play(folder / name, office)
        table.crash()
        path = table.settings.journal_path
        setting = {"settings": table.document, "clock": table.now}
        keep(f"journal-{name}", path, setting | reading.of_journal(path))
    return tables


def write_archive(office, table):
    with Lookout(office) as lookout:
        lookout.catches_up(table)
        lookout.run(lookout.alarms.acknowledge(lookout.alarms.open[0].id, "Manager 1"))
    keep("archive", office.database.name, reading.of_archive(office))


def write_staff(folder):
    office, table = OfficeStaffFile(folder / "office.db"), TableStaffFile(folder / "staff.db")
    manager = Author("Manager 1", reason="joined")
    table.add("seat-1", "terminal", PINS["seat-1"])
    office.add("Manager 1", "manager", PINS["Manager 1"])
    office.add("Surveillance 1", "surveillance", PINS["Surveillance 1"], manager)
    for name in ("Supervisor 1", "Dealer 1", "Dealer 2"):
        office.add(name, "dealer", PINS[name], manager)
    office.change_role("Supervisor 1", "supervisor", by=manager)
    office.seed(table.path)
    office.remove("Dealer 2", Author("Manager 1", reason="dismissed"))
    office.seed(table.path)
    table.add("Dealer 3", "dealer", "0000", Author("Supervisor 1", command="c1", reason="relief"))
    table.set_pin("Dealer 3", PINS["Dealer 3"], Author("Supervisor 1", reason="forgotten"))
    keep("staff-office", office.path, reading.of_staff(office))
    keep("staff-table", table.path, reading.of_staff(table))
    return table.path


def write_backup(table, staff):
    """It has the table file and the staff file inside it."""
    file, copy = table.folder / "t1.toml", table.folder / "backup.db"
    file.write_text(tomlkit.dumps(table.document))
    table.settings.staff_path.write_bytes(staff.read_bytes())
    assert croupier("journal", "backup", file, copy).code == 0
    keep("backup", copy, {"table_file": file.read_text()})


def main():
    logging.disable()
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with Bookkeeper(folder, f"sqlite:///{folder}/floor.db") as office:
            tables = write_journals(folder, office)
            write_archive(office, tables["cashier"])
        write_backup(tables["banque"], write_staff(folder))


if __name__ == "__main__":
    main()
