"""What the croupier is told to do with chips."""

import pytest

from croupier_core.events.table import ALERTS_MAX
from tests.audit.helpers import journal
from tests.table.french import French
from tests.table.test_banque import BANKER_LOSES, RIGHT_WINS_LEFT_LOSES
from tests.table.test_chemin_de_fer import BANKER_WINS, PONTE_WINS, TIED

TO_PONTE = {"player": ["7S", "KH"], "banker": ["6D", "KC"]}
TO_BANKER = {"player": ["6S", "KH"], "banker": ["7D", "KC"]}
TO_TIE = {"player": ["7S", "KH"], "banker": ["7D", "KC"]}
LOST_600 = ["take seat-2 600", "cagnotte 30"]


class Chips(French):
    def stakes(self, *stakes, close=True):
        self.does("open_betting")
        for seat, wager, stake in stakes:
            self.does("place_bet", seat=seat, wager=wager, stake=stake)
        if close:
            self.does("close_betting")

    def revises(self, coup, hands=None):
        """Voids it, given no hands."""
        revision = max(result["revision"] for result in self.results if result["coup"] == coup)
        kind, fields = ("correct", {"hands": hands}) if hands else ("void", {})
        reply = self.command(kind, coup=coup, revision=revision, **fields, **self.signature())
        assert reply["ok"], reply

    @property
    def batches(self):
        numbers = dict.fromkeys(due["batch"] for due in self.state["dues"])
        return [said(due for due in self.state["dues"] if due["batch"] == n) for n in numbers]


def said(dues):
    return [" ".join(filter(None, (d["action"], d["seat"], str(d["amount"])))) for d in dues]


@pytest.fixture
def chips(tabletop):
    def make(game="chemin-de-fer", **settings):
        table = Chips(tabletop("lines", game=game, betting="chips", confirm="auto", **settings))
        table.does("post_bank", seat="seat-1", amount=1000)
        return table

    return make


@pytest.fixture
def lost(chips):
    """Seat 2 has lost 600, and the bank is 1,170."""
    table = chips()
    table.stakes(("seat-2", "player", 600))
    table.plays(BANKER_WINS, "stand")
    return table


def test_a_coups_dues_replace_its_surplus_and_last_until_betting_opens(chips):
    table = chips()
    table.stakes(("seat-2", "player", 600))
    table.draws("7S")
    assert table.batches == [["hand-back seat-1 400"]]
    table.plays("8D KH KC", "stand")
    table.power_cycle()

    assert table.batches == [LOST_600]
    caught_up = table.command("catch_up", since=0)["events"]
    event = next(event for event in caught_up if event["type"] == "result")
    for result in (table.results[0], table.state["last_result"], event):
        assert result["dues"] == table.state["dues"]

    table.does("open_betting")
    assert (table.batches, said(table.state["last_result"]["dues"])) == ([], LOST_600)
    assert "is sound" in journal("verify", table)


def test_a_stake_that_the_bank_does_not_cover_goes_back_once(chips):
    table = chips()
    table.stakes(("seat-2", "player", 700), ("seat-3", "player", 500), ("seat-4", "player", 100))
    assert table.batches == [["hand-back seat-3 200", "hand-back seat-4 100"]]
    table.rules("void")
    assert table.batches[1:] == [["hand-back seat-2 700", "hand-back seat-3 300"]]


def test_a_banker_who_loses_gets_back_what_is_left(chips):
    table = chips(uncovered_bank="stays")
    table.stakes(("seat-2", "player", 600))
    table.plays(PONTE_WINS, "natural")
    assert table.batches == [["pay seat-2 600", "hand-back seat-1 400"]]


@pytest.mark.parametrize(
    ("tie_stakes", "batches"), [("stay", []), ("released", [["hand-back seat-2 600"]])]
)
def test_a_tie_moves_only_stakes_that_are_released(chips, tie_stakes, batches):
    table = chips(tie_stakes=tie_stakes)
    table.stakes(("seat-2", "player", 600))
    table.plays(TIED, "stand")
    assert (table.batches, table.bank["carried"]) == (batches, tie_stakes == "stay")
    assert table.state["last_result"]["winner"] == table.results[0]["winner"] == "tie"


@pytest.mark.parametrize(
    ("hands", "dues"),
    [(TO_BANKER, LOST_600), (TO_PONTE, ["pay seat-2 600"]), (None, ["hand-back seat-2 600"])],
)
def test_correcting_a_tie_settles_the_stakes_that_stayed_up(chips, hands, dues):
    table = chips()
    table.stakes(("seat-2", "player", 600))
    table.plays(TIED, "stand")
    table.revises(1, hands)
    assert table.batches == [dues]


def test_a_refund_for_a_free_hand_outlasts_that_hand(chips):
    table = chips(face_up_card="free-hand")
    table.stakes(("seat-2", "player", 600), close=False)
    table.does("call_supervisor", cause="face-up-card")
    table.rules("dispose_card")
    table.plays(BANKER_WINS, "stand")
    assert (table.batches, table.results[0]["dues"]) == ([["hand-back seat-2 600"]], [])


def test_a_passed_bank_is_not_merged_into_the_coups_dues(lost):
    lost.does("pass_bank")
    assert lost.batches == [LOST_600, ["hand-back seat-1 1170"]]


def test_each_correction_adds_its_own_difference_and_hides_none(lost):
    lost.revises(1, TO_PONTE)
    lost.revises(1, TO_TIE)
    assert lost.batches == [
        LOST_600,
        ["pay seat-2 1200", "cagnotte -30"],
        ["take seat-2 600"],
    ]
    assert [said(result["dues"]) for result in lost.results] == lost.batches


def test_a_correction_hands_back_the_next_coups_stakes_apart_from_its_difference(lost):
    lost.stakes(("seat-2", "player", 200), close=False)
    lost.revises(1)
    assert lost.batches == [["hand-back seat-2 200", "pay seat-2 600", "cagnotte -30"]]
    assert said(lost.results[-1]["dues"]) == ["pay seat-2 600", "cagnotte -30"]


def test_a_correction_in_mid_coup_outlasts_that_coup(lost):
    lost.stakes(("seat-3", "banco", 1170))
    lost.draws("7S")
    lost.revises(1)
    lost.plays("7D KH KC", "stand")
    assert lost.batches == [["take seat-1 570", "pay seat-2 600", "cagnotte -30"]]


def test_an_earlier_coups_difference_stands_until_its_alert_is_acknowledged(lost):
    lost.stakes()
    lost.plays(TIED, "stand")
    lost.revises(1, TO_PONTE)
    lost.does("open_betting")

    (alert,) = lost.state["alerts"]
    assert (alert["amounts"], alert["args"]["cagnotte"]) == ({"seat-2": 1200, "seat-1": -1170}, -30)
    assert lost.batches == [["take seat-1 1170", "pay seat-2 1200", "cagnotte -30"]]
    assert said(lost.results[-1]["dues"]) == lost.batches[0]

    assert lost.command("acknowledge", alert=alert["id"])["ok"]
    assert lost.batches == []
    assert "is sound" in journal("verify", lost)


def test_an_award_that_is_taken_back_calls_the_other_bids_in_again(chips):
    table = chips("banque")
    table.does("post_bank", seat="seat-2", amount=60_000)
    table.does("award_bank")
    table.does("take_back_bank")
    table.does("take_back_bank", seat="seat-2")  # those chips were never there
    assert table.batches == [["hand-back seat-1 1000"], ["take seat-1 1000"]]


def test_a_stake_a_cheval_that_nets_nothing_goes_back(chips):
    table = chips("banque")
    table.does("award_bank")
    table.stakes(("seat-2", "a-cheval", 200), ("seat-4", "left", 500))
    table.plays(*RIGHT_WINS_LEFT_LOSES)
    assert table.batches == [["take seat-4 500", "cagnotte 10", "hand-back seat-2 200"]]


def test_an_open_banks_loss_beyond_its_chips_is_taken_from_the_banker(chips):
    table = chips("banque", bank_limit="open")
    table.does("award_bank")
    table.stakes(("seat-2", "left", 1500))
    table.plays(*BANKER_LOSES)
    assert table.batches == [["take seat-1 500", "pay seat-2 1500"]]


def test_a_bank_that_new_settings_end_is_handed_back(chips):
    table = chips()
    table.document["table"] = {"id": "t1"}
    table.power_cycle()
    assert (table.bank, table.batches) == (None, [["hand-back seat-1 1000"]])


def test_wallets_leave_the_croupier_nothing_to_do(chemmy):
    table = chemmy()
    table.stakes(("seat-2", "player", 600))
    table.plays(BANKER_WINS, "stand")
    table.corrects(1, player="7S KH", banker="6D KC")
    assert not any(message["dues"] for message in (*table.on("state"), *table.results))


def test_newer_alerts_do_not_push_out_one_whose_chips_are_still_due(lost):
    lost.stakes()
    lost.plays(TIED, "stand")
    for turn in range(ALERTS_MAX + 1):
        lost.revises(1, TO_BANKER if turn % 2 else TO_PONTE)
    assert lost.batches == [said(result["dues"]) for result in lost.results[2:]]
    assert len(lost.alerts) == ALERTS_MAX + 1


def test_dues_do_not_wait_for_betting_at_a_table_that_no_longer_opens_it(lost):
    lost.revises(1, TO_TIE)
    lost.document["table"] = {"id": "t1", "confirm": "auto"}
    lost.power_cycle()
    lost.does("new_shoe", join=True)
    lost.revises(1, TO_PONTE)
    lost.draws("9S 3D KH 4C")
    assert lost.batches == [["take seat-1 600", "pay seat-2 600"]]

    assert lost.command("acknowledge", alert=lost.state["dues"][0]["alert"])["ok"]
    assert lost.batches == []


def test_a_bank_whose_stakes_stay_up_after_a_tie_has_been_played(chips):
    table = chips()
    table.stakes(("seat-2", "player", 600))
    table.plays(TIED, "stand")
    reply = table.command("take_back_bank", seat="seat-1", turn=table.bank["turn"])
    assert reply["error"]["args"]["case"] == "played"
