"""What a ruling on the cards would lead to, found by making it on a copy of the table.

Anybody at a console may ask, as often as they like. So the copy holds no concealed face, and no
answer can depend on one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from croupier_core.cards import DECK, Card
from croupier_core.commands import CardAt
from croupier_core.deciding import amendments, rulings
from croupier_core.deciding.declaring import ANYONE, Ruling
from croupier_core.deciding.draft import Draft, Refused, require
from croupier_core.games import GAMES, game_of
from croupier_core.games.base import Complete, Draw, Game, Layout
from croupier_core.games.french import CARD, STAND
from croupier_core.inputs import Request
from croupier_core.ledger import DISCARDED, ShoeCard
from croupier_core.public.hands import hand_view
from croupier_core.public.types import HandView
from croupier_core.rules import Remedy
from croupier_core.situation import layout, public_faces
from croupier_core.state import Finished, Hands, Table

Faces = Mapping[str, tuple[Card | None, ...]]


@dataclass(frozen=True)
class Preview:
    """The coup as the ruling would leave it or, if it would be refused, as it was given.

    `winner` and `outcomes` are set once it is complete. Until then `draws` may name the hand that
    gets the next card. `surplus` are the cards that the coup would no longer need, and `remedy` is
    what would be done with them. `cards` are those to send with `resume`.
    """

    hands: Mapping[str, HandView]
    winner: str | None = None
    outcomes: Mapping[str, str] = field(default_factory=dict)
    draws: str | None = None
    surplus: tuple[Card | None, ...] = ()
    remedy: Remedy | None = None
    cards: tuple[CardAt, ...] = ()


def preview(
    table: Table, coup: int, revision: int | None, hands: Faces
) -> tuple[Preview, Refused | None]:
    """Tries `correct` on that revision of a finished coup or, with none, `resume`."""
    past = table.finished(coup)
    game = GAMES[past.rules.game] if past else game_of(table)
    require(set(hands) == set(game.hands), "invalid/hand", names=", ".join(game.hands))
    require(all(len(f) <= amendments.HAND_SIZE_MAX for f in hands.values()), "invalid/place")
    hands = {hand: hands[hand] for hand in game.hands}
    given = Preview({hand: hand_view(faces) for hand, faces in hands.items()})
    named = {face for hand in game.hands for face in (*hands[hand], *public_faces(table, hand))}
    stand_in = next(card for card in DECK if card not in named)
    blind = _blinded(table, stand_in)
    try:
        if revision is None:
            require(past is None, "stale/missing", command="preview", field="revision")
            return _resumed(blind, coup, hands, stand_in), None
        _try(blind, rulings.Correct(coup, revision, _whole(hands), **ANYONE))
        return _complete(game, given, _whole(hands)), None
    except Refused as refusal:
        return replace(given, draws=_short_hand(past, hands) if past else None), refusal


def _blinded(table: Table, stand_in: Card) -> Table:
    """Every concealed face becomes the stand-in, a card that is neither asked about nor on show."""

    def blind(card: ShoeCard) -> ShoeCard:
        if card.shown or (card.seen and card.place == DISCARDED):  # a correction may call it back
            return card
        return replace(card, shoe=card.shoe and stand_in, person=card.person and stand_in)

    return table.with_(ledger=replace(table.ledger, cards=tuple(map(blind, table.ledger.cards))))


def _try(table: Table, ruling: Ruling) -> None:
    ruling.carry_out(Draft(table), Request("", "dealer", "", ruling))


def _whole(hands: Faces) -> Hands:
    require(not any(None in faces for faces in hands.values()), "invalid/no-coup")
    return {hand: tuple(filter(None, faces)) for hand, faces in hands.items()}


def _complete(game: Game, shown: Preview, hands: Hands) -> Preview:
    mark = game.mark(hands)
    return replace(shown, winner=mark.winner if mark else None, outcomes=game.outcomes(hands))


def _short_hand(past: Finished, hands: Faces) -> str | None:
    """The hand that the drawing rules would give another card."""
    if any(len(faces) < 2 or None in faces for faces in hands.values()):
        return None
    game, free = GAMES[past.rules.game], past.rules.banker_draw == "free"
    said = {hand: CARD if len(faces) > 2 else STAND for hand, faces in hands.items()}
    step = game.next_step(game.corrected(Layout(hands, choices=said, banker_free=free)))
    return step.hand if isinstance(step, Draw) else None


def _resumed(table: Table, coup: int, hands: Faces, stand_in: Card) -> Preview:
    finding, game = rulings.held_for(table, coup), game_of(table)
    ruled = _changed_cards(table, hands)
    require(ruled, "invalid/same-cards")
    _try(table, rulings.Resume(coup, ruled, **ANYONE))
    draft = Draft(table)
    left_over = amendments.put_cards(draft, ruled, finding)
    # A kept card is turned up as it is dealt, but all that the copy has of it is the stand-in.
    laid = layout(draft.table)
    faces = {h: tuple(None if f == stand_in else f for f in fs) for h, fs in laid.faces.items()}
    step = game.next_step(replace(laid, faces=faces))
    shown = Preview(
        hands={hand: hand_view(faces[hand]) for hand in game.hands},
        draws=step.hand if isinstance(step, Draw) else None,
        surplus=tuple(None if card.shown == stand_in else card.shown for card in left_over),
        remedy=amendments.clear_left_over(draft, left_over),
        cards=ruled,
    )
    return _complete(game, shown, _whole(faces)) if step == Complete() else shown


def _changed_cards(table: Table, hands: Faces) -> tuple[CardAt, ...]:
    """In the order of the deal."""
    changed = []
    for hand, faces in hands.items():
        recorded = public_faces(table, hand)
        require(len(faces) >= len(recorded), "invalid/place")
        changed += [
            CardAt(hand, index, face)
            for index, face in enumerate(faces)
            if face and (face,) != recorded[index : index + 1]
        ]
    return tuple(sorted(changed, key=lambda each: each.index))
