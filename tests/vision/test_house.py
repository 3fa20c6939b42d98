import io
import json
import zipfile
from functools import cache

import cv2
import numpy as np
import pytest

from croupier_core.cards import DECK, RANKS, SUITS
from croupier_sim.camera import Felt
from croupier_vision.house import BadDeck, Face, HouseDeck
from croupier_vision.learning import learn
from croupier_vision.reader import CardReader
from croupier_vision.styles import Style

HANDS = ("player", "banker")


def dealt(deck, seed, cards=DECK):
    """Four cards at a time: a strip of the felt, and the cards in it from left to right."""
    felt = Felt(HANDS, seed, deck)
    felt.noise(3)
    for start in range(0, len(cards), 4):
        four = list(cards[start : start + 4])
        for number, card in enumerate(four):
            felt.place(HANDS[number // 2], card)
        yield felt.picture()[120:380], four
        felt.sweep()


def lengths(deck):
    length = Felt(deck=deck).index_px
    return length / 1.2, length * 1.2


@cache
def looks_at(deck):
    reader, looks = CardReader(), {}
    for seed in (0, 1, 3):
        for picture, cards in dealt(deck, seed):
            for face in reader.faces(picture, lengths(deck)):
                looks.setdefault(cards[int(face.centre[0] // 320)], []).append(face)
    return {card: faces[:2] for card, faces in looks.items()}


@pytest.mark.slow
@pytest.mark.parametrize("deck", ["chinese", "dutch", "studio"])
def test_a_learned_deck_is_read_from_its_file(deck, tmp_path):
    outcome = learn(looks_at(deck))
    assert (outcome.after.looks, outcome.after.read, outcome.after.wrong) == (52, 52, 0)
    path = tmp_path / "house.deck"
    path.write_bytes(outcome.deck.to_bytes())
    assert path.stat().st_size < 500_000

    reader = CardReader(deck=HouseDeck.load(path))
    for picture, cards in dealt(deck, seed=2):
        readings = reader.read(picture, lengths(deck))
        assert [reading.card for reading in readings] == cards
        assert not any(reading.needs_french_deck for reading in readings)


@pytest.mark.slow
@pytest.mark.parametrize("other", ["greek", "russian"])
def test_a_house_deck_misreads_no_other_deck(other):
    reader = CardReader(deck=learn(looks_at("chinese")).deck)
    for picture, cards in dealt(other, seed=2):
        assert {reading.card for reading in reader.read(picture, lengths(other))} <= set(cards)


@pytest.mark.slow
def test_cards_with_each_others_labels_are_named_and_nothing_is_learned():
    looks = dict(looks_at("chinese"))
    looks["2S"], looks["3S"] = looks["3S"], looks["2S"]
    looks["KH"], looks["KD"] = looks["KD"], looks["KH"]
    outcome = learn(looks)
    assert outcome.deck is None
    assert set(outcome.suspects) >= {"2S", "3S", "KH", "KD"}
    assert len(outcome.suspects) < len(RANKS)
    assert f"{' '.join(outcome.suspects)}. Deal them again" in outcome.refusal


@pytest.mark.slow
def test_a_deck_that_is_worse_than_the_one_in_use_is_refused():
    looks = looks_at("chinese")

    def blurred(face):
        cuttings = tuple(cv2.GaussianBlur(each, (0, 0), 2.5) for each in face.cuttings)
        return Face(face.centre, face.index_px, face.style, cuttings)

    worse = {card: [blurred(first), second] for card, (first, second) in looks.items()}
    outcome = learn(worse, present=learn(looks).deck)
    assert outcome.deck is None
    assert outcome.after.read < outcome.before.read


def test_cards_that_were_hardly_seen_are_asked_for_again():
    face = Face((0, 0), 40, Style.CLASSIC, (np.zeros((64, 64, 3), np.uint8),))
    looks = {card: [face, face] for card in DECK if card != "7C"}
    outcome = learn(looks | {"AS": [face, Face((0, 0), 40)]})
    assert outcome.deck is None
    assert outcome.suspects == ("AS", "7C")


def grey_deck():
    """Each card is a shade of its own."""
    shades = {card: [np.full((64, 64, 3), 4 * n, np.uint8)] * 4 for n, card in enumerate(DECK)}
    return HouseDeck(Style.CLASSIC, shades)


def test_the_file_has_a_column_for_each_rank_and_four_rows_for_each_suit():
    content = grey_deck().to_bytes()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert json.loads(archive.read("deck.json")) == {"format": 1, "style": "classic"}
        sheet = cv2.imdecode(np.frombuffer(archive.read("indices.jpg"), np.uint8), 1)
    loaded = HouseDeck.from_bytes(content)
    for number, card in enumerate(DECK):
        row, column = 4 * SUITS.index(card.suit) + 3, RANKS.index(card.rank)
        assert abs(int(sheet[64 * row + 32, 64 * column + 32, 0]) - 4 * number) <= 1
        assert np.abs(np.array(loaded.cuttings[card], int) - 4 * number).max() <= 1


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name.replace("_", "."), data)
    return content.getvalue()


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


ABOUT = '{"format": 1, "style": "classic"}'
TURNED = cv2.imencode(".jpg", np.zeros((64 * 13, 64 * 16, 3), np.uint8))[1].tobytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (grey_deck().to_bytes()[:-30], "damaged"),
        (flipped(grey_deck().to_bytes()), "damaged"),
        (zipped(notes_txt="hello"), "not a house deck"),
        (zipped(deck_json="[]"), "not a house deck"),
        (zipped(deck_json=ABOUT, indices_jpg=b""), "damaged"),
        (zipped(deck_json=ABOUT, indices_jpg=b"no picture"), "damaged"),
        (zipped(deck_json=ABOUT, indices_jpg=TURNED), "damaged"),
        (zipped(deck_json='{"format": 2}'), "a later Croupier"),
        (None, "cannot be read: No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(tmp_path, content, cause):
    path = tmp_path / "house.deck"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BadDeck, match=f"house.deck .*{cause}"):
        HouseDeck.load(path)
