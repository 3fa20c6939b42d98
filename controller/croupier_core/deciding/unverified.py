"""Tells the dealer when the camera, whatever its health, has stopped verifying coups."""

from itertools import takewhile

from croupier_core.deciding.draft import Draft
from croupier_core.phrases import phrase
from croupier_core.state import Finished, Table

COUPS_TO_ALERT = 3
COUPS_TO_REMIND = 10
SOURCE = "unverified"


def review(draft: Draft) -> None:
    """Call as a result goes out."""
    run = _unverified_run(draft.table)
    reminder = run > COUPS_TO_ALERT and draft.table.shoe.coups % COUPS_TO_REMIND == 0
    if run == COUPS_TO_ALERT or reminder:
        draft.alert(phrase("camera-unverified"), SOURCE)
    elif run == 0:
        draft.clear_alerts(SOURCE)


def _unverified_run(table: Table) -> int:
    """A coup that was voided in play gave the camera nothing to verify, and is passed over."""
    played = (past for past in reversed(table.history) if not _voided_in_play(past))
    return sum(1 for _ in takewhile(_went_unverified, played))


def _voided_in_play(past: Finished) -> bool:
    return past.result.status == "void" and past.result.revision == 1


def _went_unverified(past: Finished) -> bool:
    """A revised result no longer says what had checked it."""
    result = past.result
    expected = past.rules.camera and not result.without_camera
    return expected and result.revision == 1 and "camera" not in result.checked_by
