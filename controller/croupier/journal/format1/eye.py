"""Lines the backlog up as today's table would have, and infers what an Angel Eye believes."""

from dataclasses import replace

from croupier.journal.format1.rows import Flags
from croupier_core import claims
from croupier_core.angel_eye import OPENING, POSITIONS, AngelEye, Meaning, hear
from croupier_core.hold_kinds import KINDS
from croupier_core.ledger import Claim, ShoeCard
from croupier_core.reports import PoweredUp
from croupier_core.state import Followed, Queued, Table

DEAL = 1  # the one that the device was in when the table last took a report


def with_claims(table: Table, flags: Flags) -> Table:
    leads = table.rules.shoe_leads
    table = _as_last_taken(table, flags) if leads else table.with_(followed=Followed())
    queue, behind = [], None
    for report, card in flags.backlog:
        meaning = hear(table.eye, report, card or 0) if leads else Meaning(table.eye, 0)
        table = table.with_(eye=meaning.then)
        if card:
            table, behind = _claimed(table, table.ledger[card], meaning.claim), card
        else:
            queue.append(Queued(report, behind, meaning.deal, meaning.card))
    return table.with_(queue=tuple(queue))


def _as_last_taken(table: Table, flags: Flags) -> Table:
    """Format 1 put each card where the device said, so its place stands for its claim."""
    said, passed = table.shoe_result, 0
    lying = table.cards or table.kept[:1]
    for card, at in zip(lying, claims.positions(table.cards) or OPENING, strict=False):
        if card.heard and at in POSITIONS:
            table = _claimed(table, card, Claim(DEAL, str(at[0]), at[1]))
            passed = max(passed, POSITIONS.index(at) + 1)
    # A surplus card that the room has seen came from a rebuilt coup, and the device dealt it.
    overdrawn = [card for card in table.surplus if card.seen is None]
    for card in overdrawn:
        table = _claimed(table, card, Claim(DEAL, "overdraw"))
    eye = AngelEye(DEAL, passed, tuple(card.id for card in overdrawn), flags.overdraw_played)
    # This coup's holds are the only trace of some frames.
    ruled = [each.code for each in table.ruled if each.coup == table.coup_id]
    codes = {*ruled, *flags.holds}
    if "face-changed" in codes:
        eye = replace(eye, passed=len(POSITIONS))
    if "shoe-restarted" in codes:
        eye, said = hear(eye, PoweredUp(), 0).then, None
    lost_draws = any(KINDS[code].lost_draws for code in codes) and not flags.astray
    if table.cards or lost_draws or "out-of-order" in ruled:
        followed = Followed(DEAL, table.coup_id, said)
    else:
        followed = Followed(DEAL if flags.astray and not table.kept else DEAL - 1)
    return table.with_(eye=hear(eye, said, 0).then if said else eye, followed=followed)


def _claimed(table: Table, card: ShoeCard, claim: Claim | None) -> Table:
    return table.with_(ledger=table.ledger.with_changed(replace(card, claim=claim)))
