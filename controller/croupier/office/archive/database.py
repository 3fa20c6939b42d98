"""Opens the archive, and gives transactions in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import QueuePool

from croupier.errors import UserError
from croupier.files import open_database
from croupier.troubles import explained, is_damage, trouble

MIGRATIONS = Path(__file__).with_name("migrations")
VERSION_TABLE = "archive_version"
VERSION = "1"
WAIT_SECONDS = 10


class ArchiveFault(UserError):
    pass


class Database:
    def __init__(self, url: URL) -> None:
        self._file = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self._file or url.set(query={}).render_as_string(hide_password=True))
        self._engine = _sqlite(self._file) if self._file else _postgresql(url)

    def close(self) -> None:
        self._engine.dispose()

    def prepare(self) -> None:
        """Makes the archive, or brings it up to date."""
        if self._file and not self._file.exists():
            with explained(self._file):
                self._file.touch(mode=0o600)
        with self.writing() as db:
            version = self._version(db)
            if version is None and self._file and inspect(db).get_table_names():
                raise ArchiveFault(f"{self.name} is not an office's archive. Check archive.url.")
            if version != VERSION:
                _migrate(db)
        if self._file:  # so that a report never waits for the office
            with self._explained(writing=True), self._engine.connect() as db:
                db.connection.cursor().execute("PRAGMA journal_mode = WAL")

    def require_prepared(self) -> None:
        if not self._file or self._file.exists():
            with self.reading() as db:
                if self._version(db) == VERSION:
                    return
        raise ArchiveFault(
            f"There is no archive of this version at {self.name}. "
            "`croupier office run` makes it, and reads the tables into it."
        )

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._explained(writing=True), self._engine.begin() as db:
            if self._file:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Every query sees the archive as the first one did."""
        with self._explained(writing=False), self._engine.connect() as db:
            if self._file:
                db.exec_driver_sql("BEGIN")
            else:
                db.execution_options(isolation_level="REPEATABLE READ")
            yield db

    def _version(self, db: Connection) -> str | None:
        if not inspect(db).has_table(VERSION_TABLE):
            return None
        version: str = db.scalar(text(f"SELECT max(version_num) FROM {VERSION_TABLE}")) or "0"
        if int(version) > int(VERSION):
            raise ArchiveFault(f"{self.name} is from a later Croupier. Upgrade to open it.")
        return version

    @contextmanager
    def _explained(self, *, writing: bool) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            said = " ".join(str(cause).split()).rstrip(".")
            if self._file is None:
                advice = "Check the server, and archive.url."
            elif is_damage(cause):
                advice = "Check archive.url. If it is right, move the file away: the office "
                advice += "then reads every table again."
            else:
                fault = trouble(cause, self._file, writing=writing)
                raise ArchiveFault(fault.english("fault")) from None
            raise ArchiveFault(f"Cannot use the archive at {self.name}: {said}. {advice}") from None


def _sqlite(file: Path) -> Engine:
    def connect() -> sqlite3.Connection:
        # We begin each transaction: Python's driver would leave queries and migrations outside.
        return open_database(
            file, isolation_level=None, check_same_thread=False, timeout=WAIT_SECONDS
        )

    return create_engine("sqlite://", creator=connect, poolclass=QueuePool)


def _postgresql(url: URL) -> Engine:
    engine = create_engine(url, pool_pre_ping=True)

    @event.listens_for(engine, "do_connect")
    def bound_the_waits(_dialect: Any, _record: Any, _args: Any, options: dict[str, Any]) -> None:
        options.setdefault("connect_timeout", WAIT_SECONDS)
        options.setdefault("tcp_user_timeout", 3 * WAIT_SECONDS * 1000)

    return engine


def _migrate(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, VERSION)
