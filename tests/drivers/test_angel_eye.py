import pytest

from croupier_core import reports as r
from croupier_drivers.frames import Frame, Noise
from tests.drivers.helpers import angel_eye_frame as frame
from tests.drivers.helpers import decoder_for, reports_of

EXAMPLES = {
    "05 30 53 03 36 30": [r.PoweredUp()],
    "05 31 44 81 80 03 37 37": [r.Drawn(None, "player", 0)],
    "05 32 44 91 80 03 36 34": [r.Drawn(None, "banker", 0)],
    "05 33 44 82 80 03 37 36": [r.Drawn(None, "player", 1)],
    "05 34 44 92 80 03 36 31": [r.Drawn(None, "banker", 1)],
    "05 35 49 81 B2 03 34 43": [r.FaceGiven("2S", "player", 0)],
    "05 36 49 91 B9 03 35 34": [r.FaceGiven("9S", "banker", 0)],
    "05 37 49 82 A7 03 35 38": [r.FaceGiven("7C", "player", 1)],
    "05 38 49 92 9C 03 37 43": [r.FaceGiven("QD", "banker", 1)],
    "05 39 47 A0 03 44 44": [r.ShoeResult("tie")],
    "05 31 50 03 36 32": [],
    "05 32 47 C2 03 42 34": [r.ShoeResult("banker", banker_pair=True)],
    "05 31 44 C0 A2 03 31 34": [r.Burned("2C", first=True)],
    "05 32 44 D1 9B 03 33 46": [r.Burned("JD", left=1)],
    "05 33 44 D0 A2 03 30 36": [r.Burned("2C", left=0)],
    "05 36 64 A0 80 03 37 31": [r.Overdrawn(None)],
    "05 37 69 81 A6 03 37 41": [r.OverdrawDiscarded("6C")],
    "05 38 65 82 03 44 43": [r.FaultsCleared()],
    "05 38 52 81 80 03 36 38": [r.OverdrawKept(None)],
    "05 31 44 81 B8 03 34 46": [r.Drawn("8S", "player", 0)],
    "05 33 43 03 37 33": [r.CutCardOut()],
    "05 36 47 F0 03 38 32": [r.ShoeResult(None)],
    "05 37 47 D0 03 41 33": [r.ShoeResult("banker")],
}


@pytest.mark.parametrize(("text", "reports"), EXAMPLES.items())
def test_worked_example(text, reports):
    raw = bytes.fromhex(text)
    assert decoder_for("angel-eye").feed(raw * 3) == [Frame(raw, tuple(reports))]


@pytest.mark.parametrize(
    ("raw", "kind", "code"),
    [
        (bytes.fromhex("05 35 45 82 03 46 31"), r.ShoeFault, "overdraw"),
        (bytes.fromhex("05 31 45 C7 03 42 30"), r.ShoeFault, "slow-draw"),
        (bytes.fromhex("05 32 45 81 03 46 35"), r.ShoeFault, "unreadable"),
        (bytes.fromhex("05 34 4C 81 03 46 41"), r.ShoeNotice, "locked"),
        (bytes.fromhex("05 35 4C 80 03 46 41"), r.ShoeNotice, "unlocked"),
        (frame(1, "E", 0xA9), r.ShoeFault, "error"),
        (frame(1, "M", *b"010002"), r.ShoeNotice, "setting-changed"),
        (frame(1, "Z", 0x81), r.ShoeNotice, "unknown-message"),
        (frame(1, "D", 0x84, 0xB8), r.ShoeNotice, "unknown-message"),
        (frame(1, "I", 0x81, 0xBE), r.ShoeNotice, "unknown-message"),
        (frame(1, "G", 0xB0), r.ShoeNotice, "unknown-message"),
    ],
)
def test_faults_and_notices(raw, kind, code):
    (report,) = reports_of("angel-eye", raw * 3)
    assert (type(report), report.code) == (kind, code)


def test_bit_seven_is_not_insisted_on():
    assert reports_of("angel-eye", frame(1, "D", 0x11, 0x38)) == [r.Drawn("8S", "banker", 0)]


@pytest.mark.parametrize(
    ("events", "gaps"),
    [
        ("5P 6P", 0),
        ("9P 1P", 0),
        ("9P 0P 1P", 0),
        ("4P 0S 1P", 0),
        ("4P 5Z 6P", 0),
        ("4P 6P 7P", 1),
        ("8P 1P", 1),
        ("9P 2P", 1),
        ("4P 4C", 1),
        ("4P 0S 2P", 1),
    ],
)
def test_sequence_digits(events, gaps):
    data = b"".join(frame(*event) * 3 for event in events.split())
    assert reports_of("angel-eye", data).count(r.SequenceGap()) == gaps


def test_a_gap_comes_first_in_the_next_frame():
    found = decoder_for("angel-eye").feed(frame(1, "P") + frame(3, "C"))
    assert found[1].reports == (r.SequenceGap(), r.CutCardOut())


def test_identical_events_differ_by_their_digit():
    data = frame(1, "D", 0xA0, 0xB8) * 3 + frame(2, "D", 0xA0, 0xB8) * 3
    assert reports_of("angel-eye", data) == [r.Burned("8S")] * 2


def test_noise_between_copies_does_not_make_two_events():
    card = frame(1, "D", 0x81, 0xB8)
    found = decoder_for("angel-eye").feed(card + b"\xff\xfc" + card[:-1] + b"0" + card)
    assert [type(item) for item in found] == [Frame, Noise, Noise]


def test_damage_that_the_checksum_misses_is_exposed_by_the_next_copy():
    true, damaged = frame(1, "D", 0x81, 0xB8), frame(1, "D", 0x91, 0xA8)
    assert true[-2:] == damaged[-2:]
    assert r.SequenceGap() in reports_of("angel-eye", damaged + true + true)


def test_a_restart_still_drops_repeats_and_sees_gaps():
    last = frame(4, "D", 0x81, 0xB8)
    assert reports_of("angel-eye", last + frame(5, "C"), last_frame=last) == [r.CutCardOut()]
    assert reports_of("angel-eye", frame(6, "P"), last_frame=last) == [r.SequenceGap()]


def test_a_last_frame_from_another_protocol_is_ignored():
    assert reports_of("angel-eye", frame(6, "C"), last_frame=b"*0D21D7") == [r.CutCardOut()]
