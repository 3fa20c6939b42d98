"""The doctor's checks of this computer: disk, journal, clock, staff and the pages' address."""

import ctypes
import errno
import ipaddress
import os
import shutil
import socket
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from croupier.audit.journal_view import JournalView
from croupier.files import sync
from croupier.journal.writing import require_writable
from croupier.messages import utc
from croupier.settings import Settings
from croupier.settings.values import split_address
from croupier.setup.diagnosis import Diagnosis
from croupier.staff import Staff
from croupier.troubles import explained

FREE_MB_MIN = 100
FREE_MB_ADVISED = 2000
SYNC_MS_ADVISED = 50
SYNCS = 5
EARLIEST_YEAR = "2025"
_TIME_ERROR = 5  # what adjtimex gives while no time service steers the clock


def check_disk(settings: Settings) -> Diagnosis:
    folder = next(
        each for each in settings.journal_path.absolute().parents if os.access(each, os.F_OK)
    )
    with explained(settings.journal_path):
        free_mb, sync_ms = shutil.disk_usage(folder).free // 10**6, _sync_ms(folder)
    facts = f"{free_mb:,} MB free in {folder}; a write takes {sync_ms:.1f} ms."
    if free_mb < FREE_MB_ADVISED:
        text = f"{facts} Free some space: a full disk stops the table."
        return Diagnosis("fault" if free_mb < FREE_MB_MIN else "warning", text)
    if sync_ms > SYNC_MS_ADVISED:
        return Diagnosis("warning", f"{facts} Every card waits for one. Use a local SSD.")
    return Diagnosis("ok", facts)


def check_journal(settings: Settings) -> Diagnosis:
    path = settings.journal_path
    require_writable(path)
    if not path.exists():
        return Diagnosis("ok", f"None yet. The first run makes {path}.")
    with JournalView(path) as journal:
        if journal.table_id != settings.table.id:
            return Diagnosis(
                "fault", f"{path} is table {journal.table_id}'s. Set another journal.path."
            )
        table = journal.recover()
    if os.name == "posix" and path.stat().st_mode & 0o077:
        return Diagnosis("warning", f"Others can read the cards in {path}. Run chmod 600 on it.")
    return Diagnosis("ok", f"{path} opens, at shoe {table.shoe.number}, coup {table.coups_opened}.")


def check_clock(last_entry_at: str) -> Diagnosis:
    now = utc(time.time())
    advice = "Turn on time synchronisation: the journal's times must match surveillance video."
    if now < EARLIEST_YEAR:
        return Diagnosis("fault", f"It says {now}, so it was never set. {advice}")
    if now < last_entry_at:
        return Diagnosis(
            "warning", f"It says {now}, before the journal's last entry, {last_entry_at}. {advice}"
        )
    if _runs_free():
        return Diagnosis("warning", f"It says {now}, but nothing keeps it right. {advice}")
    return Diagnosis("ok", f"It says {now}.")


def check_staff(settings: Settings) -> Diagnosis:
    members = Staff(settings.staff_path).members()
    supervisors = [member for member in members if member.role == "supervisor"]
    if not supervisors:
        hint = "Run `croupier staff add --role supervisor`."
        return Diagnosis("fault", f"Nobody can rule on a held coup. {hint}")
    return Diagnosis("ok", f"Supervisors: {len(supervisors)}. In all: {len(members)}.")


def check_pages(settings: Settings, *, running: bool) -> Diagnosis:
    listen = settings.web.listen
    host, port = split_address(listen) if listen else ("127.0.0.1", 0)
    if listen and not running and (cause := why_not_listen(host, port)):
        return Diagnosis("fault", f"Cannot serve on {listen}: {cause}. Change web.listen.")
    certificate = settings.web.certificate()
    if certificate and certificate.warning:
        return Diagnosis("fault" if certificate.fault else "warning", certificate.warning)
    tls = f" Over TLS, until {certificate.ends:%Y-%m-%d}." if certificate else ""
    if _is_loopback(host):
        hint = f'A TV or a tablet needs web.listen = "0.0.0.0:{port or 8080}".'
        if certificate:
            hint += " The certificate must name this computer."
        return Diagnosis("ok", f"For this computer only. {hint}{tls}")
    return Diagnosis("ok", f"On {listen}, for other screens too.{tls}")


def why_not_listen(host: str, port: int) -> str | None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError) as error:
        causes = {errno.EADDRINUSE: "another program has it", errno.EACCES: "it needs privileges"}
        return causes.get(getattr(error, "errno", 0), "it is not an address of this computer")
    return None


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _sync_ms(folder: Path) -> float:
    times = []
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        for _ in range(SYNCS):
            start = time.perf_counter()
            file.write(bytes(4096))
            sync(file.fileno())
            times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def _runs_free() -> bool:
    """Only Linux can say. A request of zeros changes nothing."""
    if sys.platform != "linux":
        return False
    return bool(ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(512)) == _TIME_ERROR)
