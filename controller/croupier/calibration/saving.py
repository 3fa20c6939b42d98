"""Puts the zones into a table file, and leaves the rest of it as its author wrote it."""

import codecs
import os
import shutil
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Table

from croupier.errors import UserError
from croupier.settings.loading import parse_settings, read_text
from croupier_vision.sight import Zone

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


def save(path: Path, zones: Mapping[str, Zone], index_px: tuple[int, int] | None) -> None:
    """The file is read afresh, as somebody may have edited it meanwhile."""
    text = read_text(path)
    if parse_settings(text, path).camera is None:
        raise UserError(f"{path} no longer has a [camera] section. Put it back.")
    changes: dict[str, Any] = {"zones": {hand: list(zone) for hand, zone in zones.items()}}
    if index_px:
        changes["index_px"] = list(index_px)
    wanted = tomllib.loads(text)
    wanted["camera"] |= changes
    try:
        edited = _edit(text, changes)
        faithful = tomllib.loads(edited) == wanted
    except (TOMLKitError, ValueError):
        faithful = False
    if not faithful:
        raise UserError(f"Cannot edit {path}. Put its camera settings under a [camera] heading.")
    parse_settings(edited, path)
    try:
        _replace(path.resolve(), _spelled_like(path.read_bytes(), edited))
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Check its permissions.") from None


def _edit(text: str, changes: Mapping[str, Any]) -> str:
    document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
    camera: Any = document["camera"]
    # New keys go before the comments at its end, which are about the next section.
    body = camera.value.body if isinstance(camera, Table) else []
    tail = []
    while body and body[-1][0] is None:
        tail.append(body.pop())
    if "index_px" in changes:
        camera["index_px"] = changes["index_px"]
    if "zones" in camera:
        camera["zones"].update(changes["zones"])
    elif isinstance(camera, Table):
        for hand, zone in changes["zones"].items():
            camera.append(tomlkit.key(["zones", hand]), zone)
    else:
        camera["zones"] = tomlkit.inline_table()
        camera["zones"].update(changes["zones"])
    body.extend(reversed(tail))
    return document.as_string()


def _spelled_like(original: bytes, text: str) -> bytes:
    mark = next(mark for mark in _MARKS if original.startswith(mark))
    old = original[len(mark) :].decode(_MARKS[mark], errors="replace")
    ending = next((ending for ending in ("\r\n", "\r") if ending in old), "\n")
    return mark + text.replace("\n", ending).encode(_MARKS[mark])


def _replace(path: Path, data: bytes) -> None:
    """A power cut leaves the old file or the new one, with the same owner and permissions."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        shutil.copymode(path, draft)
        if os.name == "posix" and os.geteuid() == 0:
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
