"""A house's logo: a picture that any browser shows, small enough for one MQTT message."""

import base64
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

# As base64, it is still under the 1 MB to which several brokers limit a message by default.
BYTES_MAX = 500_000
SVG = "image/svg+xml"
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBP",
}


@dataclass(frozen=True)
class Logo:
    media_type: str
    content: bytes = field(repr=False)
    path: Path | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        content = _read(path)
        media_type = _bitmap_type(content) or _drawing_type(content)
        if media_type is None:
            raise ValueError(
                f"names {path}, which is not a PNG, JPEG, WebP or SVG. Save it as one."
            )
        if media_type != SVG:
            _check_bitmap(path)
        return cls(media_type, content, path)

    @classmethod
    def from_data_url(cls, url: str) -> Self:
        media_type, _, encoded = url.removeprefix("data:").partition(";base64,")
        content = base64.b64decode(encoded, validate=True)
        if media_type not in (*_SIGNATURES, SVG) or not 0 < len(content) <= BYTES_MAX:
            raise ValueError("is not a logo.")
        return cls(media_type, content)

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


def _read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():  # opening a pipe would wait for ever
            raise ValueError(f"names {path}, which is not a regular file. Name a picture.")
        with path.open("rb") as file:
            content = file.read(BYTES_MAX + 1)
    except OSError as error:
        raise ValueError(
            f"cannot be read from {path}: {error.strerror}. Correct the path, or remove the line."
        ) from None
    if len(content) > BYTES_MAX:
        raise ValueError(f"names {path}, which is over {BYTES_MAX // 1000} KB. Save it smaller.")
    return content


def _bitmap_type(content: bytes) -> str | None:
    return next((kind for kind, sign in _SIGNATURES.items() if re.match(sign, content, re.S)), None)


def _drawing_type(content: bytes) -> str | None:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError):
        return None
    return SVG if root.tag == "{http://www.w3.org/2000/svg}svg" else None


def _check_bitmap(path: Path) -> None:
    # Imported here to spare a table with no camera and no such logo its weight.
    from croupier_vision.images import BadImage, load_image

    try:
        load_image(path)
    except BadImage as error:
        raise ValueError(f"names {error}") from None
