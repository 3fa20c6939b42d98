"""A guesser who tries whenever it is let, for days, on a clock that we turn."""

from contextlib import suppress

import pytest

from croupier.guesses import STRANGERS, Guesses, TooSoon, insider, stranger

DAY = 24 * 3600


def tries_in(guesses, seconds, sources_at):
    """Gives how many were judged. It tries each second at first, and then each minute."""
    judged = 0
    for now in (*range(600), *range(600, seconds, 60)):
        with suppress(TooSoon):
            guesses.allow(now, *sources_at(now))
            guesses.count(now, "Sam", *sources_at(now))
            judged += 1
    return judged


@pytest.mark.parametrize(
    ("sources_at", "a_day"),
    [
        (lambda _: (stranger("one"), STRANGERS), 22),
        (lambda now: (stranger(str(now)), STRANGERS), 67),
        (lambda _: (insider("console"),), 110),
    ],
    ids=["one address", "a new address each time", "a dealer's client"],
)
def test_guesses_are_few_however_long_they_go_on(sources_at, a_day):
    assert a_day / 2 < tries_in(Guesses(), DAY, sources_at) <= a_day
    assert 7 * a_day / 2 < tries_in(Guesses(), 7 * DAY, sources_at) <= 7 * a_day


def test_a_lone_guesser_slows_no_other_address():
    guesses = Guesses()

    def guesser(now):
        try:
            guesses.allow(now, stranger("another"), STRANGERS)
        except TooSoon:
            pytest.fail(f"Another address had to wait at {now} s.")
        return stranger("one"), STRANGERS

    assert tries_in(guesses, 3 * DAY, guesser) > STRANGERS.tries


def test_an_insider_never_waits_over_a_quarter_of_an_hour():
    guesses, console = Guesses(), insider("console")
    for _ in range(100):
        guesses.count(0, "Sam", console)
    with pytest.raises(TooSoon, match="in 15 min"):
        guesses.allow(0, console)
    guesses.allow(15 * 60, console)


def test_a_right_pin_forgives_slips_but_not_tries_at_a_colleagues():
    guesses, console = Guesses(), insider("console")
    for member in ("Sam", None) * 5:
        guesses.count(0, member, console)
    guesses.forgive("Ann", console)
    with pytest.raises(TooSoon, match="in 1 s"):
        guesses.allow(0, console)
    guesses.forgive("Sam", console)
    guesses.allow(0, console)
