"""The cards that a ruling names, put in their places so that none is played twice."""

from itertools import zip_longest

from croupier_core import commands
from croupier_core.deciding import holds
from croupier_core.deciding.draft import Draft, require
from croupier_core.events.coup import CardDealt, PersonRead, ThirdCardsReordered
from croupier_core.events.shoe import SetAsideCardPlayed
from croupier_core.games import GAMES, game_of
from croupier_core.games.base import Complete, Layout
from croupier_core.games.french import CARD, STAND
from croupier_core.state import Dealt, Finished, Hands, Table

HAND_SIZE_MAX = 3


def put_card(draft: Draft, ruled: commands.CardAt, code: str) -> None:
    """Replaces a reading, or adds a card that the shoe missed."""
    table, game = draft.table, game_of(draft.table)
    size = len(table.current.hand(ruled.hand))
    require(
        ruled.hand in game.hands and 0 <= ruled.index <= min(size, HAND_SIZE_MAX - 1),
        "A ruled card names one of the hands, and an index that is dealt or next.",
        "invalid",
    )
    if ruled.index < size:
        draft.emit(PersonRead(ruled.hand, ruled.index, ruled.card))
        return
    require(
        _may_add_a_card(table, code),
        "Another card is already out, and takes the next place. Correct only the cards that "
        "were dealt. If the shoe also missed a card, void the coup.",
        "invalid",
    )
    opening = len(table.cards) < 2 * len(game.hands)
    require(
        not opening or ruled.hand == game.hands[len(table.cards) % len(game.hands)],
        "List the missed cards in the order that they were dealt.",
        "invalid",
    )
    exposed = game.face_up(table.rules, ruled.index)
    draft.emit(CardDealt(Dealt(ruled.hand, person=ruled.card, exposed=exposed, unheard=True)))
    if ruled.hand == "player" and _lost_before_bankers_third(table, code):
        draft.emit(ThirdCardsReordered())


def play_cards_set_aside(draft: Draft, past: Finished, hands: Hands) -> None:
    """By shoe order, they are the cards by which the last coup dealt has grown."""
    table = draft.table
    dealt = (each for each in reversed(table.history) if any(each.result.hands.values()))
    if past is not next(dealt, None) or table.shoe_has_ended(past.result.shoe):
        return
    grown = sum(len(hands[hand]) - len(cards) for hand, cards in past.result.hands.items())
    if not table.cards:
        for _ in range(min(grown, len(table.kept) + len(table.surplus))):
            draft.emit(SetAsideCardPlayed())
    elif grown > 0 and table.cards[0].kept:
        holds.hold(draft, "card-reassigned")


def is_a_coup(past: Finished, hands: Hands) -> bool:
    game = GAMES[past.rules.game]
    if set(hands) != set(game.hands):
        return False
    rounds = zip_longest(*([(hand, card) for card in hands[hand]] for hand in game.hands))
    dealt = [entry for deal in rounds for entry in deal if entry]
    said = {hand: CARD if len(cards) == 3 else STAND for hand, cards in hands.items()}
    free = past.rules.banker_draw == "free"
    right = game.corrected(Layout(hands, choices=said, banker_free=free))
    in_order = game.allot([card for _, card in dealt], right) == tuple(hand for hand, _ in dealt)
    return in_order and game.next_step(right) == Complete()


def _may_add_a_card(table: Table, code: str) -> bool:
    """Not if it could be one that is already out, which would then be dealt again."""
    if table.kept or code == "extra-card":
        return False
    if table.surplus:
        return code in holds.LOST_DRAW_HOLDS
    return not table.draws_waiting or holds.may_have_lost_draws(table, code)


def _lost_before_bankers_third(table: Table, code: str) -> bool:
    """A leading shoe named Banker's third card itself, so Player's lost one came before it."""
    lost = table.rules.shoe_leads and holds.may_have_lost_draws(table, code)
    return lost and len(table.current.hand("banker")) == HAND_SIZE_MAX
