"""A floor's first manager and supervisor, and each table's copy of the staff."""

import secrets
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from croupier.floor.disk import Folder
from croupier.floor.register import Register
from croupier.office.settings import load_floor
from croupier.office.staff_file import OfficeStaffFile
from croupier.staff import StaffRole

MANAGER, SUPERVISOR = "Manager", "Supervisor"
ROLES: dict[str, StaffRole] = {MANAGER: "manager", SUPERVISOR: "supervisor"}
PIN_DIGITS = 8


def new_pin() -> str:
    return "".join(secrets.choice("0123456789") for _ in range(PIN_DIGITS))


def provide_staff(folder: Folder, floor: Register, save: Callable[[], None]) -> None:
    """PINs wait in the register until they have been shown, so an interrupted run loses none."""
    staff = OfficeStaffFile(load_floor(folder.path / "floor.toml").staff_path)
    if not (staff.path.exists() or floor.unshown_pins):
        # The tables still have their supervisors, whose PINs must stay. They know no manager.
        floor.unshown_pins = {MANAGER: new_pin()}
        save()
    for name, pin in floor.unshown_pins.items():
        if not staff.find(name):
            staff.add(name, ROLES[name], pin)
            folder.adopt(staff.path)
    for_tables = cache(partial(_table_staff, staff))
    for table in floor.tables:
        folder.provide(f"{table.folder}/staff.db", for_tables)


def _table_staff(staff: OfficeStaffFile) -> bytes:
    """So that a table can be ruled on before it has ever met the office."""
    with tempfile.TemporaryDirectory() as scratch:
        staff.seed(file := Path(scratch, "staff.db"))
        return file.read_bytes()
