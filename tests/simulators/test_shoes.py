import pytest

from croupier_core import reports as r
from croupier_core.cards import DECK, Card, parse_cards
from croupier_sim.rules.tableau import play_coup
from croupier_sim.shoes import make_shoe
from tests.drivers.helpers import READERS, reports_of, shoe_for


def play(shoe, cards):
    for draw in play_coup(parse_cards(cards)).draws:
        shoe.draw(*draw)


def test_an_angel_eye_sends_the_known_bytes_three_times():
    sent = []
    shoe = shoe_for("angel-eye", sent.append)
    shoe.power_up()
    play(shoe, "2S 9S 7C QD")
    shoe.end_coup()
    frames = """053053033630 0531448180033737 0532449180033634 0533448280033736 0534449280033631
        05354981B2033443 05364991B9033534 05374982A7033538 053849929C033743 053947A0034444
        053150033632"""
    assert sent == [bytes.fromhex(frame) for frame in frames.split() for _ in range(3)]


def test_an_angel_eye_through_a_burn_and_both_kinds_of_overdraw():
    sent = []
    shoe = shoe_for("angel-eye-faces", sent.append)
    shoe.burn(Card("AS"), first=True, left=1)
    shoe.burn(Card("5H"))
    play(shoe, "3S 4D 3H 2C KD")
    shoe.overdraw(Card("7D"))
    shoe.discard_overdraw()
    shoe.overdraw(Card("8D"))
    shoe.keep_overdraw()
    shoe.end_coup()
    shoe.draw(Card("8D"), "player", 0)
    shoe.cut_card()
    shoe.draw_unreadable(Card("9D"), "banker", 0)
    shoe.abandon_coup()
    reports = reports_of("angel-eye", b"".join(sent))
    assert reports[:2] == [r.Burned("AS", first=True), r.Burned("5H", left=0)]
    assert [getattr(report, "code", report) for report in reports[6:]] == [
        *("overdraw", r.Overdrawn("7D"), r.OverdrawDiscarded("7D"), r.FaultsCleared()),
        *("overdraw", r.Overdrawn("8D"), r.FaultsCleared()),
        *(r.ShoeResult("tie", player_pair=True), r.OverdrawKept("8D"), r.CutCardOut()),
        *("unreadable", r.FaultsCleared(), r.Drawn("9D", "banker", 0), r.ShoeResult(None)),
    ]


@pytest.mark.parametrize("name", READERS)
def test_a_reader_sends_each_card_once(name):
    sent = []
    shoe = shoe_for(name, sent.append)
    shoe.power_up()
    for card in DECK:
        shoe.burn(card)
    shoe.draw_unreadable(Card("2S"), "banker", 1)
    shoe.overdraw(Card("8D"))
    shoe.keep_overdraw()
    shoe.end_coup()
    shoe.draw(Card("8D"), "player", 0)
    shoe.draw(Card("8D"), "banker", 0)
    shoe.cut_card()
    assert reports_of(name, b"".join(sent)) == [
        *map(r.Drawn, DECK),
        *(r.Unreadable(), r.Drawn("8D"), r.Drawn("8D")),
        *[r.CutCardOut()] * shoe.reports_cut_card,
    ]


def test_unknown_names_are_refused():
    with pytest.raises(ValueError, match="has no simulator"):
        make_shoe("manual", print)
    with pytest.raises(ValueError, match="not a preset"):
        make_shoe("lines", print, codes="tags.csv")
