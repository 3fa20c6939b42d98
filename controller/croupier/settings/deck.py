"""Checks a house deck's file by its checksums, as decoding it would load OpenCV."""

import zipfile
import zlib
from pathlib import Path

_LEARN_AGAIN = "Put it back, or remove the line and learn the deck again with `croupier calibrate`."


def check_deck(path: Path) -> Path:
    if not path.is_file():
        raise ValueError(f"names {path}, which is not a file. {_LEARN_AGAIN}")
    try:
        with zipfile.ZipFile(path) as archive:
            whole = "deck.json" in archive.namelist() and archive.testzip() is None
    except PermissionError as error:
        raise ValueError(f"cannot be read from {path}: {error.strerror}. Allow it.") from None
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        whole = False
    if not whole:
        raise ValueError(f"names {path}, which is damaged or is no house deck. {_LEARN_AGAIN}")
    return path
