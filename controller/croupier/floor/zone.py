"""This computer's time zone."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zoneinfo import available_timezones


def local_zone() -> str:
    """UTC, if the system names none."""
    zones = available_timezones()
    names = (name.rpartition("zoneinfo/")[2].removeprefix(":").strip() for name in _settings())
    return next((name for name in names if name in zones), "UTC")


def _settings() -> Iterator[str]:
    yield os.environ.get("TZ", "")
    with suppress(OSError):
        yield str(Path("/etc/localtime").readlink())
    with suppress(OSError):
        yield Path("/etc/timezone").read_text(errors="replace")
