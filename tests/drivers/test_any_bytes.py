"""What every decoder promises, whatever arrives."""

import pickle
import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier_core.cards import DECK, Card
from croupier_core.reports import Drawn, Unreadable
from tests.drivers.helpers import (
    READERS,
    SHOES,
    deal,
    decoder_for,
    reports_in,
    reports_of,
    shoe_for,
)


def streams(name):
    frames = st.sampled_from(deal(name, 2)[0])
    pieces = st.tuples(frames, st.integers(0, 30), st.integers(0, 30)).map(
        lambda piece: piece[0][piece[1] : piece[2]]
    )
    return st.lists(frames | pieces | st.binary(max_size=70), max_size=12).map(b"".join)


def message(name, card):
    sent = []
    shoe_for(name, sent.append).draw(Card(card), "player", 0)
    return sent[0]


def corruptions(raw, values=range(256)):
    for place in range(len(raw)):
        for value in values:
            if value != raw[place]:
                yield raw[:place] + bytes([value]) + raw[place + 1 :]


@pytest.mark.parametrize("name", SHOES)
def test_splitting_changes_nothing(name):
    @settings(max_examples=40)
    @given(streams(name), st.lists(st.integers(0, 300), max_size=8))
    def check(data, cuts):
        whole = decoder_for(name).feed(data)
        for edges in ([0, *sorted(cuts), len(data) + 300], range(len(data) + 1)):
            decoder = decoder_for(name)
            assert [item for a, b in pairwise(edges) for item in decoder.feed(data[a:b])] == whole

    check()


@pytest.mark.parametrize("name", SHOES)
def test_the_next_good_frame_is_found_after_noise(name):
    # Nothing but a line end marks where a scanner's code starts.
    start = b"\r" if SHOES[name][0] == "lines" else b""
    good = start + message(name, "QH")

    @settings(max_examples=40)
    @given(streams(name))
    def check(noise):
        assert reports_of(name, noise + good)[-1] == reports_of(name, good)[0]

    check()


@pytest.mark.parametrize("name", ["angel-eye", "bee-tek", "bee-tek-star", "three-digit"])
@pytest.mark.parametrize("filler", [b"A", b"\xff", b" ", b"<[*\x05 Card", None])
def test_memory_is_bounded(name, filler):
    decoder = decoder_for(name, clock=float)
    size = len(pickle.dumps(decoder))
    decoder.feed(
        b"\x05*[<" + (filler * 3000 if filler else random.Random(1).randbytes(9000))[:9000]
    )
    assert len(pickle.dumps(decoder)) < size + 600


@pytest.mark.parametrize("name", SHOES)
def test_random_noise_is_not_a_card(name):
    assert not any(
        isinstance(report, Drawn) for report in reports_of(name, random.Random(2).randbytes(10_000))
    )


@pytest.mark.parametrize("card", DECK[::13] + DECK[9::14])
def test_one_corrupted_byte_costs_an_angel_eye_nothing(card):
    raw = message("angel-eye-faces", card)
    for damaged in corruptions(raw):
        assert reports_of("angel-eye", damaged + raw) == [Drawn(card, "player", 0)]


@pytest.mark.parametrize("card", ["AC", "TH", "KS", "4D"])
def test_one_corrupted_byte_never_makes_a_star_line_wrong_or_lost(card):
    after = message("bee-tek-star", "9S")
    for damaged in corruptions(message("bee-tek-star", card)):
        first, second = reports_of("bee-tek-star", damaged + after)
        assert first in (Drawn(card), Unreadable())
        assert second == Drawn("9S")


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("burst", [b"\xf4\xb7\xc3", b"\x99x\xfe(+\x80", b"\x05\xb3\n\xf2\xa4"])
def test_a_burst_of_noise_within_a_message_does_not_lose_its_card(name, burst):
    raw, after = message(name, "4S"), message(name, "9H")
    for place in range(1, len(raw.rstrip())):
        *damaged, last = reports_of(name, raw[:place] + burst + raw[place:] + after)
        # Noise that holds a line end may have swallowed a card as well.
        twice = [[Unreadable()] * 2] * (b"\n" in burst)
        assert damaged in ([Drawn("4S")], [Unreadable()], *twice), place
        assert last == Drawn("9H")


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_message_keeps_its_place_exactly_once(name):
    raw, after = message(name, "4S"), message(name, "9H")
    body, end = raw.rstrip(), raw[len(raw.rstrip()) :]
    dropped = [body[:place] + body[place + 1 :] for place in range(len(body))]
    for damaged in [*corruptions(body, b"\x00\xff\r\n *<>[]:0Cx"), *dropped]:
        found = decoder_for(name).feed(damaged + end + after)
        cards = [report for report in reports_in(found) if isinstance(report, Drawn | Unreadable)]
        assert cards[1:] == [Drawn("9H")], damaged
