"""Each hazard and fork through the real loop and SQLite: sound, and broken without its defence."""

import itertools

import pytest

from croupier.journal import mark
from croupier.table import health, pace, queries
from croupier_core import doubts
from croupier_core.deciding import doubting, draws, starting
from croupier_core.events.table import Forked
from croupier_core.inputs import ShoeBack
from tests.oracle import dealer, departures, forks, shoe
from tests.oracle.broken import BLIND_BETS, CREDIT, DURABLE, MONEY, TRUE_RESULT, Broken
from tests.oracle.house import STACKS, House, stack
from tests.oracle.world import Move, World
from tests.torture.wire import Wire

EYE, READER = House(shoe="angel-eye"), House(shoe="reader")
BANKED = House("chemin-de-fer", squeezed=True)
COUP = "deal on"


def play(folder, house, script):
    """Then a dealer and a supervisor play two more coups, and void only if they must."""
    wire = Wire(folder, house, seed=0)
    try:
        cards = stack("AS AH " * house.angel_eye + STACKS[house.game])
        world = World(house, *cards, tap=wire.mirror)
        world.play(Move("new shoe", shoe.start))
        for step in (*script.split("; "), COUP, COUP):
            _deal_on(world) if step == COUP else world.play(_moves(world)[step])
        wire.catch_up()
        wire.check_paid_out(world.book.paid_out)
    finally:
        wire.crash()
    return world


def _moves(world):
    normal = dealer.moves(world)
    saves = [Move(f"save to be {cause}", forks.save, (cause,)) for cause in forks.CAUSES]
    every = [*normal, *departures.moves(world, normal), *saves, Move("go back", forks.go_back)]
    return {str(move): move for move in every}


def _deal_on(world):
    ended = world.ended
    while world.ended == ended:
        last_resorts = ("close betting", "void", "void and discard")
        world.play(min(dealer.moves(world), key=lambda move: move.name in last_resorts))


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
]


@pytest.mark.usefixtures("quick_pins")
@pytest.mark.parametrize(("house", "script", "plant", "invariant"), CASES)
def test_a_defence_holds_and_is_missed(tmp_path, monkeypatch, house, script, plant, invariant):
    assert play(tmp_path / "sound", house, script).results.recent[-1][1].stands
    plant(monkeypatch)
    with pytest.raises(Broken) as broken:
        play(tmp_path / "planted", house, script)
    assert broken.value.invariant == invariant
