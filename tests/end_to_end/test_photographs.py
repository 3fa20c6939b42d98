"""The camera shows an empty table, and then a picture of a whole coup."""

import cv2
import pytest

from croupier_core.cards import parse_cards
from croupier_sim.camera import Felt
from croupier_sim.rules.tableau import play_coup
from tests.simulators.helpers import hands

PICTURED, ONE_DIFFERS = "AD 7D 5D 5H AS", "AD 7D 5D 5H AC"
ZONES = {"player": [0, 0, 0.4, 1], "banker": [0.4, 0, 1, 1]}


def photograph(request):
    file = request.getfixturevalue("shared_data") / "photos/images/njegovanovic_052.jpg"
    image = cv2.imread(str(file))
    return image, cv2.resize(Felt().picture(), image.shape[1::-1]), ZONES


def drawing(_request):
    felt = Felt(seed=3)
    empty = felt.picture()
    for card, hand, _ in play_coup(parse_cards(PICTURED)).draws:
        felt.place(hand, card)
    return felt.picture(), empty, felt.zones


@pytest.mark.parametrize(
    "source", [drawing, pytest.param(photograph, marks=pytest.mark.shared_data)]
)
def test_a_picture_verifies_only_the_cards_in_it(croupier_tables, request, source):
    picture, empty, zones = source(request)
    camera = {"zones": zones, "index_px": None, "wait_seconds": 60}
    table = croupier_tables(camera=True, fps=5, running=False, settings={"camera": camera})

    def deal(cards):
        table.camera.felt.show(empty)
        table.restart_controller()  # it is online only once it has seen the empty table
        for card, hand, index in play_coup(parse_cards(cards)).draws:
            table.line.shoe.draw(card, hand, index)
        table.line.shoe.end_coup()
        table.wait(lambda: table.state["hands"]["banker"]["total"] == 3)
        table.wait(lambda: table.state["prompt"]["code"] == "camera")
        table.camera.felt.show(picture)

    deal(PICTURED)
    (result,) = table.wait_results(1)
    assert (hands(result), result["winner"]) == (("AD 5D", "7D 5H AS"), "player")
    assert result["checked_by"] == ["shoe", "camera"]

    deal(ONE_DIFFERS)
    state = table.wait_state(phase="held")
    assert state["hold"]["code"] == "mismatch"
    assert state["readings"]["banker"][2]["camera"] == "AS"
    assert table.results == [result]
