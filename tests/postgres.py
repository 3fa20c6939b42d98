"""A real PostgreSQL on loopback, in a folder of its own."""

import itertools
import os
import pwd
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import pytest

from croupier_sim.network.ports import free_port
from croupier_sim.processes.children import Child, Reaper
from tests.end_to_end.floor import until
from tests.programs import program


class Postgres:
    """A context manager. Unless it is `durable`, it does not sync."""

    def __init__(self, *, durable=False):
        self._durable = durable
        self._numbers = itertools.count(1)
        self.server = None

    def __enter__(self):
        found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self._programs = Path(found[-1] if found else program("initdb")).resolve().parent
        self.folder = Path(tempfile.mkdtemp(prefix="croupier-postgres-"))
        self._reaper, self.port, self._as_user = Reaper(scratch=self.folder), free_port(), []
        with ExitStack() as failing:
            failing.push(self)
            if os.geteuid() == 0:  # which PostgreSQL refuses to be
                user = pwd.getpwnam("nobody")
                os.chown(self.folder, user.pw_uid, user.pw_gid)
                ids = (f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups")
                self._as_user = [program("setpriv"), *ids]
            options = ("-D", self.folder / "data", "-U", "office", "-E", "UTF8", "--no-sync")
            command = [*self._as_user, self._programs / "initdb", *options, "--locale=C"]
            made = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
            if made.returncode:
                pytest.fail(made.stderr)
            self.start()
            failing.pop_all()
        return self

    def __exit__(self, *_):
        if self.server:
            self.stop()
        self._reaper.close()

    def start(self):
        settings = [f"--port={self.port}", "--listen_addresses=127.0.0.1"]
        settings += ["--unix_socket_directories=", f"--fsync={'on' if self._durable else 'off'}"]
        command = [*self._as_user, self._programs / "postgres", "-D", self.folder / "data"]
        self.server = Child([*command, *settings], self.folder / "log", self._reaper)
        until(self._answers, "PostgreSQL")

    def stop(self):
        """At once, dropping every connection."""
        command = [self._programs / "pg_ctl", "stop", "-D", self.folder / "data", "-m", "immediate"]
        subprocess.run([*self._as_user, *command], cwd=self.folder, capture_output=True)
        self.server.kill()
        self.server = None

    def new_database(self):
        """Gives its URL."""
        name = f"floor{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://office@127.0.0.1:{self.port}/{database}"

    def _answers(self):
        assert self.server.running, (self.folder / "log").read_text()
        with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
            return True
        return False
