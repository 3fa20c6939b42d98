"""A supervisor who tells the truth about the physical cards, and rules in any way on offer."""

from tests.oracle import corrections
from tests.oracle.cards import cards_of
from tests.oracle.shoe import follows_the_eye, report
from tests.oracle.world import Move

REMEDIES = (
    "void", "void and discard", "void a finished coup", "correct", "correct a later coup",
    "rebuild", "rescan",
    "resume", "resume with cards", "resume with every face", "resume a finished coup",
    "dispose_card: keep", "dispose_card: burn", "dispose_card: free-hand",
    "deal_by_hand", "play_without_camera", "undo_card", "confirm late",
)  # fmt: skip
# Only these ask about the bets. At any other hold the supervisor looks at the cards alone.
ABOUT_THE_BETS = ("link-stalled", "card-pulled", "card-in-sight")


def rulings(world):
    hold = world.screen.hold
    found = [*voids(world), *corrections.moves(world), *_disposals(world), *_resumptions(world)]
    if (offer := world.offer("rebuild")) and not wrong_faces(world):
        found.append(Move("rebuild", rebuild, (offer,)))
    if hold.code == "unreadable-card" and not world.screen.cards.waiting and world.link.up:
        found += [Move("rescan", rescan)] * bool(world.cards.felt and not world.screen.by_hand)
    if (offer := world.offer("confirm")) and world.cards.is_swept(world.screen.coup):
        found += [Move("confirm late", sign, (offer,))] * (not wrong_faces(world))
    return found


def voids(world):
    found = []
    for offer in (offer for offer in world.screen.offers if offer["type"] == "void"):
        if offer["coup"] != world.screen.coup:
            found.append(Move("void a finished coup", sign, (offer,), "as offered"))
            continue
        waiting = world.screen.cards.waiting
        if waiting:
            found.append(Move("void and discard", void, (offer, True)))
        if not (waiting and (world.screen.last_hand or _is_counted_twice(world))):
            found.append(Move("void", void, (offer, False)))
    return found


def _is_counted_twice(world):
    """The extra card is one that a ruling has added to a hand as well, so nobody would keep it."""
    cards, layout, hold = world.cards, cards_of(world.layout), world.screen.hold
    none_over = not cards.aside and len(layout) <= sum(world.sizes.values())
    return hold and hold.code == "extra-card" and none_over and cards.muddled.intersection(layout)


def wrong_faces(world):
    """The cards of the coup in progress that the screen shows with another face."""
    cards = world.cards
    return [
        card
        for hand, readings in world.screen.readings.items()
        for card, read in zip(cards_of(world.layout, hand), readings, strict=False)
        if (read.person or read.shoe) not in (None, cards.faces[card])
    ]


def _resumptions(world):
    hold, offer, cards = world.screen.hold, world.offer("resume"), world.cards
    if not offer or (hold.code in ABOUT_THE_BETS and _a_bet_followed_a_card(world)):
        return []
    if hold.revision is not None:
        result = dict(world.results.recent)[hold.coup]
        wrong = [card for card, _ in result.misread(cards, hold.coup)] if result.stands else []
        ruled = _name(world, cards.layout(hold.coup), wrong)
        return [Move("resume a finished coup", resume, (offer, ruled))]
    layout, sizes = world.layout, world.sizes
    if any(size > len(cards_of(layout, hand)) for hand, size in sizes.items()):
        return []  # the screen has a card that the hand lacks
    if hold.code == "cards-waiting" and world.screen.cards.waiting > len(cards.felt):
        return []  # one of them was played
    unshown = [c for hand, size in sizes.items() for c in cards_of(layout, hand)[size:]]
    count = world.screen.cards
    if len(set(unshown) - cards.missed) > count.on_table + count.waiting - sum(sizes.values()):
        return []  # the table has let some of them go, as a coup that it missed
    needed = [*wrong_faces(world), *cards.missed.intersection(unshown)]
    found = []
    if needed:
        found.append(Move("resume with cards", resume, (offer, _name(world, layout, needed))))
    elif not hold.amendable:
        found.append(Move("resume", resume, (offer, ())))
    if blank := _blank_faces(world):
        ruled = _name(world, layout, [*needed, *blank])
        found.append(Move("resume with every face", resume, (offer, ruled)))
    return found


def _a_bet_followed_a_card(world):
    return any(bet.known for bet in world.book.open_bets)


def with_waiting_cards(world):
    """Every face-up card that the screen lacks, if the table has heard some of them."""
    cards, layout = world.cards, world.layout
    unshown = {c for hand, size in world.sizes.items() for c in cards_of(layout, hand)[size:]}
    plain = layout == cards.felt and cards.seen.issuperset(cards_of(layout)) and not cards.aside
    if world.screen.hold.revision is not None:  # a ruling would be on a coup that is over
        return ()
    if not (plain and unshown - cards.missed and _resumptions(world) and world.offer("resume")):
        return ()
    return _name(world, layout, {*unshown, *wrong_faces(world)})


def rule_in(world, ruled):
    cards = world.cards
    cards.ruled_in |= {each["card"].card for each in ruled} - cards.missed
    cards.muddled |= cards.ruled_in
    resume(world, world.offer("resume"), ruled)


def _blank_faces(world):
    """Cards that lie face up, of which the screen has no reading."""
    return [
        card
        for hand, readings in world.screen.readings.items()
        for card, read in zip(cards_of(world.layout, hand), readings, strict=False)
        if card in world.cards.seen and not (read.person or read.shoe)
    ]


def _name(world, layout, chosen):
    return tuple(
        {"hand": hand, "index": len(cards_of(layout[:at], hand)), "card": world.cards.read(card)}
        for at, (card, hand) in enumerate(layout)
        if card in chosen
    )


def _disposals(world):
    code, cards = world.screen.hold.code, world.cards
    offers = [offer for offer in world.screen.offers if offer["type"] == "dispose_card"]
    if code == "face-up-card" and cards.drawn == cards.face_up and _house_burns_it(world):
        return [Move("draw the face-up card", draw_face_up_card)]
    if code == "extra-card":
        extra = next((card for card in cards.aside if card not in cards.kept), None)
        unknown = extra in cards.seen and not world.is_watched  # or the table should not offer it
        offers = [o for o in offers if o["remedy"] != "keep" or not unknown]
    elif code == "face-up-card":
        extra = cards.face_up if cards.face_up in cards.aside else None
        offers = [o for o in offers if o["remedy"] == "free-hand" or extra is not None]
    else:  # an early card, which only a free hand plays
        extra = cards.felt[0][0] if len(cards.felt) == 1 else None
    if extra is None and code == "extra-card":
        return []
    return [Move(f"dispose_card: {o['remedy']}", dispose, (o, extra), code) for o in offers]


def _house_burns_it(world):
    return world.house.face_up_card != "free-hand" and not follows_the_eye(world)


def sign(world, offer):
    world.command(offer)


def void(world, offer, discard_waiting):
    cards = world.cards
    if discard_waiting:
        if cards.is_swept(offer["coup"]):
            cards.sweep()
        if cards.face_up in cards.aside:
            cards.burn(cards.face_up)
        if not world.screen.cards.on_table:  # the cards that opened it had only been waiting
            cards.kept -= set(cards_of(cards.felt))
        cards.discard(*set(cards.aside) - cards.kept)
    elif world.screen.cards.waiting and not (cards.is_swept(offer["coup"]) or world.screen.by_hand):
        shown = {c for hand, size in world.sizes.items() for c in cards_of(cards.felt, hand)[:size]}
        waiting = set(cards_of(cards.felt)) - shown - cards.missed - cards.taken_from(offer["coup"])
        cards.pick_up(waiting)  # they open the next coup
    world.command(offer, discard_waiting=discard_waiting)


def resume(world, offer, ruled):
    _tidy(world)
    if (hold := world.screen.hold) and hold.code == "shoe-unheard":
        world.cards.doubted |= {hold.coup}
    overdrawn = world.screen.cards.on_table and not any(world.sizes.values())
    if ruled and overdrawn and "discarded" in world.link.losses:
        # An overdraw that was discarded unheard passes for a first card that the shoe misread.
        world.cards.muddled |= {ruled[0]["card"].card}
    with world.cards.vouching([each["card"] for each in ruled]):
        world.command(offer, cards=ruled, relays=bool(ruled))
    screen = world.screen
    untied = not screen.cards.waiting or world.cards.muddled.intersection(cards_of(world.layout))
    if offer["coup"] == screen.coup and screen.by_hand and untied:
        # The table has dropped the shoe's word on these, or cannot yet tie it to the dealer's.
        world.cards.muddled |= set(cards_of(world.layout)[sum(world.sizes.values()) :])


def rebuild(world, offer):
    _tidy(world)
    world.command(offer, relays=True)


def rescan(world):
    report(world, cards_of(world.layout)[sum(world.sizes.values()) - 1])
    world.command(world.offer("rescan"))


def draw_face_up_card(world):
    report(world, card := world.cards.draw())
    if world.screen.cards.waiting:  # so the table has heard it, however its reader has been failing
        world.cards.missed -= {card}


def dispose(world, offer, card):
    cards, remedy = world.cards, offer["remedy"]
    if card in cards_of(cards.felt):
        if remedy != "free-hand":
            cards.pick_up({card})
            cards.burn(card)
    elif card is not None and remedy in ("keep", "free-hand"):
        cards.kept |= {card}
        cards.show(*[card] * (remedy == "free-hand"))
    elif card is not None:
        cards.show(*[card] * (remedy == "burn-by-value"))
        cards.missed -= {card}
        (cards.discard if world.screen.hold.code == "extra-card" else cards.burn)(card)
    world.command(offer)


def _tidy(world):
    world.camera.tidy()
    world.look()
