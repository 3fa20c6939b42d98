"""The systemd units of a floor."""

import json
import re
import shutil
import sys
from pathlib import Path

from croupier.floor.register import Table

USER, TABLE_HOME = "croupier", "/var/lib/croupier"

_UNIT = """\
# docs/installation.md says how to install it.

[Unit]
Description=Croupier, {title}
After=network.target
StartLimitIntervalSec=0

[Service]
Type=exec
{service}
Restart=always
RestartSec=2
KillMode=mixed
TimeoutStopSec=20
UMask=0077
# A core dump would hold secrets.
LimitCORE=0

ProtectSystem=strict
ProtectHome=read-only
PrivateTmp=true
NoNewPrivileges=true
CapabilityBoundingSet=
ProtectKernelTunables=true
ProtectKernelModules=true
ProtectControlGroups=true
RestrictNamespaces=true
RestrictSUIDSGID=true

[Install]
WantedBy=multi-user.target
"""


def table_unit(table: Table) -> str:
    """For a computer that is installed as the manual says."""
    folder = f"{TABLE_HOME}/{table.name}"
    return _unit(
        f"table {table.id}",
        f"User={USER}",
        "SupplementaryGroups=dialout video",
        f"EnvironmentFile=-/etc/croupier/{table.name}.env",
        f"ExecStart=/opt/croupier/bin/croupier run {folder}/table.toml",
        f"ReadWritePaths={folder}",
    )


def office_unit(folder: Path, owner: str) -> str:
    return _unit(
        "the floor's office",
        _user(owner),
        "EnvironmentFile=-/etc/croupier/office.env",
        _start(sys.executable, "-P", "-m", "croupier", "office", "run", folder / "floor.toml"),
        f"ReadWritePaths={_quoted(folder)}",
        "# The office signs no certificate.",
        f"InaccessiblePaths={_quoted(folder / 'authority', optional=True)}",
    )


def broker_unit(folder: Path, owner: str) -> str:
    return _unit(
        "the floor's broker",
        _user(owner),
        _start(mosquitto_program(), "-c", folder / "broker/mosquitto.conf"),
        "ExecReload=/bin/kill -HUP $MAINPID",
        "# One for each terminal. The default is 1,024.",
        "LimitNOFILE=65536",
        f"InaccessiblePaths={_quoted(folder / 'authority', optional=True)}",
    )


def mosquitto_program() -> str:
    """Debian's is not on an ordinary user's path."""
    return shutil.which("mosquitto") or "/usr/sbin/mosquitto"


def _user(owner: str) -> str:
    """Nothing that listens runs as root. A floor that root wrote is handed over first."""
    return f"# The floor's folder must be this user's.\nUser={USER if owner == 'root' else owner}"


def _start(*command: str | Path) -> str:
    return f"ExecStart={' '.join(map(_quoted, command))}".replace("$", "$$")


def _quoted(word: str | Path, *, optional: bool = False) -> str:
    text = "-" * optional + str(word).replace("%", "%%")
    return text if re.fullmatch(r"[\w/.-]+", text) else json.dumps(text, ensure_ascii=False)


def _unit(title: str, *service: str) -> str:
    return _UNIT.format(title=title, service="\n".join(service))
