"""Which landing is whose, from times alone."""

import random

import pytest

from croupier.calibration.draws import Draw, Draws
from croupier.calibration.matching import Matcher
from croupier_core.cards import DECK, parse_cards
from croupier_drivers.frames import DecoderOptions
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.shoes import make_shoe


def matched(story, lag=0.0, paused=True):
    """A beat is half a second. A is a draw, a is its landing, and x is a face that had no draw."""
    beats = [(at / 2, letter) for at, letter in enumerate(story)]
    drawn = [(at, letter) for at, letter in beats if letter.isupper()]
    landed = [(at + lag, letter) for at, letter in beats if letter.islower()]
    draws = [Draw(at, DECK[ord(letter) - ord("A")]) for at, letter in drawn]
    found = sorted(Matcher(draws, [at for at, _ in landed], paused=paused).matches())
    assert [drawn[draw][1].lower() for draw, _ in found] == [landed[at][1] for _, at in found]
    return "".join(drawn[draw][1] for draw, _ in found)


@pytest.mark.parametrize("lag", [-0.8, -0.4, 0, 0.5, 1.2])
@pytest.mark.parametrize(
    ("story", "labelled"),
    [
        pytest.param("AaBbCcDdEe", "ABCDE", id="a card a second"),
        pytest.param("AaBbCcD EeFfGg", "ABCFG", id="one left face down"),
        pytest.param("AaBbCcDEedFfGg", "ABCFG", id="two drawn before either lands"),
        pytest.param("AaBbC DcEdFefGgHh", "ABGH", id="one kept in the hand for a while"),
        pytest.param("AaBbCcxDdEe", "ABDE", id="a face with no draw"),
        pytest.param("AaBbCCcDdEe", "ABDE", id="a repeat from the shoe"),
        pytest.param("AaBbCcDdE", "ABCD", id="the last face down"),
        pytest.param("A BbCcDdEe", "", id="the first face down, or the picture late"),
        pytest.param("A BbCcDdEe          FfGg", "CDEFG", id="settled by the next run"),
        pytest.param("AaBbCc          D EdFe          f", "ABC", id="one held through a pause"),
    ],
)
def test_only_a_sure_landing_is_labelled(story, labelled, lag):
    found = matched(story, lag)  # which checks every match
    if lag == 0:
        assert found == labelled


@pytest.mark.parametrize("lag", [-0.8, -0.4, 0.5, 1.2])
def test_the_picture_may_lead_or_lag_the_shoe(lag):
    assert matched("AaBbCcDdEe", lag) == "ABCDE"


def test_progress_shows_before_the_dealer_pauses():
    assert matched("Aa", paused=False) == "A"
    assert matched("AaBbCcD", paused=False) == "ABC"


def test_a_dealer_who_slips_loses_few_cards_and_mislabels_none():
    labelled = 0
    for seed in range(100):
        chance = random.Random(seed)
        lag, pace = chance.uniform(-0.5, 0.9), chance.choice([0.8, 1, 1.5, 2.5])
        unsteady = chance.choice([0, 0.1, 0.2])
        now, draws, landings = 0, [], []
        for card in chance.choices(DECK, k=52):
            now += pace * (1 + chance.uniform(-unsteady, unsteady)) + 5 * (chance.random() < 0.02)
            slip = chance.random() < 0.1 and chance.choice(["down", "two", "repeat", "unread"])
            draws.append(Draw(now, None if slip == "unread" else card))
            in_hand = [] if slip == "down" else [card]
            if slip == "repeat":
                draws.append(Draw(now + chance.uniform(0.02, 0.3), card))
            if slip == "two":
                now += pace * chance.uniform(0.3, 1)
                draws.append(Draw(now, chance.choice(DECK)))
                in_hand.insert(chance.randrange(2), draws[-1].card)
            for number, each in enumerate(in_hand):
                now += number * chance.uniform(0, 0.8)
                landings.append((now + lag + 0.45 + chance.uniform(-unsteady, unsteady), each))
        for draw, landing in Matcher(draws, [at for at, _ in landings], paused=True).matches():
            assert draws[draw].card in (None, landings[landing][1]), seed
            labelled += 1
    assert labelled > 100 * 40


class Line:
    """A simulated shoe's bytes, through its driver."""

    def __init__(self, protocol, **options):
        self.draws, self.lost = Draws(100), False
        self.shoe = make_shoe(protocol, self._carry, **options)
        self._decoder = PROTOCOLS[protocol].decoder(DecoderOptions())

    def _carry(self, data):
        for frame in [] if self.lost else self._decoder.feed(data):
            for report in frame.reports:
                self.draws.hear(report, 0)

    def deals(self, cards):
        for number, card in enumerate(parse_cards(cards)):
            self.shoe.draw(card, ("player", "banker")[number % 2], number // 2)

    @property
    def labels(self):
        return " ".join(draw.card or "--" for draw in self.draws.all)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_every_shoe_names_its_cards_and_keeps_the_place_of_an_unread_one(protocol):
    line = Line(protocol)
    line.deals("9S 3D KH 4C")
    assert line.draws.withheld == (protocol == "angel-eye")
    line.shoe.end_coup()
    line.shoe.draw_unreadable(DECK[0], "player", 0)
    assert line.labels.startswith("9S 3D KH 4C --")


def test_an_angel_eyes_burn_and_overdraw_label_nothing():
    line = Line("angel-eye", faces_at_draw=True)
    line.shoe.burn(DECK[0], first=True)
    line.shoe.burn(DECK[1])
    line.deals("9S 3D KH 4C")
    line.shoe.overdraw(DECK[2])
    line.shoe.discard_overdraw()
    line.shoe.end_coup()
    assert line.labels == "-- -- 9S 3D KH 4C --"


def test_faces_after_lost_frames_are_not_given_to_an_earlier_coup():
    line = Line("angel-eye")
    line.deals("9S 3D KH 4C")
    line.lost = True
    line.shoe.end_coup()
    line.deals("8S 8D KS QC")
    line.lost = False
    line.shoe.end_coup()
    assert line.labels == "-- -- -- -- --"
