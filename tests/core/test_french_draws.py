"""Every cell of the drawing tables of Chemin de Fer and Baccarat en Banque."""

from itertools import product

import pytest

from croupier_core.cards import Card
from croupier_core.games import GAMES
from croupier_core.games.base import Choose, Complete, Draw, Layout

# Rows are the banker's total. Columns: the punter stood, then a third card worth 0 to 9.
BANKER = {
    0: "D DDDDDDDDDD",
    1: "D DDDDDDDDDD",
    2: "D DDDDDDDDDD",
    3: "D DDDDDDDDS?",
    4: "D SSDDDDDDSS",
    5: "D SSSS?DDDSS",
    6: "S SSSSSSDDSS",
    7: "S SSSSSSSSSS",
}
THIRDS = [None, *range(10)]
STEPS = {"D": Draw("banker"), "S": Complete(), "?": Choose("banker", ("card", "stand"), "banker")}
NO_NATURALS = {f"{hand}-natural": "no-natural" for hand in ("right", "left", "banker")}


def card(value):
    return Card("KA23456789"[value] + "S")


def hand(total, third=None):
    return (card(total), card(0), *([] if third is None else [card(third)]))


def cell(banker, third):
    return BANKER[banker].replace(" ", "")[THIRDS.index(third)]


def answer(third):
    return "stand" if third is None else "card"


@pytest.mark.parametrize("free", [False, True])
def test_the_bankers_draw_in_chemin_de_fer(free):
    for banker, third in product(BANKER, THIRDS):
        faces = {"player": hand(5, third), "banker": hand(banker)}
        layout = Layout(faces, choices={"player": answer(third)}, banker_free=free)
        expected = STEPS["?" if free else cell(banker, third)]
        assert GAMES["chemin-de-fer"].next_step(layout) == expected, (banker, third)


def test_the_bankers_one_draw_against_both_tableaux():
    for banker, right, left in product(BANKER, THIRDS, THIRDS):
        faces = {"right": hand(5, right), "left": hand(5, left), "banker": hand(banker)}
        choices = NO_NATURALS | {"right": answer(right), "left": answer(left)}
        against = {cell(banker, right), cell(banker, left)}
        expected = STEPS[against.pop() if len(against) == 1 else "?"]
        assert GAMES["banque"].next_step(Layout(faces, choices=choices)) == expected


def test_a_tableau_with_a_natural_has_no_say_in_the_bankers_draw():
    for banker, left in product(BANKER, THIRDS):
        faces = {"right": hand(8), "left": hand(5, left), "banker": hand(banker)}
        choices = NO_NATURALS | {"right-natural": "natural", "left": answer(left)}
        assert (
            GAMES["banque"].next_step(Layout(faces, choices=choices)) == STEPS[cell(banker, left)]
        )


@pytest.mark.parametrize(("game", "punter"), [("chemin-de-fer", "player"), ("banque", "left")])
def test_a_punter_chooses_on_five_alone(game, punter):
    permitted = ["card"] * 5 + ["card stand", "stand", "stand", "natural", "natural"]
    for total, said in product(range(10), ["card", "stand", "natural"]):
        hands = dict.fromkeys(GAMES[game].hands, hand(total))
        lawful = GAMES[game].lawful(hands, {punter: said}).get(punter) == said
        assert lawful == (said in permitted[total].split()), (total, said)


def test_the_ponte_is_asked_the_same_question_whatever_the_cards():
    layout = Layout(
        {"player": (None, None), "banker": (None, None)}, frozenset({"player", "banker"})
    )
    assert GAMES["chemin-de-fer"].next_step(layout).options == ("card", "stand", "natural")
