"""The samples in `format-2/`, and what is read from each: once to record it, and then to compare.

The `.json` beside a file has what the code that wrote it read from it.
"""

import csv
import io
import json
import re
import shutil
from codecs import getwriter
from pathlib import Path

from pydantic_core import to_jsonable_python

from croupier.audit.accounts import Span
from croupier.audit.journal_view import JournalView
from croupier.audit.sheets import write_sheet
from croupier.audit.timeline import timeline
from croupier.cli.journal import Sheet
from croupier.journal import codec
from croupier.office import review
from croupier.office.alarms import store
from croupier.office.archive import anchors
from croupier.office.reports import COLUMNS
from croupier.office.staff_file import OfficeStaffFile, Position
from croupier_core.public.views import state_view
from tests.audit.helpers import croupier

FOLDER = Path(__file__).with_name("format-2")
JOURNALS = sorted(path.stem.removeprefix("journal-") for path in FOLDER.glob("journal-*.db"))
PINS = {
    "Manager 1": "11223344", "Surveillance 1": "55667788", "Supervisor 1": "2468",
    "Dealer 1": "1111", "Dealer 2": "2222", "Dealer 3": "3333", "seat-1": "4444",
}  # fmt: skip


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def copy_of(name, path):
    return Path(shutil.copy(FOLDER / f"{name}.db", path))


def of_journal(path):
    verified = croupier("journal", "verify", path)
    assert verified.code == 0, verified
    with JournalView(path) as view:
        table = view.recover()
        stories = [timeline(view, coup + 1) for coup in range(table.coups_opened)]
        return {
            "verified": dict(re.findall(r"(\w[\w ]*): (\d[\w:]*)", verified.out)),
            "table": json.loads(codec.encode(table)),
            "state": to_jsonable_python(state_view(table)),
            "timelines": [sorted({line.entry for line in story.lines}) for story in stories],
            **{f"{sheet} sheet": _rows(view, sheet) for sheet in Sheet},
        }


def _rows(view, sheet):
    written = io.BytesIO()
    write_sheet(view, sheet, Span(), getwriter("utf-8")(written))
    return list(csv.DictReader(io.StringIO(written.getvalue().decode(), newline="")))


def of_staff(staff):
    found = {
        "members": [(each.name, each.role, each.number, each.stamp) for each in staff.members()],
        "changes": staff.changes(),
    }
    if isinstance(staff, OfficeStaffFile):
        found["for the tables"] = staff.update_after(Position())
    else:
        found["from the office"] = (staff.position(), staff.versions(), staff.differences())
    return to_jsonable_python(found)


def of_archive(office):
    query, breaks = office.query, office.query(review.latest_breaks)
    found = {
        **{f"by {by}": office.whole_report(by).rows for by in COLUMNS},
        "coups": query(review.find, review.Search()),
        "rulings": query(review.find, review.Search(ruling=review.ANY)),
        "breaks": breaks,
        "losses": [query(review.loss, each.id) for each in breaks],
        "anchor": query(anchors.latest, 1),
        "open alarms": query(store.live),
        "past alarms": query(store.finished, None, 100),
        "wrong PINs": query(store.notes, "pins"),
    }
    return to_jsonable_python(found)
