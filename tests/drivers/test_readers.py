import pytest

from croupier_core.cards import Card
from croupier_core.reports import CutCardOut, Drawn, ShoeNotice, Unreadable
from croupier_drivers.codes import CodeTable
from tests.drivers.helpers import decoder_for, reports_in, reports_of


def expected(text):
    special = {"?": Unreadable(), "cut": CutCardOut()}
    return [special.get(word) or Drawn(Card(word)) for word in text.split()]


@pytest.mark.parametrize(
    ("shoe", "data", "cards"),
    [
        ("bee-tek", bytes.fromhex("5B 47 61 6D 65 5D 3C 43 61 72 64 3A 34 53 3E"), "4S"),
        ("bee-tek", b" [Manual Burn Cards]<Card:4S> <Card:4S>\r\n", "4S 4S"),
        ("bee-tek", b"[Game]<Card:10H>[Game]<Card:TH>", "TH TH"),
        ("bee-tek", b"[Game]<Game>[Game]<Game>", "? ?"),
        ("bee-tek", b"[Game]<Game>[GameAlarm]<Alarm:E3 Card Not Read><Card:AD>", "? AD"),
        ("bee-tek", b"[Game]<Game><Card:AD>[Game]<Alarm:E3 Card Not Read>", "? AD ?"),
        ("bee-tek", b"[Game]<Card:H3>[Game]<Card:4[Game]<Card:5S>", "? ? 5S"),
        ("bee-tek", b"[Game]<Car[Game]<Card:5S>", "? 5S"),
        ("bee-tek", b"\xff\x00<<x>>hello<Card:5S>", "5S"),
        ("bee-tek-star", bytes.fromhex("2A 30 44 32 31 44 37 0D 0A"), "AC"),
        ("bee-tek-star", b"*0D0AE5\r\n*0D3DEB\r\n*0D3DEB\r\n", "TH KS KS"),
        ("bee-tek-star", b"*0D0AE6\r\n*0D0*0D3DEB\r\n", "? ? KS"),
        ("bee-tek-star", b"\xff*\x00hello\r\n*0D3DEB\r\n", "KS"),
        ("three-digit", b"001\r038\r052\r052\r511\r", "AD TC KS KS cut"),
        ("three-digit", b"053\r\r\n001\r", "? AD"),
        ("three-digit", b"001002\r001\xff002\r003\r", "? ? ? ? AH"),
        ("three-digit", b"\xff\xfe\x80\r\xff\xfe001\r", "AD"),
        ("position-letter", b"A1010\r\nD4130\r\ne4130\n", "AS KD KD"),
        ("suit-letter", b"A01\r\nD12\r\n\x02H10\x03", "AS QD TH"),
    ],
)
def test_what_a_reader_reports(shoe, data, cards):
    assert reports_of(shoe, data) == expected(cards)


@pytest.mark.parametrize(
    ("shoe", "data", "code"),
    [
        ("bee-tek", b"<W0x01>", "warning"),
        ("bee-tek", b"[GameAlarm]<Alarm:E5 near 4S>", "alarm"),
        ("bee-tek", b"[Game]<Next 4S>", "unknown-message"),
        ("bee-tek-star", b"*0X4S0F\r\n", "unknown-message"),
    ],
)
def test_other_messages_are_notices_that_quote_no_face(shoe, data, code):
    (notice,) = reports_of(shoe, data)
    assert isinstance(notice, ShoeNotice)
    assert notice.code == code
    assert "4S" not in repr(notice)


def test_failed_reads_some_time_apart_are_two_cards():
    clock = iter([0.0, 2.0]).__next__
    data = b"[Game]<Game>[Game]<Alarm:E3 Card Not Read>"
    assert reports_of("bee-tek", data, clock=clock) == expected("? ?")


def test_the_repeat_filter_drops_a_resting_card_but_not_its_twin():
    scans = {0.0: b"001", 0.2: b"001", 0.4: b"001", 1.0: b"001", 1.1: b"002", 2: b"9", 2.1: b"9"}
    decoder = decoder_for("three-digit", repeat_seconds=0.3, clock=iter(scans).__next__)
    assert reports_in(decoder.feed(b"\r".join(scans.values()) + b"\r")) == expected("AD AD AC ?")


def test_the_end_of_a_damaged_code_is_not_taken_for_a_shorter_one():
    codes = CodeTable({"1": Card("AS"), "21": Card("2S")})
    assert reports_of("three-digit", b"\xff1\r", codes=codes) == expected("?")


def test_another_terminator():
    assert reports_of("three-digit", b"001;002;", terminators=b";") == expected("AD AC")
