from unittest.mock import ANY

import pytest

from croupier.messages import RETAINED, ROOT, body, tagged
from croupier.settings.values import NAME_LENGTH_MAX
from croupier_core.public.sign import SignView
from tests.table.coups import BANKER_NATURAL
from tests.table.french import French
from tests.table.management import signs
from tests.tabletop import SEATS

# A PUBLISH packet's type, length, topic length and, at QoS 1, id.
HEADER_BYTES = 1 + 2 + 2 + 2


def test_a_sign_follows_results_and_their_corrections_but_not_each_card(tabletop):
    table = tabletop()
    table.burns("AS 3S")
    table.draws("4S")
    told = len(table.on("sign"))
    table.draws("9D 4H")
    assert len(table.on("sign")) == told
    table.draws("KC")
    table.presses_result()
    assert table.latest["sign"] == {
        "tag": ANY,
        "phase": "ready", "shoe": 1, "number": 1, "winners": "B", "totals": [8, 9], "flags": "pn",
        "counts": [[1, 0, 0, 0, 1, 1]],
    }  # fmt: skip
    assert table.command("void", coup=1, revision=1, **table.signature())["ok"]
    sign = table.latest["sign"]
    assert (sign["winners"], sign["totals"], sign["counts"]) == ("V", [], [[0] * 6])
    table.deals(BANKER_NATURAL)
    table.power_cycle()
    assert table.on("sign")[-1] == table.on("sign")[-2]
    table.does("new_shoe")
    assert (table.latest["sign"]["shoe"], table.latest["sign"]["winners"]) == (2, "")


def test_a_sign_says_that_the_table_is_closed(tabletop):
    table = tabletop()
    signs(table, "close_table")
    assert table.latest["sign"]["flags"] == "c"
    signs(table, "open_table")
    table.deals(BANKER_NATURAL)
    assert table.latest["sign"]["flags"] == "n"
    signs(table, "close_table")
    assert (table.latest["sign"]["winners"], table.latest["sign"]["flags"]) == ("B", "nc")


def test_banque_has_a_letter_and_counts_for_the_right_and_then_the_left(tabletop):
    table = French(tabletop("bee-tek", game="banque", betting="terminals", seats=SEATS))
    table.does("new_shoe", join=True)
    table.says("post_bank", "seat-1", amount=5000)
    table.does("award_bank")
    table.stakes(("seat-2", "a-cheval", 1000))
    table.plays("9S 8D 8H KH KC QC", "natural natural")
    table.does("confirm")
    sign = table.latest["sign"]
    assert (sign["winners"], sign["totals"]) == ("PT", [9, 8, 8])
    assert [counts[:3] for counts in sign["counts"]] == [[0, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    "largest",
    [
        SignView("shoe-ended", 10**7, 10**5, "B", (9, 9), "bpnc", ((10**5,) * 6,)),
        SignView("shoe-ended", 99_999, 999, "BB", (9, 9, 9), "c", ((999,) * 6,) * 2),
    ],
)
def test_the_whole_packet_fits_256_bytes_with_the_longest_id(largest):
    topic = f"{ROOT}/{'t' * NAME_LENGTH_MAX}/sign"
    assert HEADER_BYTES + len(topic) + len(tagged(largest)) <= 256


def test_a_result_of_the_last_game_is_not_shown_with_the_counts_of_another(tabletop):
    table = tabletop("bee-tek", burn="none", confirm="auto", last_hand="finish")
    table.draws("9S")
    table.does("cut_card")
    table.draws("3D KH 4C")
    assert (table.latest["sign"]["phase"], table.latest["sign"]["winners"]) == ("shoe-ended", "P")
    table.document["table"] = {"id": "t1", "game": "banque"}
    table.power_cycle()
    assert (table.latest["sign"]["winners"], len(table.latest["sign"]["counts"])) == ("", 2)


def test_the_heartbeat_fits_256_bytes_with_an_id_of_21_characters(tabletop):
    table = tabletop()
    table.burns("AS 3S")
    id = "t" * 21
    largest = table.latest["heartbeat"] | {"table": id, "seq": 10**7, "betting_ms_left": 99_999}
    assert len(largest["tags"].split()) == len(RETAINED)
    # At QoS 0 a packet has no id.
    assert HEADER_BYTES - 2 + len(f"{ROOT}/{id}/heartbeat") + len(body(largest)) <= 256
