import base64
import json
import os
import struct
import zlib

import cv2
import numpy as np
import pytest

from croupier.errors import UserError
from croupier.settings import load_settings
from croupier.web.look import Look
from tests.audit.helpers import croupier

TABLE = '[table]\nid = "t1"\n[shoe]\nprotocol = "manual"\n[house]\n'  # five lines
SVG = b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'


def picture(kind):
    return cv2.imencode(kind, np.full((4, 6, 3), 200, np.uint8))[1].tobytes()


def enormous_png():
    header = b"IHDR" + struct.pack(">II5B", 60_000, 60_000, 1, 0, 0, 0, 0)
    small = picture(".png")
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


@pytest.fixture
def load(tmp_path):
    def load(house):
        (tmp_path / "table.toml").write_text(TABLE + house, encoding="utf-8")
        return load_settings(tmp_path / "table.toml")

    return load


def complaint(load, house):
    with pytest.raises(UserError) as refused:
        load(house)
    assert "\n" not in str(refused.value)
    return str(refused.value)


@pytest.mark.parametrize("spelling", ["colours", "colors"])
def test_colours_are_taken_as_people_write_them(load, spelling):
    house = f'[house.{spelling}]\nbackground = "#AbC"\nfelt = " 1A2B5C "\naccent = "#FFCC00"'
    expected = {"background": "#aabbcc", "felt": "#1a2b5c", "accent": "#ffcc00"}
    assert load(house).house.colours.chosen == expected


@pytest.mark.parametrize(
    ("house", "cause", "line"),
    [
        ('colours.felt = "#123; background: url(//x)"', "felt cannot be '#123; b", 6),
        ('[house.colors]\nfelt = "#fff"\naccent = "navy"', "accent cannot be 'navy'. Write", 8),
        ('colours = { felt = "#12345" }', "in hexadecimal", 6),
        ("colours.felt = 123456", "in hexadecimal", 6),
        ('colours = "#123"', "must be a section", 6),
        ('accent = "#123"', "Did you mean house.colours.accent?", 6),
        ('[house.colors]\nacent = "#123"', "Did you mean house.colors.accent?", 7),
        ('colour.felt = "#123"', "Did you mean house.colours?", 6),
        ('colours.felt = "#123"\ncolors.accent = "#123"', "two spellings", 7),
        ('name = " "', "house.name must have 1 to 80", 6),
        (f'name = "{"W" * 81}"', "house.name must have 1 to 80", 6),
        ('name = "Two\\nlines"', "one line of text", 6),
        ("name = 7", "text in quotes", 6),
        ('name = "A"\nlogo = "absent.png"', "absent.png: No such file", 7),
        ('logo = "."', "not a regular file", 6),
        ("logo = true", "a path in quotes", 6),
    ],
)
def test_a_bad_look_is_refused_with_its_line(load, house, cause, line):
    said = complaint(load, house)
    assert cause in said
    assert said.endswith(f"(line {line})")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a PNG"),
        (b"<html><script>alert(1)</script></html>", "not a PNG"),
        (SVG[:-2], "not a PNG"),
        (SVG + b" " * 500_000, "over 500 KB"),
        (picture(".png")[:-20], "damaged"),
        (picture(".jpg")[:-20], "damaged"),
        (enormous_png(), "megapixels"),
    ],
    ids=["empty", "page", "half a drawing", "large", "half a PNG", "half a JPEG", "enormous"],
)
def test_a_logo_must_be_a_whole_picture(load, tmp_path, content, cause):
    (tmp_path / "logo.png").write_bytes(content)
    said = complaint(load, 'logo = "logo.png"')
    assert cause in said
    assert said.endswith("(line 6)")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_without_waiting_on_it(load, tmp_path):
    os.mkfifo(tmp_path / "logo.png")
    assert "not a regular file" in complaint(load, 'logo = "logo.png"')


@pytest.mark.parametrize("kind", ["png", "jpeg", "webp", "svg+xml"])
def test_a_logo_is_known_by_its_content(load, tmp_path, kind):
    content = SVG if kind == "svg+xml" else picture(f".{kind}")
    (tmp_path / "logo.gif").write_bytes(content)
    logo = load('logo = "logo.gif"').house.logo
    assert logo.data_url == f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def test_a_look_is_no_rule(load):
    assert load('name = "A"\ncolours.felt = "#123"').rules() == load("").rules()


@pytest.mark.parametrize(
    "forged",
    [
        {"name": ["A"]},
        {"name": "W" * 81},
        {"colours": {"felt": "red; background: url(//x)"}},
        {"colours": "#123"},
        {"logo": "https://elsewhere.test/logo.png"},
        {"logo": "data:text/html;base64,PHNjcmlwdD4="},
        {"logo": "data:image/png;base64,é"},
        {"logo": "data:image/png;base64," + "A" * 700_000},
    ],
    ids=lambda forged: json.dumps(forged)[:40],
)
def test_a_display_holds_a_look_to_the_rules_of_a_table_file(forged):
    sound = {"name": "A", "logo": None, "colours": {"felt": "#123", "later": "?"}, "more": 1}
    assert Look.heard(sound) == Look("A", None, {"felt": "#112233"})
    with pytest.raises(ValueError):  # noqa: PT011
        Look.heard(sound | forged)


@pytest.mark.slow
def test_a_backup_brings_back_the_logo(croupier_tables, tmp_path):
    (old := tmp_path / "old").mkdir()
    (old / "art").mkdir()
    (old / "art/logo.svg").write_bytes(SVG)
    table = croupier_tables(folder=old, settings={"house": {"logo": "art/logo.svg"}})
    table.dealer.deals()
    (new := tmp_path / "new").mkdir()
    assert croupier("journal", "backup", table.table_file, tmp_path / "copy.db").code == 0
    assert croupier("journal", "restore", tmp_path / "copy.db", new).code == 0
    logo = load_settings(new / table.table_file.name).house.logo
    assert (logo.path, logo.content) == (new / "art/logo.svg", SVG)
