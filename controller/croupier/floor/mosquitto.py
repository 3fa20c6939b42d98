"""Mosquitto's configuration, password file and access rules."""

import base64
import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from croupier.floor.hosts import interface_for
from croupier.floor.register import Register, Table
from croupier.messages import PUBLIC, ROOT
from croupier.settings.values import is_loopback

# As mosquitto_passwd. The passwords are long and random, so a fast hash guards them.
_ROUNDS, _SALT_BYTES = 101, 12

_CONFIGURATION = """\
# The floor's broker: TLS, passwords and access rules.

listener {listener}
certfile {folder}/broker.crt
keyfile {folder}/broker.key
tls_version tlsv1.2

allow_anonymous false
password_file {folder}/passwords
acl_file {folder}/floor.acl

# Started as root, Mosquitto becomes this user before it reads those files, which are private.
user {owner}

# Without it, each reply waits about 40 ms.
set_tcp_nodelay true

# A wallet gets the settlements of every terminal at once. The default drops all but 1,000.
max_queued_messages 20000

# Far above any command, but a reply to catch_up is large.
max_packet_size 16777216
"""
_RULES = """\
# Whatever is not granted here is denied. %u is the user's name.

# Everybody who has a password may watch every table.
{public}

# Each speaks under its own name alone, and hears only its own replies. What a table lets that
# name do is under [clients] in the table's file. The office needs no more than this.
pattern write {root}/+/command/%u
pattern read {root}/+/client/%u

# One entry for each table's controller. A pattern would let any user pose as a new table.
"""


def configuration(floor: Register, folder: Path, owner: str) -> str:
    """Its paths are in full, as Mosquitto takes others from wherever it was started."""
    only = f" {interface_for(floor.host)}" if is_loopback(floor.host) else ""
    listener = f"{floor.broker_port}{only}"
    return _CONFIGURATION.format(listener=listener, folder=folder / "broker", owner=owner)


def with_rules(rules: str, tables: Sequence[Table]) -> str:
    """Adds each controller that the rules lack."""
    public = "\n".join(f"pattern read {ROOT}/+/{topic}" for topic in PUBLIC)
    known = set(re.findall(r"(?m)^\s*user\s+(\S+)", rules))
    entries = (
        f"\nuser {table.controller}\ntopic readwrite {ROOT}/{table.id}/#\n"
        for table in tables
        if table.controller not in known
    )
    return (rules or _RULES.format(public=public, root=ROOT)) + "".join(entries)


def users_in(hashes: str) -> set[str]:
    return {_user_of(line) for line in hashes.splitlines()}


def with_passwords(hashes: str, passwords: Mapping[str, str]) -> str:
    """Sets these users' lines of a password file, and keeps the others."""
    if not passwords:
        return hashes
    kept = (line for line in hashes.splitlines() if _user_of(line) not in passwords)
    new = (f"{user}:{_hashed(password)}" for user, password in passwords.items())
    return "".join(f"{line}\n" for line in (*kept, *new))


def _user_of(line: str) -> str:
    return line.partition(":")[0].strip()


def _hashed(password: str) -> str:
    salt = os.urandom(_SALT_BYTES)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _ROUNDS)
    return f"$7${_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"
