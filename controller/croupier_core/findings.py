"""Compares the ledger with the tableau, the shoe's claims and the camera, and finds what is amiss.

Only faces that are shown are compared: a hold must not betray a concealed card.
"""

from collections.abc import Callable, Iterator

from croupier_core import claims, verdicts
from croupier_core.angel_eye import OPENING, POSITIONS
from croupier_core.doubts import is_twinned
from croupier_core.games import game_of
from croupier_core.games.base import Complete, Draw, Reveal
from croupier_core.ledger import DISCARDED, ShoeCard
from croupier_core.situation import (
    cards_complete,
    is_burning,
    layout,
    may_show_shoes_reading,
    next_step,
    opening_size,
)
from croupier_core.state import Finding, Table

Found = Iterator[Finding]


def reconcile(table: Table) -> list[Finding]:
    """Every finding that lacks a ruling. The one that the room was told of stays first."""
    found = dict.fromkeys(table.incidents)
    for check in _checks(table):
        for finding in check(table):
            found[finding] = None
    return sorted(found, key=lambda finding: finding != table.hold)


def _checks(table: Table) -> list[Callable[[Table], Found]]:
    """Leaves out those that have nothing to look at, as this runs twice for every card."""
    amended, waiting = bool(table.ledger.amended), bool(table.waiting)
    judged = _can_judge_layout(table)
    wanted = {
        _twinned: table.doubts,
        _drawn_while_closed: table.period.closed,
        _adrift: table.shoe.adrift,
        _reassigned: amended,
        _unreadable: table.rules.source == "reader",
        _contradicted: amended,
        _waiting_may_be_played: waiting and not table.cards,
        _waiting_may_be_run_out: waiting and not table.cards,
        _dealt_twice: table.cards,
        _ruled_a_card_early: amended,
        _camera_objects: judged and table.current.seen,
        _impossible: judged,
        _wrong_draw: judged,
        _unfinished: judged and table.shoe_result,
        _keyed_past_the_shoe: judged and waiting,
        _out_of_cards: judged,
        _extra_card: judged and not table.rules.shoe_leads,
        _wrong_result: table.followed.result,
        _misfit: table.follows_shoe,
    }
    return [check for check, applies in wanted.items() if applies]


def contradiction(card: ShoeCard) -> Finding:
    code = "entry-contradicted" if card.keyed else "ruling-contradicted"
    return Finding(code, card.place.coup, (card.id,))


def is_wrongly_drawn(table: Table) -> bool:
    drawn = len(table.cards) - opening_size(table)
    if drawn < 0 or not (drawn or table.current.choices):
        return False
    faces, game = [card.shown for card in table.cards], game_of(table)
    if None in faces:
        return False
    played = layout(table)
    right = game.corrected(played)
    if game.allot(list(filter(None, faces)), right) != tuple(card.hand for card in table.cards):
        return True
    misspoke = any(right.choices.get(asked) != said for asked, said in played.choices.items())
    return misspoke and game.next_step(right) != Complete()


def _can_judge_layout(table: Table) -> bool:
    """Not while the shoe has faces still to give."""
    withheld = table.follows_shoe and table.shoe_result is None
    return bool(table.cards) and not (withheld and any(card.face is None for card in table.cards))


def _unless_ruled(table: Table, finding: Finding) -> Found:
    """A ruling on cards goes with them, whichever coup they are in by now."""
    about = finding.cards or finding.coup
    if all((each.code, each.cards or each.coup) != (finding.code, about) for each in table.ruled):
        yield finding


def _counts_in(table: Table, coup: int, card: ShoeCard) -> bool:
    """Whether that coup is in progress, or has the card in a result that stands."""
    if coup == table.coup_id:
        return True
    past = table.finished(coup)
    return past is not None and past.result.status != "void" and card.id in past.result.cards


def _counts(table: Table, card: ShoeCard) -> bool:
    return _counts_in(table, card.place.coup, card)


def _twinned(table: Table) -> Found:
    """Whatever money this controller went on to move, the other might move again."""
    if is_twinned(table) and (table.bets_stand or table.has_accounts):
        yield Finding("twin", table.coup_id)


def _drawn_while_closed(table: Table) -> Found:
    """A burn may go on. The rest of a deal that was given up goes by, as it always does."""
    if table.keyed and is_burning(table):  # a leading shoe may take such a burn for a deal
        drawn = False
    elif table.rules.shoe_leads:
        said = map(claims.claim_of, claims.waiting_of_this_shoe(table))
        drawn = any(c.to != "overdraw" and not claims.is_spent(table, c.deal) for c in said)
    else:
        drawn = table.cards_are_out and not is_burning(table)
    if drawn or table.cards:
        yield Finding("drawn-while-closed", table.coup_id)


def _adrift(table: Table) -> Found:
    if table.waiting:
        yield Finding("shoe-adrift", table.coup_id)


def _reassigned(table: Table) -> Found:
    for card in table.ledger.amended:
        coup = card.loan.place.coup if card.loan else 0
        if coup and _counts_in(table, coup, card):
            yield Finding("card-reassigned", coup)


def _contradicted(table: Table) -> Found:
    for card in table.ledger.amended:
        if _counts(table, card) and card.overruled and may_show_shoes_reading(table, card):
            yield from _unless_ruled(table, contradiction(card))


def _unreadable(table: Table) -> Found:
    if table.coup and not table.coup.by_hand:
        for card in table.cards:
            if card.heard and not (card.face or card.claim):
                yield from _unless_ruled(
                    table, Finding("unreadable-card", table.coup.id, (card.id,))
                )


def _misfit(table: Table) -> Found:
    """With neither cards nor bets at stake, the table lets a coup that it missed go by."""
    item = claims.next_up(table)
    at_stake = table.cards or table.bets_stand
    if item and at_stake and claims.is_due(table, item) and not claims.fits(table, item):
        code = "unfinished-coup" if claims.opens_a_coup(item) else "out-of-order"
        yield Finding(code, table.coup_id)


def _waiting_may_be_played(table: Table) -> Found:
    """A shoe that has lost a coup takes the cards that finish it for the next one's."""
    last = table.last_dealt
    if last is None or last.result.shoe != table.shoe.number:
        return
    unheard = claims.unheard_in_last_coup(table)
    keyed = any(card.keyed or (card.person and not card.loan) for card in unheard)
    for card in claims.waiting_of_this_shoe(table) if keyed else ():
        if claims.position_of(card) == OPENING[0] and card.id <= last.numbered:
            yield from _unless_ruled(table, Finding("cards-waiting", table.coup_id, (card.id,)))
            return


def _waiting_may_be_run_out(table: Table) -> Found:
    """The shoe went on with a deal that we gave up. Those cards may open our next coup, or not."""
    for card in table.waiting[:1] if table.keyed else ():
        # With `deal_by_hand`, the shoe is often still on the last coup as the next one begins.
        in_doubt = claims.claim_of(card).deal < table.eye.deal or not table.by_hand
        if in_doubt and claims.position_of(card) in POSITIONS and _goes_on_with_a_void(table, card):
            yield from _unless_ruled(table, Finding("cards-waiting", table.coup_id, (card.id,)))


def _goes_on_with_a_void(table: Table, card: ShoeCard) -> bool:
    deal = claims.claim_of(card).deal
    for before in table.ledger.before(card)[-1:]:
        if before.place == DISCARDED and claims.claim_of(before).deal == deal:
            return True
        # Lost frames give the rest of a coup a new deal number.
        if claims.is_void(table, before.place.coup) and not claims.opens_a_coup(card):
            return True
    return claims.is_spent(table, deal)


def _dealt_twice(table: Table) -> Found:
    """People gave a card that the shoe had missed, and then the shoe reported the same face."""
    recent = table.ledger.before(table.cards[0])[-opening_size(table) :] + table.cards
    given: list[ShoeCard] = []
    for card in recent:
        if card.person and not card.shoe:
            given.append(card)
        elif given:
            # Further back, only those that were put in ahead of it while it waited.
            alike = [each.shown for each in given if each is given[-1] or each.id > card.id]
            if card.shown and card.shown in alike and card.place.coup == table.coup_id:
                yield from _unless_ruled(table, Finding("dealt-twice", table.coup_id, (card.id,)))
            given = []


def _ruled_a_card_early(table: Table) -> Found:
    """A person's face is also a later card's, as when the shoe read an earlier card twice."""
    on_show = (card for card in table.ledger.amended if may_show_shoes_reading(table, card))
    given = [card for card in on_show if card.overruled or not card.shoe]
    for card in given:
        # After two such repeats, the card before it comes again first.
        ahead, behind = table.ledger.after(card)[:2], table.ledger.before(card)[-1:]
        twice = ahead and behind and behind[0] in given and behind[0].shown == ahead[0].shown
        for later in ahead if twice else ahead[:1]:
            ruled_together = later.person and later.place.coup == card.place.coup
            alike = later.shown == card.shown and later.of_shoe == card.of_shoe
            if alike and not ruled_together and _counts(table, card) and _counts(table, later):
                finding = Finding("dealt-twice", later.place.coup, (later.id,))
                yield from _unless_ruled(table, finding)


def _wrong_result(table: Table) -> Found:
    theirs, coup = table.followed.result, table.followed.coup
    if (
        theirs is None
        or theirs.winner is None
        or coup is None
        or not _dealt_as_claimed(table, coup)
    ):
        return
    if past := table.finished(coup):
        ours = past.result.mark
    elif cards_complete(table):
        game = game_of(table)
        ours = game.mark({hand: verdicts.shown(table, hand) for hand in game.hands})
    else:
        return
    marks = (theirs.winner, theirs.player_pair, theirs.banker_pair)
    if ours and (ours.winner, ours.player_pair, ours.banker_pair) != marks:
        yield Finding("wrong-result", coup)


def _dealt_as_claimed(table: Table, coup: int) -> bool:
    """If a ruling has parted our coup from the shoe's, its result is of other cards."""
    parted = ("wrong-result", "wrong-draw", "unfinished-coup")
    if any(each.coup == coup and each.code in parted for each in table.ruled):
        return False
    cards = table.ledger.of_coup(coup)
    return bool(cards) and all(
        not card.overruled and (card.claim is None or claims.position_of(card) == position)
        for card, position in zip(cards, claims.positions(cards), strict=True)
    )


def _camera_objects(table: Table) -> Found:
    coup = table.current
    disputed = tuple(
        card.id
        for hand in coup.seen
        for card, check in zip(table.hand(hand), verdicts.checks(table, hand), strict=True)
        if check.verdict == "mismatch"
    )
    # A card that was drawn and set aside may well lie on the felt.
    later = table.ledger.after(table.cards[0])
    aside = sum(card.place.kind in ("surplus", "kept", "discarded") for card in later)
    if disputed or (verdicts.extras(table) > aside and cards_complete(table)):
        code = "mismatch" if disputed else "card-on-felt"
        yield Finding("misplaced-card" if verdicts.misplaced(table) else code, coup.id, disputed)


def _impossible(table: Table) -> Found:
    faces = [card.shown for card in table.cards]
    for at, (card, face) in enumerate(zip(table.cards, faces, strict=True)):
        if face and table.ledger.copies(face) - faces[at + 1 :].count(face) > table.rules.decks:
            yield from _unless_ruled(table, Finding("impossible-card", table.coup_id, (card.id,)))


def _wrong_draw(table: Table) -> Found:
    if is_wrongly_drawn(table):
        yield Finding("wrong-draw", table.coup_id)


def _unfinished(table: Table) -> Found:
    result = table.shoe_result
    if result is None or not table.follows_shoe:
        return
    if result.winner is None:
        yield Finding("ended-by-force", table.coup_id)
    elif not isinstance(next_step(table), Reveal | Complete):
        yield Finding("unfinished-coup", table.coup_id)


def _keyed_past_the_shoe(table: Table) -> Found:
    """Its overdraw may be the last card keyed in, but nothing ties its cards to the coup's."""
    overdrawn = [card.id for card in table.waiting if claims.claim_of(card).to == "overdraw"]
    ours = overdrawn and table.followed.coup == table.coup_id
    if ours and claims.doubles(table) and cards_complete(table):
        yield from _unless_ruled(table, Finding("entry-unchecked", table.coup_id))


def _out_of_cards(table: Table) -> Found:
    left = table.cards_left
    empty = left is not None and left <= 0 and not (table.kept or table.surplus)
    if empty and isinstance(next_step(table), Draw):
        yield from _unless_ruled(table, Finding("out-of-cards", table.coup_id))


def _extra_card(table: Table) -> Found:
    """A leading shoe deals with its own overdraws; with `confirm = "auto"` they go unseen."""
    if table.shoe.stage != "playing":
        return
    extra = table.surplus + (table.waiting if table.rules.confirm == "dealer" else ())
    if extra and cards_complete(table):
        yield Finding("extra-card", table.coup_id, (extra[0].id,))
