import tomllib
from pathlib import Path

import numpy as np
import pytest

from croupier.calibration.saving import Measure, save_deck, save_zones
from croupier.errors import UserError
from croupier.settings import load_settings
from croupier_core.cards import DECK
from croupier_vision.house import CUTTINGS_A_CARD, HouseDeck
from croupier_vision.styles import Style

ZONES = {"player": (0.1, 0.2, 0.4, 0.9), "banker": (0.6, 0.2, 0.9, 0.9)}
MEASURE = Measure((30, 50), (1280, 720))
START = "# Salle privée\ntable.id = 't1'\nshoe.protocol = 'manual'\n"
END = "\n# The pages\n[web]\nlisten = '127.0.0.1:0'  # for now\n"
OLD = "player = [0, 0, 0.5, 1]  # by the door\n{0}banker = [0.5, 0, 1, 1]\n"
CAMERAS = {
    "new": "[camera]  # overhead\nsource = 'felt.jpg'\n",
    "dotted": "[camera]\nzones." + OLD.format("source = 'felt.jpg'\nindex_px = [9, 99]\nzones."),
    "section": "[camera]\nsource = 'felt.jpg'\n\n[camera.zones]\n" + OLD.format(""),
    "inline": "[camera]\nsource = 'felt.jpg'\nzones = {player = [0,0,1,1], banker = [0,0,1,1]}\n",
    "all inline": "camera = { source = 'felt.jpg' }  # overhead\n",
    "all dotted": "camera.source = 'felt.jpg'\ncamera.wait_seconds = 3\n",
    "one dotted": "camera.source = 'felt.jpg'\n",
}


@pytest.mark.parametrize("form", CAMERAS)
def test_only_the_zones_and_the_index_change(form):
    file, text = Path("t1.toml"), START + CAMERAS[form] + END
    file.write_text(text)
    for measure in [Measure((20, 40), (640, 480)), MEASURE, None]:
        save_zones(file, ZONES, measure)
    camera = load_settings(file).camera
    assert (camera.zones, camera.index_px, camera.frame_px) == (ZONES, (30, 50), (1280, 720))
    assert tomllib.loads(file.read_text())["web"] == {"listen": "127.0.0.1:0"}
    assert file.read_text().endswith(END)
    for line in text.splitlines():
        assert "".join(line.partition("#")[1:]) in file.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_encoding_line_endings_permissions_and_link_are_kept(encoding, ending):
    plain, real, link = Path("plain.toml"), Path("real.toml"), Path("link.toml")
    text = START + CAMERAS["new"].rstrip()
    plain.write_text(text)
    real.write_bytes(text.replace("\n", ending).encode(encoding))
    real.chmod(0o640)
    link.symlink_to(real)
    save_zones(plain, ZONES, MEASURE)
    save_zones(link, ZONES, MEASURE)
    assert real.read_bytes() == plain.read_text().replace("\n", ending).encode(encoding)
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_file_that_was_broken_meanwhile_is_left_alone():
    file = Path("t1.toml")
    file.write_text(START + "[camera")
    with pytest.raises(UserError, match="not valid TOML"):
        save_zones(file, ZONES, None)
    assert file.read_text() == START + "[camera"


def test_a_deck_is_written_beside_the_table_file_and_named_in_it():
    file = Path("tables/t1.toml")
    file.parent.mkdir()
    file.write_text(START + CAMERAS["new"] + "deck = 'shared.deck'\n" + END)
    file.chmod(0o640)
    Path("tables/shared.deck").write_bytes(b"of another table too")
    for shade in (0, 255):
        cuttings = [np.full((64, 64, 3), shade, np.uint8)] * CUTTINGS_A_CARD
        content = HouseDeck(Style.CLASSIC, dict.fromkeys(DECK, cuttings)).to_bytes()
        save_deck(file, content)
        assert load_settings(file).camera.deck.read_bytes() == content
    assert Path("tables/t1.deck").stat().st_mode & 0o777 == 0o640
    assert Path("tables/shared.deck").read_bytes() == b"of another table too"
    assert len(list(file.parent.iterdir())) == 3


@pytest.mark.parametrize("old", [{}, {"t1.deck": b"old"}])
def test_a_deck_that_cannot_be_named_leaves_everything_as_it_was(old, monkeypatch):
    def refuse(*_):
        raise UserError("Cannot write t1.toml.")

    files = old | {"t1.toml": (START + CAMERAS["new"]).encode()}
    for name, content in files.items():
        Path(name).write_bytes(content)
    monkeypatch.setattr("croupier.calibration.saving.change", refuse)
    with pytest.raises(UserError):
        save_deck(Path("t1.toml"), b"new")
    assert {file.name: file.read_bytes() for file in Path().iterdir()} == files
