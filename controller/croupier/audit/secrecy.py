"""Which entries may be shown whole. The rest are sealed: only what the room saw is shown."""

from croupier.audit.journal_view import Checkpoint, JournalView, Played, has_backlog
from croupier_core.events.shoe import ShoeEnded
from croupier_core.ledger import BURNED, IN_SHOE, LEFT
from croupier_core.state import Table


def unsealed_through(journal: JournalView) -> int:
    """The last entry up to which every byte and card belongs to a shoe that has ended.

    That can be well before the end of the shoe, as the next one's cards may have been waiting.
    A shoe that is dealt from after its end is in play again, and so is sealed again.
    """
    last_ended = _last_ended(journal)
    if last_ended < 1:
        return 0
    for start in reversed(journal.checkpoints):
        if start.shoe <= last_ended and (found := _last_clear_entry(journal, start, last_ended)):
            return found
    return 0


def conceals(table: Table) -> bool:
    """Whether a card that nobody has exposed may be lying in the camera's view."""
    for card in reversed(table.ledger.cards):
        if card.of_shoe != table.shoe.number or card.place.coup not in (0, table.coup_id):
            break  # the earlier ones have been swept
        if not (card.exposed or card.place in (BURNED, IN_SHOE, LEFT)):
            return True
    return any(not card.exposed for card in table.kept + table.surplus)


def _last_ended(journal: JournalView) -> int:
    """A shoe that was joined in play may be the one before it, under a new number."""
    shoe = journal.table.shoe
    if shoe.stage == "ended":
        return shoe.number
    in_play = shoe.number
    while in_play > 1 and journal.table_at(journal.start_of_shoe(in_play)).shoe.partial:
        in_play -= 1
    return in_play - 1


def _last_clear_entry(journal: JournalView, start: Checkpoint, shoe: int) -> int:
    found = clear = 0
    noisy = False  # bytes that the table made nothing of may be the next shoe's
    for played in journal.play(start):
        if played.entry.raw:
            noisy = played.entry.source != "shoe" or played.before.by_hand
        if _ends_and_no_more(played, shoe) and not noisy:
            found = played.number
        elif any(_ends(step.event, step.after, shoe) for step in played.steps):
            found = clear
        if played.after.shoe.number > shoe:
            break
        if not (has_backlog(played.after) or noisy):
            clear = played.number
    return found


def _ends(event: object, after: Table, shoe: int) -> bool:
    return isinstance(event, ShoeEnded) and after.shoe.number <= shoe


def _ends_and_no_more(played: Played, shoe: int) -> bool:
    ends = [step.after for step in played.steps if _ends(step.event, step.after, shoe)]
    if not ends or has_backlog(ends[-1]):
        return False
    then, now = ends[-1], played.after
    return (now.shoe, now.cards_drawn) == (then.shoe, then.cards_drawn) or not now.cards_drawn
