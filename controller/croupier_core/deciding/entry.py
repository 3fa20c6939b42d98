"""Cards and outcomes that the dealer keys in."""

from croupier_core import commands
from croupier_core.deciding import reader, results
from croupier_core.deciding.draft import Draft, Refused, require
from croupier_core.deciding.holds import hold
from croupier_core.deciding.opening import begin_dealing
from croupier_core.events.coup import EntryMade, EntryUndone, PersonRead
from croupier_core.events.shoe import BurnSet, CutCardDrawn, PlayResumed, ShoeExtended
from croupier_core.games import game_of
from croupier_core.games.base import Draw, Unread
from croupier_core.inputs import Request
from croupier_core.roads import Mark
from croupier_core.standing import is_burning, next_step, turn
from croupier_core.state import Finished, Keyed, Table

NO_FACE = "Give the card, as `card`."


def enter_card(draft: Draft, command: commands.EnterCard, _: Request) -> None:
    table, card = draft.table, command.card
    _check_turn(table, command.turn)
    step = next_step(table)
    if table.shoe.stage == "unread":
        if card is None:
            raise Refused("invalid", NO_FACE)
        draft.emit(BurnSet(reader.burn_count(card), card))
    elif isinstance(step, Unread) and not table.follows_shoe:
        if card is None:
            raise Refused("invalid", NO_FACE)
        # An unread third card may lie beside two that are still face down.
        unread = [dealt.exposed and not dealt.face for dealt in table.current.hand(step.hand)]
        draft.emit(PersonRead(step.hand, unread.index(True), card))
        draft.emit(EntryMade(Keyed(step.hand, unread.index(True), new=False)))
    elif not table.keyed:
        raise Refused("not-now", "The shoe supplies the cards. A supervisor can allow keying in.")
    elif is_burning(table):
        reader.burn(draft, card)
        while card is None and draft.table.shoe.stage == "burning":  # nobody sees these
            reader.burn(draft, None)
    elif isinstance(step, Draw):
        index = len(table.coup.hand(step.hand)) if table.coup else 0
        require(card or not game_of(table).face_up(table.rules, index), NO_FACE, "invalid")
        reader.deal(draft, person=card)
        hand = draft.table.cards[-1].hand
        index, drawn = len(draft.table.current.hand(hand)) - 1, not draft.table.cards[-1].unheard
        draft.emit(EntryMade(Keyed(hand, index, new=True, surplus=drawn)))
        if draft.table.cards[-1].overruled:
            hold(draft, "entry-contradicted")
    else:
        raise Refused("not-now", "No card is called for. Follow the prompt.")


def undo_card(draft: Draft, command: commands.UndoCard, _: Request) -> None:
    table = draft.table
    _check_turn(table, command.turn)
    require(table.keyed and _may_undo(table), "Nothing keyed in can be taken back now.")
    draft.emit(EntryUndone())


def enter_result(draft: Draft, command: commands.EnterResult, _: Request) -> None:
    require(draft.table.rules.source == "results", "This table takes cards, not outcomes.")
    _check_turn(draft.table, command.turn)
    begin_dealing(draft)
    mark = Mark(command.winner, command.player_pair, command.banker_pair, command.natural)
    results.finish_as(draft, mark)


def undo_result(draft: Draft, command: commands.UndoResult, _: Request) -> None:
    table = draft.table
    require(table.rules.source == "results", "At this table a supervisor corrects results.")
    last = last_standing(table)
    if last is None or last.result.coup != command.coup:
        raise Refused("stale", "Only the last result of this shoe can be taken back.")
    require(not last.bets, "Bets were settled on that coup. A supervisor must void it.")
    results.revise(draft, last, None)
    # The coup is to be entered again, and must not push the last hand into the next shoe.
    if table.shoe.stage == "ended":
        draft.emit(PlayResumed())
    elif table.shoe.extended:
        draft.emit(ShoeExtended(earned=False))
    elif table.shoe.coups_left:
        draft.emit(CutCardDrawn(table.shoe.coups_left + 1))


def last_standing(table: Table) -> Finished | None:
    last = next((past for past in reversed(table.history) if past.result.status != "void"), None)
    return last if last and last.result.shoe == table.shoe.number else None


def _may_undo(table: Table) -> bool:
    if not (table.coup and table.coup.entries):
        return False
    last = table.coup.entries[-1]
    # A reader that has come back to life may have dealt on.
    return not last.new or table.coup.hand(last.hand)[last.index] is table.cards[-1]


def _check_turn(table: Table, given: str) -> None:
    require(given == turn(table), "The table has moved on. Use the latest offer's turn.", "stale")
    require(not table.hold, "The table is held. A supervisor must rule first.")
