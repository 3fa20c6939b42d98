"""What is stored is read back as it was, and what makes no sense is refused."""

import pytest

from croupier.journal import codec
from croupier.journal.reading import NONSENSE
from croupier_core.cards import Card
from croupier_core.events.table import DeviceChanged, Ruled
from croupier_core.ledger import BURNED, Ledger, ShoeCard
from croupier_core.state import Table


@pytest.mark.parametrize("text", ["Égalité 百家樂 🂡", "\x00\x7f\n", "/dev/tty\udcff"])
def test_any_text_is_stored_in_ascii_and_read_back(text):
    events = (DeviceChanged("shoe", working=False, detail=text),)
    assert codec.encode(events).isascii()
    assert codec.decode_events(codec.encode(events)) == events


def test_what_a_ledger_has_worked_out_is_not_stored():
    table = Table(ledger=Ledger((ShoeCard(1, 0, BURNED, Card("9S")),), numbered=1))
    fresh = codec.encode(table)
    assert table.ledger.count("burned") == 1
    assert codec.encode(table) == fresh
    assert type(codec.decode_table(fresh).ledger[1].shoe) is Card


def test_a_field_that_was_added_since_takes_its_default():
    stored = '[{"$":"ruled","ruling":"void","staff":"Supervisor","reason":"spilled"}]'
    assert codec.decode_events(stored) == (Ruled("void", "Supervisor", "spilled"),)


@pytest.mark.parametrize(
    "stored",
    [
        '[{"$":"paused"}]', '[{"$":"paused","paused":true,"more":1}]', '[{"$":"bet"}]',
        '[{"paused":true}]', '[{"$":"shoe-read","card":1,"face":"1X"}]', "[null]", "[", "null",
    ],
)  # fmt: skip
def test_nonsense_is_refused(stored):
    with pytest.raises(NONSENSE):
        codec.decode_events(stored)
