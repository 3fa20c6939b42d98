"""What today's core needs in order to go on, which format 1 kept as flags or not at all.

It derives its holds from the ledger, so it must find the one that stood, and none that is over.
"""

from dataclasses import replace

from croupier.journal.format1.eye import with_claims
from croupier.journal.format1.rows import Flags
from croupier_core import verdicts
from croupier_core.findings import contradiction, reconcile
from croupier_core.games import game_of
from croupier_core.ledger import IN_SHOE, Cards, ShoeCard
from croupier_core.multiset import either, without
from croupier_core.situation import progress
from croupier_core.state import Finding, Lapse, Table


def carried_over(table: Table, flags: Flags) -> Table:
    table = _with_known_cards(with_claims(table, flags), flags)
    if table.coup:
        table = table.with_coup(camera_waited=progress(table) if flags.camera_waited else 0)
    if table.by_hand and table.cards and not table.rules.shoe_leads:
        # Format 1 dropped what the reader sent meanwhile.
        table = table.with_(lapse=Lapse(table.ledger.numbered + 1))
    if table.coup and table.rules.camera and flags.camera_overruled:
        table = _with_sightings_dismissed(table)
    table = _with_rulings(table)
    for code in flags.holds:
        table = _held_for(table, code)
    return table


def _with_known_cards(table: Table, flags: Flags) -> Table:
    """A free hand was a flag. Now it follows from a card that the room has seen."""
    if flags.known_card is not None:
        table, _ = _seen(table, table.cards[flags.known_card :][:1], table.coup_id)
    undealt = table.coup is not None and table.coup.free and not table.cards
    if undealt or flags.free_hand:
        coup = table.coup_id if undealt else table.coups_opened + 1
        if not any(card.known_to(coup) for card in table.ledger.upcoming):
            table, _ = _seen(table, (), coup)
    return table


def _seen(table: Table, cards: Cards, by_coup: int) -> tuple[Table, Cards]:
    """These cards or, with none, the next from the shoe."""
    ledger = table.ledger
    cards = cards or (table.waiting + ledger.at(IN_SHOE))[:1]
    if not cards:
        cards = (ShoeCard(ledger.numbered + 1, table.shoe.number, IN_SHOE),)
        ledger = ledger.with_new(cards[0], before=None)
    for card in cards:
        ledger = ledger.with_changed(replace(card, seen=min(card.seen or by_coup, by_coup)))
    return table.with_(ledger=ledger), cards


def _with_sightings_dismissed(table: Table) -> Table:
    seen, dismissed = {}, {}
    for hand in game_of(table).hands:
        earlier = table.current.seen.get(hand, ())
        sightings = either(earlier, verdicts.in_sight(table, hand))
        dismissed[hand] = without(sightings, verdicts.shown(table, hand))
        seen[hand] = without(earlier, dismissed[hand])
    return table.with_coup(seen=seen, dismissed=dismissed)


def _with_rulings(table: Table) -> Table:
    """Format 1 waived a whole code for the rest of a coup. A ruling now names its card."""
    # While a coup follows the shoe, a face that contradicts a ruling has yet to be ruled on.
    unruled = table.cards if table.follows_shoe else ()
    overruled = (card for card in table.ledger.amended if card.overruled and card not in unruled)
    ruled = [contradiction(card) for card in overruled if card.place.coup]
    over = {each.code for each in table.ruled if each.coup == table.coup_id}
    # Format 1 held at once for these, so either it still does or they are over.
    over |= {"unreadable-card", "cards-waiting"}
    found = reconcile(table)
    ruled += [each for each in found if each.cards and each.code in over]
    if announced := table.hold and _latest(found, table.hold.code, table.coup_id):
        ruled = [each for each in ruled if each != announced]
    return table.with_(ruled=tuple(dict.fromkeys((*table.ruled, *ruled))))


def _latest(found: list[Finding], code: str, coup: int) -> Finding | None:
    return next((each for each in reversed(found) if (each.code, each.coup) == (code, coup)), None)


def _held_for(table: Table, code: str) -> Table:
    """One that the ledger does not show stands as an incident, until it is ruled on."""
    coup, cards = table.current.id, table.cards
    for finding in reconcile(table):
        if (finding.code, finding.coup) == (code, coup):
            return table.with_(hold=finding)
    named: Cards = ()
    match code:
        case "face-up-card":
            table, named = _seen(table, (), coup)
        case "early-card":
            table, named = _seen(table, cards or table.kept + table.surplus, coup)
        case "extra-card":
            named = (table.surplus + table.waiting)[:1]
        case "unreadable-card":
            named = cards[-1:]
    finding = Finding(code, coup, tuple(card.id for card in named))
    return table.with_(hold=finding, incidents=(*table.incidents, finding))
