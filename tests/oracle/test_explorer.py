"""Short explorations, and a planted bug for each invariant to show that it can fail."""

import pytest

from croupier_core import findings
from croupier_core.deciding import amendments, results
from croupier_core.ledger import ShoeCard
from croupier_core.public import views
from tests.oracle import broken
from tests.oracle.explorer import Explorer, replay, report
from tests.oracle.house import TABLES

ON_A_READER = {
    "unreadable card", "overdraw", "strays", "swapped card", "camera down",
    "closing", "rescan", "resume with cards", "play_without_camera", "dispose_card: keep",
}  # fmt: skip
ON_AN_ANGEL_EYE = {
    "misread", "lost frame", "garbled link", "shoe restarts", "wrong draw", "face-up card",
    "closing", "correct", "rebuild", "deal_by_hand", "void and discard", "dispose_card: free-hand",
}  # fmt: skip


@pytest.mark.parametrize(
    ("table", "among_the_moves"),
    [
        pytest.param("reader/squeezed/camera", ON_A_READER, marks=pytest.mark.slow),
        ("angel-eye/face-up/no-camera", ON_AN_ANGEL_EYE),
    ],
)
def test_one_departure_breaks_no_invariant(table, among_the_moves):
    found = Explorer(TABLES[table], k=1).run()
    assert not found.breaches, report(TABLES[table], found)
    assert among_the_moves <= set(found.taken)


@pytest.mark.slow
def test_a_slip_after_a_ruling_on_lost_frames_breaks_no_invariant():
    house = TABLES["withholding/face-up/no-camera"]
    only = {"lost frame", "waiting card ruled in", "slip"}
    found = Explorer(house, k=3, abridged=True, only=only).run()
    assert not found.breaches, report(house, found)
    assert only <= set(found.taken)


def lets_a_later_coup_keep_a_card_that_was_taken(patch):
    patch.setattr(findings, "_reassigned", lambda table: ())


def ignores_the_face_that_a_supervisor_gives(patch):
    patch.setattr(amendments, "rule_face", lambda *_: None)


def keeps_the_wagers_on_a_known_card(patch):
    patch.setattr(results, "_turns_on_a_known_card", lambda table: False)


def does_not_settle_a_correction(patch):
    patch.setattr(results, "_settle_again_with_house", lambda *_: None)


def shows_every_face(patch):
    patch.setattr(ShoeCard, "shown", property(lambda card: card.face))


def offers_no_void(patch):
    offers = views.offers
    patch.setattr(views, "offers", lambda t: tuple(o for o in offers(t) if o["type"] != "void"))


@pytest.mark.parametrize(
    ("plant", "table", "invariant"),
    [
        (lets_a_later_coup_keep_a_card_that_was_taken, "manual/face-up", broken.ONE_PLACE),
        (ignores_the_face_that_a_supervisor_gives, "reader/face-up", broken.TRUE_RESULT),
        (keeps_the_wagers_on_a_known_card, "angel-eye/face-up", broken.BLIND_BETS),
        (does_not_settle_a_correction, "manual/face-up", broken.MONEY),
        (shows_every_face, "reader/squeezed", broken.SECRECY),
        (offers_no_void, "manual/face-up", broken.WAY_BACK),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, table, invariant):
    house = TABLES[f"{table}/no-camera"]
    with monkeypatch.context() as patch:
        plant(patch)
        found = Explorer(house, k=1).run(until=invariant)
    traces = [trace for breach, trace in found.breaches.values() if breach.invariant == invariant]
    assert traces, found.breaches
    assert not any(line.startswith("Broken") for line in replay(house, traces[0]))
