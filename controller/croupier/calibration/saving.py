"""Puts the zones into a table file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from croupier.errors import UserError
from croupier.settings import load_settings
from croupier.settings.editing import change
from croupier_vision.sight import Zone


def save(path: Path, zones: Mapping[str, Zone], index_px: tuple[int, int] | None) -> None:
    """The file is read afresh, as somebody may have edited it meanwhile."""
    if load_settings(path).camera is None:
        raise UserError(f"{path} no longer has a [camera] section. Put it back.")
    values: dict[str, Any] = {"index_px": list(index_px)} if index_px else {}
    values["zones"] = {hand: list(zone) for hand, zone in zones.items()}
    change(path, "camera", values)
