import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from croupier_vision.images import BadImage, load_image

FORMATS = [".jpg", ".png", ".webp", ".tiff", ".bmp"]
PICTURE = cv2.resize(np.array([[[0, 90, 255], [255, 30, 0]]], np.uint8), (48, 32))


def encoded(suffix, image=PICTURE, *options):
    return cv2.imencode(suffix, image, options)[1].tobytes()


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("images") / "stół 百家樂.img"

    def load(data):
        path.write_bytes(data)
        return load_image(path)

    return load


def close(image, expected):
    same_kind = (image.dtype, image.shape) == (np.uint8, expected.shape)
    return same_kind and cv2.absdiff(image, expected).mean() < 4


@pytest.mark.parametrize("suffix", FORMATS)
def test_opens_each_format_by_its_contents(load, suffix):
    assert close(load(encoded(suffix)), PICTURE)


def test_opens_progressive_jpeg_with_data_after_its_end(load):
    assert close(load(encoded(".jpg", PICTURE, cv2.IMWRITE_JPEG_PROGRESSIVE, 1) + b"film"), PICTURE)


def test_grey_becomes_three_channels(load):
    assert close(load(encoded(".png", PICTURE[..., 0])), PICTURE[..., [0, 0, 0]])


@pytest.mark.parametrize("factor", [257, 16])
def test_sixteen_bits_become_eight_however_many_are_used(load, factor):
    assert close(load(encoded(".png", PICTURE.astype(np.uint16) * factor)), PICTURE)


def test_transparency_becomes_white(load):
    image = np.array([[[0, 0, 0, 0], [10, 20, 30, 255]]], np.uint8)
    assert load(encoded(".png", image)).tolist() == [[[255, 255, 255], [10, 20, 30]]]


def test_one_pixel_is_an_image(load):
    assert load(encoded(".png", PICTURE[:1, :1])).shape == (1, 1, 3)


def test_exif_rotation_is_honoured(load):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    data = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + encoded(".jpg")[2:]
    assert close(load(data), cv2.rotate(PICTURE, cv2.ROTATE_90_CLOCKWISE))


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_truncated_image_is_refused_quietly(load, suffix, share, capfd):
    data = encoded(suffix)
    with pytest.raises(BadImage, match="truncated"):
        load(data[: int(len(data) * share)])
    assert capfd.readouterr().err == ""


def test_a_thumbnail_does_not_hide_truncation(load):
    thumbnail = encoded(".jpg", PICTURE[:8, :8])
    segment = b"\xff\xe2" + struct.pack(">H", len(thumbnail) + 2) + thumbnail
    with pytest.raises(BadImage, match="truncated"):
        load(b"\xff\xd8" + segment + encoded(".jpg")[2:-40])


def enormous(suffix):
    """A small image whose header claims 12000 by 9000."""
    data = encoded(suffix)
    if suffix == ".png":
        header = b"IHDR" + struct.pack(">II", 12000, 9000) + data[24:29]
        return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    for true, claimed in {
        ".jpg": [(struct.pack(">HH", 32, 48), struct.pack(">HH", 9000, 12000))],
        ".bmp": [(struct.pack("<ii", 48, 32), struct.pack("<ii", 12000, -9000))],
        ".webp": [(struct.pack("<I", 47 | 31 << 14), struct.pack("<I", 11999 | 8999 << 14))],
        ".tiff": [
            (struct.pack("<HHIH", tag, 3, 1, side), struct.pack("<HHIH", tag, 3, 1, more))
            for tag, side, more in [(256, 48, 12000), (257, 32, 9000)]
        ],
    }[suffix]:
        data = data.replace(true, claimed, 1)
    return data


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_enormous_image_is_refused_from_its_header_alone(load, suffix):
    with pytest.raises(BadImage, match="12000 by 9000 is over the limit of 100 megapixels"):
        load(enormous(suffix))


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"A price list, 2 pages", "not a")])
def test_what_is_no_image_is_refused(load, data, cause):
    with pytest.raises(BadImage, match=cause):
        load(data)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(BadImage, match=r"gone\.jpg: no such file"):
        load_image(tmp_path / "gone.jpg")
    with pytest.raises(BadImage, match="folder"):
        load_image(tmp_path)


@given(suffix=st.sampled_from(FORMATS), place=st.integers(0, 60), byte=st.integers(0, 255))
def test_a_damaged_header_gives_an_image_or_a_refusal(load, suffix, place, byte):
    data = bytearray(encoded(suffix))
    data[place] = byte
    try:
        image = load(data)
    except BadImage:
        return
    assert (image.dtype, image.shape[2]) == (np.uint8, 3)
