"""A supervisor's word on a finished coup: the truth by shoe order, or now and then a mistake."""

from tests.oracle import rules
from tests.oracle.cards import cards_of
from tests.oracle.world import Move


def moves(world):
    """For each valid result that names a wrong face, or a card that an earlier one now has."""
    cards, found = world.cards, []
    for coup, result in world.results.recent:
        if not (result.stands and (result.misread(cards, coup) or cards.taken_from(coup))):
            continue
        if hands := true_hands(world, coup):
            name = "correct" if result.misread(cards, coup) else "correct a later coup"
            found.append(Move(name, correct, (coup, hands), f"coup {coup}"))
        elif world.between_coups:
            found.append(Move("void a finished coup", void, (coup,), str(coup)))
    return found


def departures(world):
    """(name, coup, hands, detail) for each way to rule on the last coup that nobody asked for."""
    cards, (coup, result) = world.cards, world.results.recent[-1]
    own, hands = cards_of(cards.layout(coup)), true_hands(world, coup)
    if not hands or cards.taken_from(coup) or world.book.was_cheated_on(coup):
        return
    if not result.stands:
        burned = {card for card, _ in cards.burned}
        if burned.isdisjoint(reading.card for reading in _readings(hands)):
            yield "void taken back", coup, hands, ""
            if world.house.shoe == "withholding" and own and cards.missed.isdisjoint(own):
                yield "slip in a correction", coup, _in_another_suit(world, coup, own[0]), "void"
    elif result.misread(cards, coup):
        last = max(_readings(hands), key=lambda reading: reading.card)
        withheld = world.house.shoe == "withholding" and last.card in cards_of(cards.felt)
        if last.card not in own and (withheld or _is_on_show(world, last.card)):
            yield "slip in a correction", coup, _in_another_suit(world, coup, last.card), ""
    elif world.between_coups and world.screen.coup is None:
        for card in (card for card in own if cards.lookalikes[card]):
            hands = true_hands(world, coup, {card: cards.lookalikes[card]})
            if hands and len(_readings(hands)) != len(own):
                yield "mistaken correction", coup, hands, cards.faces[card]


def true_hands(world, coup, mistakes=None):
    """A finished coup as shoe order would have dealt it. None if that cannot be told."""
    cards, layout = world.cards, world.cards.layout(coup)
    run = [cards.read(card, (mistakes or {}).get(card)) for card in cards.run_from(coup)]
    drew = {hand for hand in world.house.hands if len(cards_of(layout, hand)) == 3}
    hands = rules.deal(world.house.game, run, drew)
    added = {reading.card for reading in _readings(hands or {})}.difference(cards_of(layout))
    # The table can tell which card is meant only if it heard each leave, and has its face right.
    misread = {card for card, face in cards.told if face != cards.faces[card]}
    unheard = cards.missed.intersection((*cards_of(layout), *cards_of(cards.felt), *added))
    return None if added and (unheard or added & misread) else hands


def correct(world, coup, hands):
    cards = world.cards
    added = [each for each in _readings(hands) if each.card not in cards_of(cards.layout(coup))]
    cards.muddled |= {each.card for each in added if each != cards.faces[each.card]}
    own = set(cards_of(cards.layout(coup)))
    if world.house.shoe == "withholding" and dict(world.results.recent)[coup].free_hand:
        # It cannot tell a face-up card that was discarded with the coup from one that was burned.
        cards.muddled |= {each.card for each in added}
    if coup in cards.doubted:  # a card that was burned unseen passes for one that went unheard
        cards.muddled |= {each.card for each in added} & {card for card, _ in cards.burned}
    cards.muddled |= own & cards.missed if own - cards.missed else set()  # it heard only some
    listed = sum(len(faces) for _, faces in dict(world.results.recent)[coup].hands)
    if world.house.angel_eye and world.link.losses and world.screen.cards.discarded:
        # It let cards go as a deal that it had not followed, and cannot tell if these are meant.
        cards.muddled |= own if listed < len(own) else set()
    following = {cards.faces[card] for card in cards.run_from(coup)[len(own) :][:1]}
    unheard = own & (cards.missed | cards.hearsay)
    # A card that it missed passes for the next one that it heard, if they have one face.
    cards.muddled |= {card for card in unheard if cards.faces[card] in following}
    named = {each.card for each in _readings(hands)}
    # A wrong face that one of the dropped cards has passes for that card, moved up.
    wrong = {str(each) for each in _readings(hands) if each != cards.faces[each.card]}
    cards.muddled |= own - named if wrong & {cards.faces[card] for card in own - named} else set()
    hearsay = cards.hearsay | named & cards.missed
    with world.cards.vouching(_readings(hands), shown=True):
        world.command(_ruling(world, "correct", coup), hands=hands)
    cards.hearsay, cards.missed = hearsay - (own - named), cards.missed | hearsay & (own - named)


def void(world, coup):
    world.command(_ruling(world, "void", coup))


def _ruling(world, kind, coup):
    return {"type": kind, "coup": coup, "revision": dict(world.results.recent)[coup].revision}


def _in_another_suit(world, coup, card):
    rank, suit = world.cards.faces[card]
    return true_hands(world, coup, {card: rank + ("H" if suit != "H" else "D")})


def _readings(hands):
    return [reading for own in hands.values() for reading in own]


def _is_on_show(world, card):
    face = world.cards.faces[card]
    readings = (reading for own in world.screen.readings.values() for reading in own)
    return card in cards_of(world.cards.felt) and any(face in (r.shoe, r.person) for r in readings)
