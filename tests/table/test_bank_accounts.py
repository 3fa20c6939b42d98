"""A player's bank, when corrections, consoles and shoes overlap."""

import re

from tests.audit.helpers import journal
from tests.table.coups import PLAYER_NATURAL
from tests.table.french import French
from tests.tabletop import SEATS, refusal

BANKER_WINS = "7S 8D KH KC"


def chemmy(tabletop, **settings):
    settings = {"betting": "terminals", "confirm": "auto"} | settings
    return French(tabletop("lines", game="chemin-de-fer", **settings))


def cagnotte(table, shoe):
    return re.findall(r"Cagnotte: .*", journal("show", table, "--shoe", shoe))


def a_banco_is_lost(table):
    table.says("post_bank", "seat-1", amount=1000)
    table.stakes(("seat-2", "banco", 1000))
    table.plays(BANKER_WINS, "stand")


def test_a_shoes_report_keeps_its_cagnotte_when_the_seats_change_after_it(tabletop):
    table = chemmy(tabletop)
    a_banco_is_lost(table)
    assert cagnotte(table, 1) == ["Cagnotte: 50"]
    table.document["table"]["standing"] = ["seat-6"]
    table.power_cycle()
    table.does("new_shoe", join=False)
    assert cagnotte(table, 1) == ["Cagnotte: 50"]


def test_a_shoes_report_has_its_cagnotte_after_corrections(tabletop):
    table = chemmy(tabletop)
    a_banco_is_lost(table)
    table.does("new_shoe", join=False)
    table.corrects(1, player="9S KH", banker="3D 4C")
    assert cagnotte(table, 1) + cagnotte(table, 2) == ["Cagnotte: 0"] * 2


def test_two_consoles_cannot_use_one_id_for_one_seats_chips(tabletop):
    clients = {"dealers": ["console", "tablet"], "terminals": SEATS}
    table = chemmy(tabletop, betting="chips", sections={"clients": clients})
    table.does("post_bank", amount=1000)
    table.does("open_betting")
    replies = [
        table.bets("player", stake, client, seat="seat-2", id="1")
        for client, stake in (("console", 300), ("tablet", 200))
    ]
    assert list(map(refusal, replies)) == [None, "id-reused"]


def test_a_stake_carried_over_a_corrected_tie_counts_as_a_new_bet(tabletop):
    table = chemmy(tabletop)
    table.says("post_bank", "seat-1", amount=1000)
    table.stakes(("seat-2", "banco", 1000))
    table.plays("7S 7D KH KC", "stand")
    table.plays(BANKER_WINS, "stand")
    table.corrects(1, player="7S KH", banker="8D KC")
    assert table.nets()["seat-2"] + sum(n for _, n in table.transfers("seat-2")) == -2000


def test_a_correction_leaves_the_stakes_of_a_coup_whose_cards_are_out(tabletop):
    table = chemmy(tabletop)
    a_banco_is_lost(table)
    table.stakes(("seat-3", "banco", 1950))
    table.does("call_supervisor", cause="dispute")
    table.draws(PLAYER_NATURAL)
    assert table.command("void", coup=1, revision=1, **table.signature())["ok"]
    assert (table.settlements("seat-3"), table.hands) == ([], " / ")
