"""Why a table holds, and what a supervisor may do about each. Every hold can be voided."""

from croupier_core.deciding.draft import Draft
from croupier_core.deciding.opening import close_betting, open_coup
from croupier_core.events.table import Held, Released
from croupier_core.games import game_of
from croupier_core.rules import Remedy
from croupier_core.standing import can_go_on_with
from croupier_core.state import Hold, Table

TEXTS = {
    "mismatch": "The camera and the shoe disagree about a card.",
    "misplaced-card": "The camera sees a card in the wrong hand.",
    "card-on-felt": "The camera sees a card that was not dealt.",
    "wrong-draw": "The cards were not drawn as the rules require.",
    "wrong-result": "The shoe's result does not match its cards.",
    "face-changed": "The shoe gave two readings of one card.",
    "ruling-contradicted": "The shoe contradicts a card that was ruled on.",
    "entry-contradicted": "The card keyed in is not the one that the shoe read.",
    "impossible-card": "More copies of a card have come out than the shoe holds.",
    "out-of-cards": "The shoe has too few cards to finish the coup.",
    "extra-card": "Extra card.",
    "unreadable-card": "The shoe could not read a card.",
    "shoe-restarted": "The shoe restarted during the coup.",
    "sequence-gap": "Messages from the shoe were lost.",
    "shoe-unheard": "The shoe went unheard, and cards may have left it.",
    "out-of-order": "The shoe reported a card that does not fit this coup.",
    "unfinished-coup": "The shoe left this coup before it was complete.",
    "ended-by-force": "The coup was ended by force on the shoe.",
    "cards-waiting": "Cards are waiting that may have been played in the last coup.",
    "card-reassigned": "A correction has given this coup's first card to the last.",
    "face-up-card": "A card is face up in the shoe. Draw it and set it aside.",
    "early-card": "A card was exposed while betting was open.",
    "two-cards": "Two cards came out together.",
    "wrong-hand": "A card was put on the wrong hand.",
    "dropped-card": "A card was dropped.",
    "equipment": "The dealer reports an equipment fault.",
    "equipment-changed": "The new settings cannot finish this coup.",
    "dispute": "The dealer asks for a ruling.",
}
CAMERA_HOLDS = ("mismatch", "misplaced-card", "card-on-felt")
LOST_DRAW_HOLDS = frozenset(("sequence-gap", "shoe-unheard"))
# These stand until a card is corrected, moved or disposed of, whatever a supervisor says.
LAYOUT_HOLDS = ("wrong-draw", "extra-card")
# After these the shoe's account of the coup is of no more use, so people finish it.
SHOE_LOST_HOLDS = ("out-of-order", "unfinished-coup", "ended-by-force", "shoe-restarted")
# A void on these also withdraws the shoe.
SHOE_ENDING_HOLDS = ("impossible-card", "out-of-cards", "equipment-changed")


def hold(draft: Draft, code: str) -> None:
    open_coup(draft)  # a ruling needs a coup to name
    close_betting(draft, "hold")
    draft.emit(Held(Hold(code, TEXTS[code])))
    draft.alert(code, TEXTS[code], "hold")


def release(draft: Draft, *waived: str) -> None:
    if draft.table.hold:
        draft.emit(Released(waived))
        draft.clear_alerts("hold")


def waiver(code: str) -> str:
    """The check that `resume` waives for the rest of the coup. Some are always made again."""
    if code in CAMERA_HOLDS:
        return "camera"
    return "ruling" if code in (*LAYOUT_HOLDS, "ruling-contradicted") else code


def may_have_lost_draws(table: Table, *being_waived: str) -> bool:
    waived = table.coup.waived if table.coup else ()
    return not LOST_DRAW_HOLDS.isdisjoint((*waived, *being_waived))


def may_resume(table: Table, code: str) -> bool:
    if code in ("wrong-hand", "misplaced-card"):
        return table.rules.wrong_hand == "rebuild"
    if code == "two-cards":
        return table.rules.two_cards == "fix-order"
    if code == "equipment-changed":  # once the table file has been put right
        return can_go_on_with(table, table.next_rules or table.rules)
    return code != "card-reassigned"


def disposals(table: Table, code: str) -> tuple[Remedy, ...]:
    """The house's remedies for the card that caused this hold."""
    rules, has_room = table.rules, len(table.kept) < 2 * len(game_of(table).hands) - 1
    remedies: tuple[Remedy, ...] = ()
    if code == "extra-card":
        # A surplus card comes from a rebuilt coup, so the room has seen it.
        unseen = () if table.surplus else (rules.surplus_card,)
        remedies = (*unseen, "burn", rules.exposed_card)
        remedies = tuple(r for r in remedies if has_room or r not in ("keep", "free-hand"))
    elif code == "face-up-card":
        drawn = table.draws_waiting or table.keyed or rules.face_up_card == "free-hand"
        remedies = (rules.face_up_card,) if drawn or table.follows_shoe else ()
    elif code == "early-card" and len(table.cards) == 1:
        remedies = (rules.exposed_card,)
    elif code == "early-card" and (table.cards or table.kept or table.surplus):
        remedies = ("free-hand",)
    if table.follows_shoe:  # it places the card itself, and would not follow a burn
        remedies = ("free-hand",) if remedies else ()
    return tuple(dict.fromkeys(remedies))
