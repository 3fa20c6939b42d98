"""Opens image files, and refuses the broken and the enormous with a plain reason."""

import os
import re
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np

from croupier_core.fault import Fault
from croupier_core.phrases import phrase
from croupier_vision.crops import Pixels

MEGAPIXELS_MAX = 100
BYTES_MAX = 1 << 30  # more than any image within the limit needs
JPEG_MARKER = re.compile(rb"\xff([^\x00\x01\xd0-\xd8\xff])")
JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


class BadImage(Fault):
    pass


class _Flaw(Exception):
    """The makings of a `BadImage`, from code that does not know the path."""

    def __init__(self, code: str, **details: str | int) -> None:
        self.code, self.details = code, details


def load_image(path: str | os.PathLike[str]) -> Pixels:
    """The image as 8-bit BGR, turned upright as its EXIF data says."""
    try:
        return _decode(_contents(Path(path)))
    except _Flaw as flaw:
        raise BadImage(phrase(flaw.code, path=os.fspath(path), **flaw.details)) from None


def _contents(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise _Flaw("image-folder")
        if path.stat().st_size > BYTES_MAX:
            raise _Flaw("image-file-too-large")
        if not path.is_file():
            raise _Flaw("image-pipe")
        data = path.read_bytes()
    except (FileNotFoundError, ValueError):
        raise _Flaw("image-missing") from None
    except OSError as error:
        raise _Flaw("image-unreadable", cause=str(error.strerror)) from None
    if not data:
        raise _Flaw("image-empty")
    return data


def _decode(data: bytes) -> Pixels:
    damaged = _Flaw("image-damaged")
    try:
        _inspect(data)
    except (struct.error, LookupError):
        raise damaged from None
    image = _imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
    if image is None:
        raise damaged
    if not data.startswith(b"\xff\xd8"):
        image = _on_white(image, _imdecode(data, cv2.IMREAD_UNCHANGED))
    if image.dtype == np.uint8:
        return image
    # Cameras store 10 or 12 bits in 16, so go by the brightest value rather than by the type.
    return cv2.convertScaleAbs(image, alpha=255 / (float(image.max()) or 1))


def _imdecode(data: bytes, flags: int) -> Pixels | None:
    level = cv2.utils.logging.getLogLevel()
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        return cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        return None
    finally:
        cv2.utils.logging.setLogLevel(level)


def _on_white(image: Pixels, stored: Pixels | None) -> Pixels:
    """What is transparent becomes paper, whatever colour is stored beneath."""
    # The stored pixels are not turned upright, so their alpha fits only an image that was not.
    if stored is None or stored.shape[2:] != (4,) or not np.array_equal(stored[..., :3], image):
        return image
    if image.dtype.kind != "u":
        return image
    alpha = cv2.merge([stored[..., 3]] * 3)
    return np.invert(cv2.multiply(np.invert(image), alpha, scale=1 / np.iinfo(image.dtype).max))


def _inspect(data: bytes) -> None:
    """Checks the size before any decoding. Raises LookupError or struct.error for damage."""
    if data.startswith(b"\xff\xd8"):
        _inspect_jpeg(data)
    elif data.startswith(b"\x89PNG"):
        _inspect_png(data)
    elif data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        _check_size(*_webp_size(data))
    elif data.startswith((b"II*\0", b"MM\0*")):
        _check_size(*_tiff_size(data))
    elif data.startswith(b"BM") and data[15:18] == bytes(3):
        _check_size(*struct.unpack_from("<HH" if data[14] == 12 else "<ii", data, 18))
    else:
        raise _Flaw("image-format")


def _check_size(width: int, height: int) -> None:
    if abs(width * height) > MEGAPIXELS_MAX * 1_000_000:
        raise _Flaw(
            "image-too-large", width=abs(width), height=abs(height), megapixels=MEGAPIXELS_MAX
        )


def _inspect_jpeg(data: bytes) -> None:
    """Walks to the end marker, as the decoder would fill a missing half with grey."""
    position = 2
    while marker := JPEG_MARKER.search(data, position):
        kind, position = marker[1][0], marker.end()
        if kind == 0xD9:
            return
        if kind in JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", data, position + 3)
            _check_size(width, height)
        position += struct.unpack_from(">H", data, position)[0]
    raise LookupError("no end marker")


def _inspect_png(data: bytes) -> None:
    """Checks every chunk, as the decoder would print its own complaints."""
    _check_size(*struct.unpack_from(">II", data, 16))
    position, kind = 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, position)
        end = position + 8 + length
        if struct.unpack_from(">I", data, end)[0] != zlib.crc32(data[position + 4 : end]):
            raise LookupError("wrong checksum")
        position = end + 4


def _webp_size(data: bytes) -> tuple[int, int]:
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def _tiff_size(data: bytes) -> tuple[int, int]:
    order = "<" if data.startswith(b"II") else ">"
    (directory,) = struct.unpack_from(order + "I", data, 4)
    (count,) = struct.unpack_from(order + "H", data, directory)
    tags: dict[int, int] = {}
    for entry in range(directory + 2, directory + 2 + 12 * count, 12):
        tag, kind = struct.unpack_from(order + "HH", data, entry)
        (value,) = struct.unpack_from(order + ("H" if kind == 3 else "I"), data, entry + 8)
        tags.setdefault(tag, value)
    return tags[256], tags[257]
