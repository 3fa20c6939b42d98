"""The play in each sample journal. Between them, they store everything that a table can."""

from unittest.mock import patch

from croupier.journal.evidence import EvidenceStore
from croupier.staff import Author, Staff
from croupier.table import batch
from croupier.table.photographer import Photographer
from croupier_core.cards import Card
from tests.audit.helpers import BANKER_WINS, PLAYER_WINS, corrects, plays
from tests.table.french import French
from tests.table.management import sets, signs
from tests.tabletop import Tabletop

BURN = "AC 6H"


def cashier(folder, office):
    """Punto Banco from an Angel Eye. It loses a coup with its log, and stops between shoes."""
    table = Tabletop(folder, betting="terminals", money="cashier", commission_timing="deferred")
    table.hands_over("Dealer 1")
    table.buys_in(10_000, "seat-1")
    table.buys_in(1000, "seat-2", "seat-3")
    signs(table, "adjust_credit", seat="seat-1", amount=-500, against="cage")
    table.burns(BURN)
    table.does("open_betting")
    table.does("extend_betting")
    tie = table.slip(banker=2000, tie=100)["bets"][1]["id"]
    assert table.command("cancel_bet", coup=1, bet=tie, client="seat-1")["ok"]
    assert table.bets("banker", 400, "seat-2")["ok"]
    table.deals(PLAYER_WINS)
    assert table.command("cash_out", seat="seat-2")["ok"]
    corrects(table, 1, "2S 5H", "4D 4H")
    signs(table, "clear_item", item=1, outcome="paid")
    sets(table, banker=(200, 5000))
    sets(table, 600, tie=(100, 500))
    table.wait(15)
    table.shoe.cut_card()
    plays(table, BANKER_WINS, banker=1000)
    table.shoe.power_up()
    table.burns(BURN)
    office.reads(table)
    table.document["wagers"] = {"player": {}, "banker": {"min": 300}, "tie": {"max": 900}}
    table.power_cycle()
    table.does("open_betting")
    assert table.bets("player", 300, "seat-3")["ok"]
    with table.losing_its_log():
        table.deals(PLAYER_WINS)
        office.reads(table)
    signs(table, "reconcile", seat="seat-3", credit=1300)
    signs(table, "reconcile")
    for _ in range(5):
        assert not table.command("close_table", **table.signature() | {"pin": "0000"})["ok"]
    office.reads(table)
    return table


def wallet(folder, office):
    """Punto Banco from a card reader. It stops owed commission, with calls unanswered."""
    settings = {"betting": "terminals", "commission_timing": "deferred", "confirm": "auto"}
    table = Tabletop(folder, "bee-tek", money="wallet", **settings)
    table.hands_over("Dealer 2")
    table.does("new_shoe")
    table.draws(BURN)
    table.does("open_betting")
    table.slip(banker=1000, tie=100)
    for seat in (2, 3, 4):
        table.bets("player", seat * 100, f"seat-{seat}")
    first, second, _, fourth = table.calls
    table.wallet_answers(first, available=8900)
    table.wallet_answers(second, "refused", available=30)
    table.wallet_answers(fourth, available=600)
    table.does("close_betting")
    table.draws(BANKER_WINS)
    rollback, win, loss = table.calls
    table.wallet_answers(rollback, available=300)
    table.wallet_answers(win, "refused")
    table.wallet_answers(loss, available=600)
    assert table.command("vacate_seat", seat="seat-4")["ok"]
    signs(table, "clear_item", item=1, outcome="retry")
    table.does("open_betting")
    table.bets("player", 500)
    table.wallet_answers(table.calls[0], available=9400)
    table.draws("9S")
    table.does("call_supervisor", cause="early-card")
    table.rules("dispose_card", remedy="free-hand")
    table.draws("3D KH 4C")
    table.does("open_betting")
    with patch.object(batch, "ENTRIES_PER_CHECKPOINT_MAX", 1):  # as in a shoe that never ends
        table.bets("tie", 100, "seat-2")
    office.reads(table, "t2")
    return table


def chemin_de_fer(folder, office):
    """A tie leaves the stakes up, a correction comes late, and a wrong answer is rebuilt."""
    settings = {"betting": "terminals", "confirm": "auto", "burn": "none"}
    table = French(Tabletop(folder, "lines", game="chemin-de-fer", **settings))
    table.says("post_bank", "seat-1", amount=1000)
    table.stakes(("seat-2", "player", 600))
    table.plays("7S 7D KH KC", "stand")
    table.plays("6S 9D KH KC", "stand")
    table.stakes(("seat-2", "player", 500))
    table.plays("2S 4D 2H KC 3H", "stand")
    table.rules("rebuild")
    table.plays("AD", "")
    table.corrects(2, player="7H KH", banker="6D KC")
    with table.losing_its_log():
        table.does("cut_card")
    office.reads(table, "t3")
    return table


def banque(folder, office):
    """On credit, with every card keyed in. It stops with a coup staked and half dealt."""
    settings = {"betting": "terminals", "confirm": "auto", "money": "cashier", "burn": "none"}
    table = French(Tabletop(folder, "manual", game="banque", **settings))
    table.buys_in(5000, "seat-1", "seat-2", "seat-3")
    table.says("post_bank", "seat-2", amount=900)
    table.says("post_bank", "seat-3", amount=2000)
    table.does("award_bank")
    table.stakes(("seat-1", "a-cheval", 400))
    table.keys_in("? ?")
    office.reads(table, "t4")
    return table


def chips(folder, office):
    """Punto Banco with chips, a camera, and an Angel Eye that withholds its faces."""
    table = Tabletop(folder, faces_at_draw=False, camera=True)
    store = EvidenceStore(table.settings.journal_path, bytes_max=1000)
    table.loop.photographer = Photographer(store, lambda: b"a picture")
    signs(table, "close_table")
    signs(table, "open_table", chips=100_000)
    signs(table, "chip_fill", amount=3000)
    table.draws(PLAYER_WINS)
    table.camera_sees(player="9S KD", banker="3D 4C")
    table.presses_result()
    table.rules("resume")
    table.does("confirm")
    table.camera_sees()
    table.shoe.overdraw(Card("5H"))
    table.shoe.discard_overdraw()
    table.deals("2S 3D 3H 4C 4D")
    table.wait(5)
    table.rules("play_without_camera")
    table.shoe.overdraw(Card("9S"))
    table.shoe.keep_overdraw()
    table.deals(PLAYER_WINS)
    signs(table, "close_table", chips=90_000, drop=12_000)
    office.reads(table, "t5")
    return table


def failing_shoe(folder, office):
    """An Angel Eye that loses frames and then dies, so that a coup is finished by hand."""
    table = Tabletop(folder, betting="terminals", auto_open=True)
    table.burns(BURN)
    table.does("pause")
    table.burns(BURN)
    _draws_unheard(table, "2S 4D")
    table.deals("5H 4H")
    table.draws("9S")
    _draws_unheard(table, "3D")
    table.draws("KH 4C")
    table.rules("void")
    table.presses_result()
    table.draws("9S 3D")
    table.device("shoe", "garbled")
    table.rules("deal_by_hand")
    table.keys_in("KH 4D")
    table.does("undo_card")
    table.keys_in("4C")
    table.does("confirm")
    table.plug()
    return table


def failing_reader(folder, office):
    """A correction takes the next coup's card. Then the dealer keys cards in, and it fails."""
    table = Tabletop(folder, "bee-tek", burn="none", confirm="auto")
    table.draws("2S KD 6H 7C 4D")
    corrects(table, 1, "2S 3H 4D", "KD 7C")
    table.rules("void")
    table.rules("deal_by_hand")
    table.keys_in("9S")
    table.draws("9S")
    table.shoe.draw_unreadable(Card("3D"), "banker", 0)
    table.keys_in("3D")
    return table


def chemin_de_fer_with_chips(folder, office):
    """The croupier is told what to take and pay."""
    table = French(Tabletop(folder, "lines", game="chemin-de-fer", confirm="auto", burn="none"))
    assert table.command("post_bank", seat="seat-1", amount=1000, turn=table.bank["turn"])["ok"]
    table.does("open_betting")
    assert table.bets("player", 600, "console", seat="seat-2")["ok"]
    table.does("close_betting")
    table.plays("6S 9D KH KC", "stand")
    return table


def outcomes(folder, office):
    """Only the outcomes are keyed in, by staff who were there before the journal was."""
    folder.mkdir()
    staff = Staff(folder / "staff.db")
    staff.add("Dealer 1", "dealer", "1111", Author("the command line"))
    table = Tabletop(folder, "results", last_hand="finish-unless-tie")
    staff.set_pin("Dealer 1", "2222", Author("Supervisor", reason="forgotten"))
    table.wait(2)
    table.does("enter_result", winner="banker")
    table.does("cut_card")
    table.does("enter_result", winner="tie")
    table.does("enter_result", winner="banker")
    table.does("undo_result")
    return table


def _draws_unheard(table, cards):
    table.plugged_in = False
    table.draws(cards)
    table.plugged_in = True


PLAYS = (
    cashier, wallet, chemin_de_fer, banque, chips, failing_shoe, failing_reader,
    chemin_de_fer_with_chips, outcomes,
)  # fmt: skip
