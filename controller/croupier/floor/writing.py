"""Writes whatever a floor's folder lacks, and changes nothing that is there."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from pydantic import ValidationError

from croupier.errors import UserError
from croupier.floor import mosquitto, people, units
from croupier.floor.authority import Authority, key_as_pem, key_from_pem, new_key
from croupier.floor.disk import Folder
from croupier.floor.hosts import LOOPBACK
from croupier.floor.register import Register, Table
from croupier.floor.settings_files import floor_file, table_file
from croupier.passwords import new_password
from croupier.settings.values import read_secret
from croupier.tls import hosts_of
from croupier.troubles import explained

REGISTER, AUTHORITY_KEY = "authority/register.json", "authority/ca.key"
HASHES, RULES = "broker/passwords", "broker/floor.acl"


class Server(NamedTuple):
    """Whatever has a certificate. `stem` names it and its key."""

    title: str
    stem: str
    host: str


def read_register(folder: Path) -> Register | None:
    """None if a floor can be started there."""
    if saved := Folder(folder).read(REGISTER):
        try:
            return Register.model_validate_json(saved)
        except ValidationError:
            raise UserError(f"{folder / REGISTER} is damaged. Put a backup of it back.") from None
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Give a new folder, or an empty one.")
    with explained(folder, writing=False):
        found = {each.name for each in folder.iterdir()} if folder.exists() else set()
    others = sorted(name for name in found - {"authority", "lost+found"} if name[0] != ".")
    if {"broker", "tables"} <= found:
        raise UserError(f"This floor has lost {folder / REGISTER}. Put a backup of it back.")
    if others:
        raise UserError(
            f"{folder} holds {others[0]}, and no floor that `croupier floor init` wrote. "
            "Give a new folder, or an empty one."
        )
    return None


class Floor:
    """Change its `register`, and then `write` it."""

    def __init__(self, path: Path, register: Register) -> None:
        self.folder = Folder(path.resolve())
        self.register = register
        self.misplaced: list[str] = []  # edited files that name the folder where it once was
        self._saved = register.model_copy(deep=True) if register.authority else None
        if not str(self.folder.path).isprintable():
            raise UserError("The broker cannot use a folder of that name. Give a plainer one.")

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.folder.locking(REGISTER):
            if read_register(self.folder.path) != self._saved:
                raise self.folder.busy()
            yield

    def write(self) -> None:
        floor, folder = self.register, self.folder
        if self._saved is None:
            authority = Authority.new()
            folder.write(AUTHORITY_KEY, key_as_pem(authority.key), lasting=True)
            floor.authority = authority.certificate.decode()
            floor.unshown_pins = {name: people.new_pin() for name in people.ROLES}
        elif len(floor.tables) > len(self._saved.tables):
            _ = self._authority  # a table is not entered unless it can be given its certificate
        self._save()
        folder.provide("floor.toml", partial(floor_file, floor))
        folder.provide("ca.crt", lambda: floor.authority)
        folder.provide("alarms-secret", lambda: f"{floor.alarms_secret}\n")
        for table in floor.tables:
            home = table.folder
            folder.provide(f"{home}/table.toml", partial(table_file, floor, table))
            folder.provide(f"{home}/ca.crt", lambda: floor.authority)
            folder.provide(
                f"{home}/croupier-{table.name}.service", partial(units.table_unit, table)
            )
        for server in self._servers():
            self._certify(server)
        self._write_passwords()
        folder.write(RULES, mosquitto.with_rules(folder.text(RULES), floor.tables))
        self._write_local_files()
        people.provide_staff(folder, floor, self._save)

    def finish(self) -> None:
        """Once the new tables and PINs have been shown."""
        self.register.unshown_pins, self.register.finished = {}, len(self.register.tables)
        self._save()

    def renew(self, table: Table | None, host: str | None) -> list[str]:
        """One table's certificate, or else all. Gives the files. Each keeps its key and its hosts.

        A `host` is added to that table's, or else to the broker's and the office's.
        """
        every = list(self._servers())
        named = [self._server_of(table)] if table else every[:2]
        renewed = []
        for server in named if table or host else every:
            name = f"{server.stem}.crt"
            self._certify(server)
            try:
                old = x509.load_pem_x509_certificate(self.folder.read(name))
            except ValueError:
                old = None
            if old is None or self._authority.has_issued(old):  # not one of the house's own
                hosts = [host or server.host, *(hosts_of(old) if old else ())]
                self.folder.write(name, self._issue(server, hosts))
                renewed.append(name)
        if host:
            (table or self.register).host = host
            self._save()
        return renewed

    def set_password(self, user: str) -> str:
        """Gives the file that holds the new one."""
        floor, table = self.register, self.register.table_of(user)
        password = (table or floor).passwords[user] = new_password()
        name = f"{table.folder}/passwords/{user}" if table else f"passwords/{user}"
        self._save()
        self.folder.write(name, f"{password}\n", lasting=True)
        hashes = mosquitto.with_passwords(self.folder.text(HASHES), {user: password})
        self.folder.write(HASHES, hashes)
        return name

    def _save(self) -> None:
        self.folder.write(REGISTER, self.register.model_dump_json(indent=1), lasting=True)

    def _write_passwords(self) -> None:
        floor, hashes = self.register, self.folder.text(HASHES)
        homes = {"": floor.passwords} | {f"{t.folder}/": t.passwords for t in floor.tables}
        known, unknown = mosquitto.users_in(hashes), {}
        for home, passwords in homes.items():
            for user, password in passwords.items():
                self.folder.provide(
                    name := f"{home}passwords/{user}", partial("{}\n".format, password)
                )
                if user not in known:
                    unknown[user] = self._password_in(name, password)
        self.folder.write(HASHES, mosquitto.with_passwords(hashes, unknown))

    def _password_in(self, name: str, given: str) -> str:
        """Somebody may have changed it."""
        if self.folder.text(name).strip() == given:
            return given
        try:
            return read_secret(self.folder.path / name)
        except ValueError as error:
            raise UserError(f"Cannot read {error}") from None

    def _write_local_files(self) -> None:
        """They name the folder and its owner, so unedited ones follow it when it is moved."""
        floor, folder = self.register, self.folder
        here, before = (folder.path, folder.owner), (Path(floor.folder), floor.owner)
        files: dict[str, Callable[[Path, str], str]] = {
            "broker/mosquitto.conf": partial(mosquitto.configuration, floor),
            "croupier-broker.service": units.broker_unit,
            "croupier-office.service": units.office_unit,
        }
        for name, content in files.items():
            if folder.text(name) in ("", content(*before), content(*here)):
                folder.write(name, content(*here))
            elif here != before and floor.folder:
                self.misplaced.append(name)
        if here != before:
            floor.folder, floor.owner = str(folder.path), folder.owner
            self._save()

    def _servers(self) -> Iterator[Server]:
        yield Server("broker", "broker/broker", self.register.host)
        yield Server("office", "pages", self.register.host)
        yield from map(self._server_of, self.register.tables)

    def _server_of(self, table: Table) -> Server:
        return Server(f"table {table.id}", f"{table.folder}/pages", table.host)

    def _certify(self, server: Server) -> None:
        certificate, key_file = f"{server.stem}.crt", f"{server.stem}.key"
        if self.folder.read(key_file):
            self.folder.provide(certificate, partial(self._issue, server, [server.host]))
            return
        # The key comes last, so that no run leaves it beside another key's certificate.
        key, hosts = new_key(), [server.host, LOOPBACK, "localhost"]
        self.folder.write(certificate, self._authority.issue(server.title, key, hosts))
        self.folder.write(key_file, key_as_pem(key))

    def _issue(self, server: Server, hosts: list[str]) -> bytes:
        name = f"{server.stem}.key"
        try:
            key = key_from_pem(self.folder.read(name))
        except ValueError as error:
            raise UserError(
                f"Cannot use {self.folder.path / name}: {error}. Delete it, and run this again."
            ) from None
        return self._authority.issue(server.title, key, [*hosts, LOOPBACK, "localhost"])

    @cached_property
    def _authority(self) -> Authority:
        pem = self.folder.read(AUTHORITY_KEY)
        try:
            return Authority(key_from_pem(pem), self.register.authority.encode())
        except ValueError as error:
            cause = error if pem else "it is missing"
            raise UserError(
                f"A certificate needs {self.folder.path / AUTHORITY_KEY}, but {cause}. Put it back."
            ) from None
