"""Keeps the picture of the bare felt between runs, so that none takes a card on it for print."""

from contextlib import suppress
from pathlib import Path

import cv2

from croupier_vision.images import BadImage, load_image
from croupier_vision.thumbnails import Image, fine_size


class FeltFile:
    """One that is missing, damaged or unwritable only means that the felt is learned again."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.picture: Image | None = None
        if path:
            with suppress(BadImage):
                stored = load_image(path)
                self.picture = cv2.resize(stored, fine_size(stored))

    def keep(self, picture: Image | None) -> None:
        if self._path is None or picture is None or picture is self.picture:
            return
        self.picture, draft = picture, self._path.with_suffix(".new")
        with suppress(OSError):
            draft.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
            draft.replace(self._path)
