"""Opens image files, and refuses the broken and the enormous with a plain reason."""

import io
import os
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from croupier_core.fault import Fault
from croupier_core.phrases import phrase
from croupier_vision.crops import Pixels

MEGAPIXELS_MAX = 100
BYTES_MAX = 1 << 30  # more than any image within the limit needs
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP")

Image.MAX_IMAGE_PIXELS = None  # Our own limit can name the size.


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
    kind = _inspect(data)
    image = _imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
    if image is None:
        raise _Flaw("image-damaged")
    if kind != "JPEG":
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


def _inspect(data: bytes) -> str | None:
    """Gives the format. The size is checked before any decoding."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=FORMATS) as image,
        ):
            width, height = image.size
            if width * height > MEGAPIXELS_MAX * 1_000_000:
                raise _Flaw(
                    "image-too-large", width=width, height=height, megapixels=MEGAPIXELS_MAX
                )
            # OpenCV would print its own complaints of a PNG, and fill half a JPEG with grey.
            if image.format in ("JPEG", "MPO"):
                image.draft(None, (1, 1))
                image.load()
                return "JPEG"
            image.verify()
            return image.format
    except _Flaw:
        raise
    except Exception:  # Pillow has no one error for a damaged file.
        raise _Flaw("image-damaged" if _starts_like_an_image(data) else "image-format") from None


def _starts_like_an_image(data: bytes) -> bool:
    return any(
        accepts and accepts(data[:16]) for _, accepts in map(Image.OPEN.__getitem__, FORMATS)
    )
