"""Puts what a calibration found into a table file, and beside it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from croupier.errors import UserError
from croupier.files import replace_file
from croupier.settings import load_settings
from croupier.settings.editing import change
from croupier_vision.house import SUFFIX
from croupier_vision.index_gauge import range_around
from croupier_vision.messages import Zone


@dataclass(frozen=True)
class Measure:
    """The index lengths to search for, in frames of one size."""

    index_px: tuple[int, int]
    frame_px: tuple[int, int]

    @classmethod
    def of(cls, lengths: Sequence[float], frame_px: tuple[int, int]) -> Self:
        shortest, longest = range_around(lengths)
        return cls((math.floor(shortest), math.ceil(longest)), frame_px)


def save_zones(path: Path, zones: Mapping[str, Zone], measure: Measure | None) -> None:
    _check(path)
    values: dict[str, Any] = {}
    if measure:
        values = {name: list(pair) for name, pair in asdict(measure).items()}
    values["zones"] = {hand: list(zone) for hand, zone in zones.items()}
    change(path, "camera", values)


def save_deck(path: Path, deck: bytes) -> Path:
    """Gives the deck's file. A failure leaves both it and the table file as they were."""
    _check(path)
    file = path.with_suffix(SUFFIX)
    try:
        old = file.read_bytes() if file.exists() else None
        # The file comes first, so that a power cut cannot leave a setting that names nothing.
        replace_file(file, deck, like=path)
        try:
            change(path, "camera", {"deck": file.name})
        except UserError:
            if old is None:
                file.unlink()
            else:
                replace_file(file, old, like=path)
            raise
    except OSError as error:
        raise UserError(
            f"Cannot write {file}: {error.strerror}. Check the folder and its free space."
        ) from None
    return file


def _check(path: Path) -> None:
    """The file is read afresh, as somebody may have edited it meanwhile."""
    if load_settings(path).camera is None:
        raise UserError(f"{path} no longer has a [camera] section. Put it back.")
