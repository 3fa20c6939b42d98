"""What a journal's files hold, and what can befall them. The -wal and -shm layouts are SQLite's."""

import json
import os
import sqlite3
import struct
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import Any

from croupier_sim.common.options import check_choice

WAL_FAULTS = ("delete", "empty", "cut", "damage")
_WAL_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24
# Of the -shm file: the page size, the frames in the log, and how many are in the database too.
_WAL_INDEX = struct.Struct("=14xHI76xI")
_TO_CLIENTS = "FROM messages WHERE topic BETWEEN 'client/' AND 'client0'"


def delete(journal: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        Path(f"{journal}{ending}").unlink(missing_ok=True)


def spoil_wal(journal: Path, fault: str) -> None:
    check_choice("fault", fault, WAL_FAULTS)
    wal = Path(f"{journal}-wal")
    if not wal.exists():
        raise ValueError(
            "There is no -wal file, as after a clean stop. Kill the controller instead."
        )
    if fault == "delete":
        wal.unlink()
    elif fault == "damage":
        with wal.open("r+b") as file:
            file.seek(_halfway(journal))
            file.write(b"\xa5" * _FRAME_HEADER_BYTES)
    else:
        os.truncate(wal, _halfway(journal) if fault == "cut" else 0)


def stop_the_clock(journal: Path) -> None:
    """Makes it seem that the shoe was last heard just now, by both clocks, but in another boot.

    A test can neither set the computer's clocks nor give it another boot id.
    """
    if journal.exists():
        with closing(sqlite3.connect(journal)) as db, db:
            db.execute(
                "UPDATE journal SET heard_wall = ?, heard_mono = ?, heard_boot = ?",
                (time.time(), time.monotonic(), str(uuid.uuid4())),
            )


def journal_id(journal: Path) -> str:
    with _reading(journal) as db:
        return str(db.execute("SELECT id FROM journal").fetchone()[0])


def seat_messages(journal: Path) -> dict[str, list[dict[str, Any]]]:
    """Each seat's numbered messages, in order, without the copies that went to wallets."""
    found: dict[str, list[dict[str, Any]]] = {}
    with _reading(journal) as db:
        for topic, text in db.execute(f"SELECT topic, body {_TO_CLIENTS} ORDER BY topic, seq"):
            message = json.loads(text)
            if topic == f"client/{message['client']}":
                found.setdefault(message["client"], []).append(message)
    return found


def count_client_messages(journal: Path) -> int:
    with _reading(journal) as db:
        return int(db.execute(f"SELECT count(*) {_TO_CLIENTS}").fetchone()[0])


def _reading(journal: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{journal.as_uri()}?mode=ro", uri=True))


def _halfway(journal: Path) -> int:
    """Through the frames that only the log has. The rest of the file is spare room."""
    page, frames, copied = _WAL_INDEX.unpack_from(Path(f"{journal}-shm").read_bytes())
    return int(_WAL_HEADER_BYTES + (copied + frames) // 2 * (_FRAME_HEADER_BYTES + page))
