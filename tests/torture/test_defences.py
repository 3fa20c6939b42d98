"""Each hazard and fork through the real loop and SQLite: sound, and broken without its defence."""

import itertools

import pytest

from croupier.audit.verifying import Verifier
from croupier.journal import mark
from croupier.table import dispatcher, health, loop, pace, queries
from croupier.table.replies import Replies
from croupier_core import doubts
from croupier_core.deciding import doubting, draws, starting
from croupier_core.events.table import Forked
from croupier_core.inputs import ShoeBack
from croupier_core.public import statement
from croupier_core.public.accounts import accounts
from tests.oracle import scripts
from tests.oracle.broken import BLIND_BETS, CREDIT, DURABLE, MONEY, TRUE_RESULT, Broken
from tests.oracle.house import House
from tests.oracle.scripts import COUP
from tests.torture.wire import Wire

EYE, READER = House(shoe="angel-eye"), House(shoe="reader")
BANKED = House("chemin-de-fer", squeezed=True)
CASHIER, WALLET = House(money="cashier"), House(money="wallet")


def play(folder, house, script):
    wire = Wire(folder, house, seed=0)
    try:
        world = scripts.play(house, script, wire.mirror)
        wire.close_the_books(world.book.paid_out)
    finally:
        wire.crash()
    return world


def ignores(doubt):
    def plant(patch):
        raise_doubt = doubting.raise_doubt
        patch.setattr(doubting, "raise_doubt", lambda d, c: c == doubt or raise_doubt(d, c))

    plant.__name__ = f"ignores_{doubt}"
    return plant


def ignores_bunched_draws(patch):
    patch.setattr(doubting, "note_bunched_draw", lambda _: None)


def ignores_a_late_link(patch):
    """Either defence is enough where the bytes come after all."""
    ignores("shoe-down")(patch)
    ignores_bunched_draws(patch)


def does_not_time_draws(patch):
    patch.setattr(pace, "DRAW_SECONDS_MIN", 0)


def ignores_the_camera(patch):
    patch.setattr(doubts, "new_cards_in_sight", lambda _: 0)


def trusts_the_clock_across_a_boot(patch):
    patch.setattr(health.Vitals, "_unheard_ms", lambda _: 2000)


def takes_an_unknown_silence_for_a_short_one(patch):
    shoe_back = draws.shoe_back
    patch.setattr(draws, "shoe_back", lambda d, back: shoe_back(d, ShoeBack(back.unheard_ms or 0)))


def ignores_the_mark(patch):
    patch.setattr(mark.Mark, "is_past", lambda *_: False)


def lists_nothing_to_reconcile(patch):
    patch.setattr(starting, "left_open", lambda _: ())


def remembers_its_bets_after_a_fork(patch):
    apply = Forked.apply
    patch.setattr(Forked, "apply", lambda *args: apply(*args).with_(coup=args[1].coup))


def gives_a_repeat_a_new_id(patch):
    opened, ids = queries.Queries._opened, itertools.count()
    patch.setattr(queries.Queries, "_opened", lambda *args: opened(*args) | {"id": next(ids)})


def forgets_the_reply_to_a_debit(patch):
    patch.setattr(Replies, "complete", lambda *_: None)


def seeds_every_start_alike(patch):
    patch.setattr(loop.secrets, "token_hex", lambda _: "seed")


def shows_the_last_players_coups(patch):
    patch.setattr(statement, "_of_this_player", lambda table, seat, messages: list(messages))


def gives_no_receipt(patch):
    patch.setattr(dispatcher, "_receipt", lambda _: {})


def tells_the_console_of_one_seat(patch):
    patch.setattr(queries, "accounts", lambda table, seats: accounts(table, seats[:1]))


def finds_fault_with_the_journal(patch):
    patch.setattr(Verifier, "faults", lambda _: iter(["Entry 1 is wrong."]))


RESTORE = f"bet; save to be restored; {COUP}; go back"
CASES = [
    (READER, "bet; link lost in betting with its bytes", ignores("shoe-down"), BLIND_BETS),
    (EYE, "link lost in betting with its bytes", ignores("shoe-down"), BLIND_BETS),
    (EYE, "bet; stall past the countdown", ignores_bunched_draws, BLIND_BETS),
    (READER, "bet; stall for two cards", does_not_time_draws, DURABLE),
    (EYE, "bet; pulled card", ignores("card-pulled"), BLIND_BETS),
    (House(camera=True), "bet; card on camera", ignores_the_camera, BLIND_BETS),
    (EYE, "bet; draw; draw; reboot", trusts_the_clock_across_a_boot, DURABLE),
    (EYE, "bet; reboot", takes_an_unknown_silence_for_a_short_one, TRUE_RESULT),
    (EYE, "bet; link lost in betting for a moment", ignores_a_late_link, BLIND_BETS),
    (READER, "bet; draw; draw; twin", ignores("twin"), MONEY),
    (EYE, RESTORE, remembers_its_bets_after_a_fork, CREDIT),
    (READER, RESTORE, lists_nothing_to_reconcile, MONEY),
    (EYE, RESTORE.replace("restored", "rewound"), ignores_the_mark, DURABLE),
    (BANKED, f"{COUP}; {COUP}; save to be restored; go back", gives_a_repeat_a_new_id, MONEY),
    (WALLET, "slow wallet; bet; restart", forgets_the_reply_to_a_debit, DURABLE),
    (WALLET, f"{RESTORE}; reconcile every seat", seeds_every_start_alike, DURABLE),
    (CASHIER, f"{COUP}; cash-out seat-1", shows_the_last_players_coups, CREDIT),
    (CASHIER, "buy-in seat-1", gives_no_receipt, DURABLE),
    (CASHIER, "buy-in seat-1", tells_the_console_of_one_seat, DURABLE),
    (CASHIER, "buy-in seat-1", finds_fault_with_the_journal, DURABLE),
]


@pytest.mark.usefixtures("quick_pins")
@pytest.mark.parametrize(("house", "script", "plant", "invariant"), CASES)
def test_a_defence_holds_and_is_missed(tmp_path, monkeypatch, house, script, plant, invariant):
    assert play(tmp_path / "sound", house, script).results.recent[-1][1].stands
    plant(monkeypatch)
    with pytest.raises(Broken) as broken:
        play(tmp_path / "planted", house, script)
    assert broken.value.invariant == invariant
