"""Frames from a device, a network stream, a video file or a still picture.

No message here repeats a URL, since a password can sit in any part of one.
"""

import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Generator
from contextlib import suppress
from functools import cached_property
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from croupier_core.fault import Fault
from croupier_core.phrases import Phrase, phrase
from croupier_vision.images import BadImage, load_image
from croupier_vision.mjpeg import JpegSplitter

READ_TIMEOUT_SECONDS = 2
OPEN_TIMEOUT_SECONDS = 8  # An RTSP stream opens only once a key frame has come.
STILL_FPS = 15
JPEG_QUALITY = 85
MATRICES = (0, 1, 2, 4, 5, 6, 7, 9)  # the colour spaces that FFmpeg converts, as H.273 numbers them

UNREACHABLE = phrase("camera-unreachable")
ENDED = phrase("camera-ended")


class SourceError(Fault):
    pass


class Frame:
    """Pixels or a JPEG. The other is made only if asked for, as most frames are never looked at."""

    def __init__(self, content: NDArray[Any] | bytes) -> None:
        self._content = content

    @cached_property
    def pixels(self) -> NDArray[Any] | None:
        """BGR, or None if the JPEG is damaged."""
        if not isinstance(self._content, bytes):
            return self._content
        try:
            return cv2.imdecode(np.frombuffer(self._content, np.uint8), cv2.IMREAD_COLOR)
        except cv2.error:
            return None

    @cached_property
    def jpeg(self) -> bytes:
        if isinstance(self._content, bytes):
            return self._content
        _, encoded = cv2.imencode(".jpg", self._content, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        return encoded.tobytes()


Frames = Generator[Frame, None, None]


def frames(source: int | str) -> Frames:
    """Yields frames as they come, until the source fails with a `SourceError`."""
    try:
        if isinstance(source, int) or source.isdecimal():
            yield from _device(int(source))
        elif source.lower().startswith(("http://", "https://")):
            yield from _http(source)
        elif "://" in source:
            yield from _stream(source)
        elif is_recording(source):
            yield from _recording(source)
        elif "@" in source or "?" in source:
            raise SourceError(phrase("camera-misnamed"))
        else:
            yield from _device(source)
    except cv2.error:
        raise SourceError(phrase("camera-undecodable")) from None


def is_recording(source: int | str) -> bool:
    try:
        return isinstance(source, str) and Path(source).is_file()
    except OSError:
        return False


def is_still(source: int | str) -> bool:
    motion_jpeg = str(source).lower().endswith((".mjpg", ".mjpeg"))
    return is_recording(source) and not motion_jpeg and cv2.haveImageReader(str(source))


def _device(device: int | str) -> Frames:
    if isinstance(device, str):
        try:
            Path(device).stat()
        except (OSError, ValueError):
            raise SourceError(phrase("camera-missing", device=device)) from None
    capture = cv2.VideoCapture(device, cv2.CAP_V4L2 if isinstance(device, str) else cv2.CAP_ANY)
    # Webcams start at 640x480, where indices are too small, and reach 720p only compressed.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    try:
        if not capture.isOpened():
            raise SourceError(phrase("camera-closed", device=str(device)))
        while (result := capture.read())[0]:
            yield Frame(result[1])
    finally:
        capture.release()
    raise SourceError(ENDED)


def _stream(url: str) -> Frames:
    for pixels, _ in _decoded(url, UNREACHABLE, (OPEN_TIMEOUT_SECONDS, READ_TIMEOUT_SECONDS)):
        yield Frame(pixels)
    raise SourceError(ENDED)


def _decoded(
    source: str, if_closed: Phrase, timeout: tuple[float, float] | None = None
) -> Generator[tuple[NDArray[Any], float], None, None]:
    """Each picture and the video's rate. OpenCV's own FFmpeg refuses some colour tags."""
    try:
        container = av.open(
            source, options={"rtsp_flags": "prefer_tcp"}, timeout=timeout, metadata_errors="replace"
        )
    except (av.FFmpegError, OSError):
        raise SourceError(if_closed) from None
    with container, suppress(av.FFmpegError, OSError):
        if not container.streams.video:
            raise SourceError(if_closed)
        stream = container.streams.video[0]
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):  # The next key frame mends a damaged packet.
                for picture in packet.decode():
                    yield _bgr(picture), float(stream.guessed_rate or 0)


def _bgr(picture: av.VideoFrame) -> NDArray[Any]:
    # Any matrix tells red ink from black, so one that FFmpeg lacks is taken for BT.709.
    matrix = None if picture.colorspace in MATRICES else "itu709"
    converted = picture.reformat(format="bgr24", src_colorspace=matrix, dst_colorspace=matrix)
    return np.ascontiguousarray(np.rot90(converted.to_ndarray(), round(picture.rotation / 90)))


def _recording(path: str) -> Frames:
    """Plays at the file's own rate, then holds the last frame."""
    unreadable = phrase("recording-unreadable", path=path)
    frame = None
    if is_still(path):
        try:
            frame = Frame(load_image(path))
        except BadImage as error:
            raise SourceError(error.phrase) from None
    else:
        due = time.monotonic()
        for pixels, fps in _decoded(str(Path(path).resolve()), unreadable):
            due += 1 / (fps if 0 < fps <= 240 else STILL_FPS)
            frame = Frame(pixels)
            yield frame
            # A slow recording is not a stalled camera.
            while (wait := due - time.monotonic()) > 2 / STILL_FPS:
                time.sleep(1 / STILL_FPS)
                yield frame
            time.sleep(max(wait, 0))
    if frame is None:
        raise SourceError(unreadable)
    while True:
        yield frame
        time.sleep(1 / STILL_FPS)


def _http(url: str) -> Frames:
    """MJPEG is read here: FFmpeg would decode every frame, wanted or not."""
    try:
        response = _get(url)
    except urllib.error.HTTPError as error:
        refused = error.code in (401, 403)
        fault = phrase("camera-refused" if refused else "camera-http-error", status=error.code)
        raise SourceError(fault) from None
    except (OSError, ValueError, HTTPException):
        raise SourceError(UNREACHABLE) from None
    with response:
        kind = response.headers.get_content_type()
        if kind.startswith("multipart/"):
            yield from _mjpeg(response)
    if kind in ("text/html", "image/jpeg"):
        raise SourceError(phrase("camera-no-stream"))
    yield from _stream(url)


def _get(url: str) -> HTTPResponse:
    parts = urllib.parse.urlsplit(url)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2])
    passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    if parts.username is not None:
        user, password = map(urllib.parse.unquote, (parts.username, parts.password or ""))
        passwords.add_password(None, f"{bare.scheme}://{bare.netloc}/", user, password)
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),  # The camera is on the table's own network.
        urllib.request.HTTPBasicAuthHandler(passwords),
        urllib.request.HTTPDigestAuthHandler(passwords),
    )
    response: HTTPResponse = opener.open(bare.geturl(), timeout=READ_TIMEOUT_SECONDS)
    return response


def _mjpeg(response: HTTPResponse) -> Frames:
    splitter = JpegSplitter()
    frame = None
    deadline = time.monotonic() + READ_TIMEOUT_SECONDS
    try:
        while time.monotonic() < deadline and (data := response.read1(1 << 18)):
            for jpeg in splitter.feed(data):
                if frame is None or jpeg != frame.jpeg:  # A repeat need not be decoded again.
                    frame = Frame(jpeg)
                yield frame
                deadline = time.monotonic() + READ_TIMEOUT_SECONDS
    except (OSError, ValueError, HTTPException):
        pass
    raise SourceError(ENDED)
