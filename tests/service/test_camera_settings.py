import numpy as np
import pytest

from croupier.errors import UserError
from croupier.settings import load_settings
from croupier.setup.house_deck import house_deck
from croupier_core.cards import DECK
from croupier_vision.house import CUTTINGS_A_CARD, HouseDeck
from croupier_vision.styles import Style

CUTTINGS = [np.zeros((64, 64, 3), np.uint8)] * CUTTINGS_A_CARD
WHOLE = HouseDeck(Style.CLASSIC, dict.fromkeys(DECK, CUTTINGS)).to_bytes()


def load(folder, line):
    text = f'[table]\nid = "t1"\n[shoe]\nprotocol = "manual"\n[camera]\nsource = 0\n{line}\n'
    (folder / "t1.toml").write_text(text)
    return load_settings(folder / "t1.toml")


def test_a_house_deck_lies_beside_the_table_file_and_is_backed_up(tmp_path):
    (tmp_path / "t1.deck").write_bytes(WHOLE)
    assert load(tmp_path, 'deck = "t1.deck"').named_files == [tmp_path / "t1.deck"]


@pytest.mark.parametrize(
    "content",
    [None, b"", WHOLE[:-40], WHOLE[:500] + b"flaw" + WHOLE[504:]],
    ids=["missing", "empty", "cut short", "changed"],
)
def test_a_bad_house_deck_is_named_but_does_not_stop_the_table(tmp_path, content):
    if content is not None:
        (tmp_path / "t1.deck").write_bytes(content)
    settings = load(tmp_path, 'deck = "t1.deck"')
    with pytest.raises(UserError, match=r"t1\.deck .*croupier calibrate"):
        house_deck(settings)


@pytest.mark.parametrize("size", ["720", "[1280]", "[1280, 0]", "[1280.5, 720]", '"1280x720"'])
def test_a_frame_is_two_whole_numbers(tmp_path, size):
    with pytest.raises(UserError, match=r"camera\.frame_px must be \[width, height\]"):
        load(tmp_path, f"frame_px = {size}")
