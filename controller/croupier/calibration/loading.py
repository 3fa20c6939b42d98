"""Reads a table file even if its house deck is missing or damaged, as learning is the cure."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from croupier.errors import UserError
from croupier.settings import Settings, load_settings
from croupier.settings.loading import parse_settings, read_text


def load_table(path: Path) -> Settings:
    try:
        return load_settings(path)
    except UserError as error:
        try:
            document: Any = tomlkit.parse(read_text(path))
            del document["camera"]["deck"]
        except (TOMLKitError, KeyError, TypeError, RecursionError):
            raise error from None
        return parse_settings(document.as_string(), path)
