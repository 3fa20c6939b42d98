"""The whole table under a camera that shakes and changes size, over a felt printed with cards."""

import pytest


@pytest.mark.slow
def test_print_closes_no_betting_and_a_card_exposed_during_a_restart_does(croupier_tables):
    table = croupier_tables(camera=True, fps=5, printed_cards=True, betting="terminals")
    felt = table.camera.felt
    felt.shake(1)
    felt.resize(1920, 1080)
    table.dealer.deals_coups(2)
    assert ["camera" in result["checked_by"] for result in table.results] == [True, True]

    table.kill_controller()
    felt.sweep()
    table.restart_controller()
    table.kill_controller()
    dealt = {card for hand in table.results[-1]["hands"].values() for card in hand["cards"]}
    felt.place("player", next(rank + "C" for rank in "2345678" if rank + "C" not in dealt))
    table.restart_controller()
    table.wait(lambda: table.state["prompt"]["args"].get("case") == "card-in-sight")
