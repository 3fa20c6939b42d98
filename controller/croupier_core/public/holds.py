"""The hold that the console shows, with what a supervisor needs in order to rule on it."""

from croupier_core import verdicts
from croupier_core.commands import CardAt
from croupier_core.deciding import amendments, holds, voiding
from croupier_core.deciding.draft import Draft
from croupier_core.games import game_of
from croupier_core.games.base import Draw
from croupier_core.hold_kinds import KINDS
from croupier_core.public.hands import hand_view, reading, readings
from croupier_core.public.types import CameraRuling, Hold
from croupier_core.situation import layout
from croupier_core.state import Finding, Table


def hold_view(table: Table, finding: Finding) -> Hold:
    kind, past = KINDS[finding.code], table.finished(finding.coup)
    if past:
        cards = table.ledger.of_coup(finding.coup)
        read = {
            h: tuple(reading(table, c) for c in cards if c.hand == h) for h in past.result.hands
        }
    else:
        read = {hand: readings(table, hand) for hand in game_of(table).hands}
    return Hold(
        code=finding.code,
        text=kind.text,
        coup=finding.coup,
        revision=past.result.revision if past else None,
        readings=read,
        amendable=kind.resume == "with-cards",
        camera_ruling=_camera_ruling(table, finding) if finding.code == "mismatch" else None,
        about_bets=kind.about_bets,
        correctable=not past and holds.may_resume(table, finding.code),
        discardable=bool(table.waiting) and not kind.ends_shoe and _void_keeps_cards(table),
    )


def _void_keeps_cards(table: Table) -> bool:
    def left(*, discard_waiting: bool) -> list[int]:
        draft = Draft(table)
        voiding.clear_cards(draft, discard_waiting=discard_waiting)
        return [card.id for card in draft.table.ledger.upcoming]

    return left(discard_waiting=False) != left(discard_waiting=True)


def _camera_ruling(table: Table, finding: Finding) -> CameraRuling:
    """Tries the ruling on a copy of the table, short of dealing any card that is concealed."""
    game = game_of(table)
    ruled = tuple(
        CardAt(hand, index, check.camera)
        for hand in game.hands
        for index, check in enumerate(verdicts.checks(table, hand))
        if check.verdict == "mismatch" and check.camera
    )
    draft = Draft(table)
    left_over = amendments.put_cards(draft, ruled, finding)
    then = layout(draft.table)
    step = game.next_step(then)
    return CameraRuling(
        cards=ruled,
        hands={
            hand: hand_view(tuple(c.shown for c in draft.table.hand(hand))) for hand in game.hands
        },
        draws=step.hand if isinstance(step, Draw) else None,
        surplus=tuple(card.shown for card in left_over),
        remedy=amendments.clear_left_over(draft, left_over),
    )
