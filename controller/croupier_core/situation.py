"""Where the coup stands: questions that both decisions and prompts ask."""

from croupier_core import verdicts
from croupier_core.cards import Card
from croupier_core.games import GAMES, game_of
from croupier_core.games.base import Complete, Layout, Step, Unread
from croupier_core.ledger import Moment, ShoeCard
from croupier_core.rules import MoneySource, Rules
from croupier_core.state import Coup, Table


def public_faces(table: Table, hand: str) -> tuple[Card | None, ...]:
    """Exposed faces, and the camera's reading where the shoe's is withheld or still secret."""
    if not (table.coup and table.coup.seen):
        return tuple([card.shown for card in table.hand(hand)])
    pairs = zip(table.hand(hand), verdicts.checks(table, hand), strict=True)
    return tuple(card.shown or check.camera for card, check in pairs)


def layout(table: Table) -> Layout:
    coup, hands = table.coup or Coup(0), game_of(table).hands
    # The camera's faces may prompt a draw only if the shoe will check them afterwards.
    if table.follows_shoe and table.shoe_result is None:
        faces = {hand: public_faces(table, hand) for hand in hands}
    else:
        faces = {hand: tuple([card.shown for card in table.hand(hand)]) for hand in hands}
    concealed = frozenset([card.hand for card in table.cards if not card.exposed])
    return Layout(faces, concealed, coup.choices, table.rules.banker_draw == "free")


def may_show_shoes_reading(table: Table, card: ShoeCard) -> bool:
    """A keyed face may be a slip for a card that is face down, or out of step with the reader."""
    if not (card.shown and card.keyed and card.place.coup == table.coup_id):
        return bool(card.shown)
    opened = len(table.cards) >= opening_size(table) or game_of(table).face_up(table.rules, 0)
    return opened and all(each.exposed for each in table.cards)


def opening_size(table: Table) -> int:
    return 2 * len(game_of(table).hands)


def now(table: Table) -> Moment:
    return table.coup.id if table.coup and table.coup.betting else table.coups_opened + 1


def is_free_hand(table: Table) -> bool:
    """Whether this coup, or between coups the next, can take no wagers."""
    if table.coup and table.coup.free:
        return True
    opening = table.ledger.upcoming[: opening_size(table)]
    return not table.cards and any(card.known_to(table.coup_id) for card in opening)


def is_burning(table: Table) -> bool:
    """Whether the next card out belongs to a burn."""
    if table.shoe.stage in ("absent", "ended"):
        return table.rules.burn != 0 and not table.cards
    return table.shoe.stage != "playing"


def awaits_cut_card(table: Table) -> bool:
    """It may come during a burn that a ruling called for, but not during the opening one."""
    shoe = table.shoe
    in_play = shoe.stage in ("burning", "unread") and bool(shoe.coups or table.cards)
    return not shoe.cut and (shoe.stage == "playing" or in_play)


def next_step(table: Table) -> Step:
    return game_of(table).next_step(layout(table))


def cards_complete(table: Table) -> bool:
    """Every card is out and exposed, and the shoe has no more to say."""
    if table.coup is None or (table.follows_shoe and table.shoe_result is None):
        return False
    return next_step(table) == Complete()


def camera_counts(table: Table) -> bool:
    """False once a supervisor has overruled it in this coup."""
    return table.uses_camera and not table.current.dismissed


def camera_agrees(table: Table) -> bool:
    return camera_counts(table) and verdicts.all_match(table)


def progress(table: Table) -> int:
    """Grows with each card that is dealt or turned, as each gives the camera its time afresh."""
    return sum(1 + card.exposed for card in table.cards)


def awaits_camera(table: Table) -> bool:
    """The camera is working, and has not yet had its time to read the cards."""
    if table.coup is None or table.hold or not (camera_counts(table) and table.felt.up):
        return False
    if table.coup.camera_waited == progress(table):
        return False
    if cards_complete(table):
        return not verdicts.all_match(table)
    return table.follows_shoe and isinstance(next_step(table), Unread)


def needs_confirming(table: Table) -> bool:
    unverified = table.uses_camera and not camera_agrees(table)
    return table.rules.confirm == "dealer" or table.current.by_hand or unverified


def pays_in_chips(table: Table, coup: int | None = None) -> bool:
    """The croupier enters the stakes and moves the money, so no wallet must hear of it.

    Money for a past coup moves as that coup's did, whatever the table's rules are by now.
    """
    then = (table.finished(coup) if coup else None) or table
    return then.bank is not None and then.rules.betting == "chips"


def source_of(table: Table, coup: int | None) -> MoneySource | None:
    """As for chips, money for a past coup moves as that coup's did."""
    return ((table.finished(coup) if coup else None) or table).rules.money


def can_go_on_with(table: Table, rules: Rules) -> bool:
    """Whether the equipment of these rules can deal the rest of the shoe by the table's own."""
    if rules.source == "results":
        return table.rules.betting == "chips" and not (table.bank or table.cards)
    zones_fit = not rules.camera or GAMES[rules.game].hands == game_of(table).hands
    return zones_fit and not (rules.shoe_leads and table.bank)


def player_of(table: Table, hand: str) -> str | None:
    """The seat that answers for a hand."""
    if table.bank is None:
        return None
    return table.bank.holder if hand == "banker" else table.bank.players.get(hand)


def bank_turn(table: Table) -> str:
    """Changes whenever the question about the bank does, so that a late answer is stale."""
    return f"{table.coups_opened}.{table.bank.turn if table.bank else 0}"


def turn(table: Table) -> str:
    """Changes with every keyed-in card or outcome, so that none can be taken twice."""
    shoe, keyed = table.shoe, sum(card.person is not None for card in table.cards)
    last = table.last_finished
    counts = (shoe.number, last, shoe.coups, table.cards_drawn, shoe.burn_left, keyed)
    return ".".join(map(str, (*counts, len(table.cards))))
