"""What hands do to the shoe, and what each kind of shoe then reports."""

from itertools import chain

from tests.oracle import rules
from tests.oracle.cards import cards_of

UNREADABLE = "unreadable"
TRUSTED_SECONDS = 10  # of silence, after which an Angel Eye's digits prove nothing
SHORT, LONG = 2, 30  # seconds
REST_OF_THE_COUP = 7  # steps


def follows_the_eye(world):
    return world.house.angel_eye and not world.screen.by_hand


def is_heard(world):
    return world.hears_the_shoe and not world.screen.by_hand


def hand_due(world):
    """By the dealer's own count, with any card that was set aside opening the coup."""
    cards, names = world.cards, world.house.hands
    if not cards.felt:
        return names[len(cards.aside) % len(names)]
    return rules.hand_due(world.house.game, cards.hands(cards.felt, names))


def draw(world, hand, misread=None):
    """Gives `hand` the next card in shoe order, which may be out already."""
    cards, eye = world.cards, world.eye
    on_screen = any(view.cards for view in world.screen.hands.values())
    if cards.aside and world.screen.by_hand and (cards.felt or not on_screen):
        card = cards.aside[0]
        cards.discard(card)
        cards.felt += ((card, hand),)
        _turn_as_dealt(world, card, hand)
        return card
    if not cards.felt:
        _open_with_cards_set_aside(world)
    if follows_the_eye(world) and len(cards.felt) >= 4:
        cards.show(*cards_of(cards.felt))
    card = cards.draw(hand)
    _turn_as_dealt(world, card, hand)
    if follows_the_eye(world):
        world.hear(eye.draw(cards.read(card, misread), hand), card)
    else:
        report(world, card, misread)
    return card


def report(world, card, misread=None):
    """A card passes through the shoe, which makes of it what it can."""
    cards, eye = world.cards, world.eye
    reading = cards.read(card, misread)
    if world.house.shoe == "reader":
        message = ("unreadable", None) if misread == UNREADABLE else ("drawn", reading)
        if not world.screen.by_hand:
            world.hear([message], card)
            return
        if misread == UNREADABLE or cards.missed.intersection(cards_of(cards.felt)) - {card}:
            spoil_the_check(world)
        # By hand a reader is only a check, so its mistakes excuse nothing.
        world.hear([message], card, credible=not (misread or world.link.spoilt))
        cards.missed |= {card} if world.link.spoilt else set()
    elif world.house.angel_eye:
        if eye.due:
            messages = eye.draw(reading, eye.due)
        else:
            messages = list(chain(*eye.overdraw(reading, keep=False)))
        in_step = _in_step(world, cards.felt)
        # With the last result lost, cards that a ruling gave as well may be another coup's.
        untied = "result" in world.link.losses and cards.felt and cards.felt[0][0] in cards.ruled_in
        cards.muddled |= {card} if world.link.losses or not in_step else set()
        world.hear(messages, card, credible=in_step and not untied)


def spoil_the_check(world):
    """A reader that has failed in a coup dealt by hand can no longer be lined up with its cards."""
    cards = world.cards
    if world.house.shoe == "reader" and world.screen.by_hand:
        world.link.spoilt = True
        felt = cards_of(cards.felt)
        if not cards.seen.issuperset(felt):  # so none has been compared yet
            cards.told -= {(card, cards.faces[card]) for card in felt}


def reconnect(world, given, seconds):
    world.link.up = True
    world.link.losses |= {"unknown"} if seconds > TRUSTED_SECONDS else set()
    if world.screen.coup:
        spoil_the_check(world)
    return world.tell((*given, seconds), *[("twin", True)] * world.rival)


def power_up(world, given, seconds):
    """The controller starts, and finds the camera working."""
    world.running = True
    world.camera.up, world.camera.last = True, None
    return reconnect(world, (*given, *world.start_up()), seconds)


def overdraw(world, keep=False, shown=False):
    """If `shown`, it lies face up in Player's zone before it is set aside."""
    cards = world.cards
    card = cards.draw()
    cards.kept |= {card} if keep else set()
    reading = cards.read(card)
    drawn, *fate = (
        world.eye.overdraw(reading, keep=keep) if world.house.angel_eye else [[("drawn", reading)]]
    )
    world.hear(drawn, card)
    if shown:
        show_to_the_camera(world, card)
    for messages in fate:
        world.hear(messages)
        cards.discard(*[card] * (not keep))


def show_to_the_camera(world, card):
    cards, camera = world.cards, world.camera
    cards.show(card)
    strays, camera.strays = camera.strays, ((cards.faces[card], world.house.hands[0]),)
    world.look()
    camera.strays = strays


def press_result(world, wrongly=False):
    world.cards.show(*cards_of(world.cards.felt))
    world.look()
    if world.eye.coup:
        credible = _in_step(world, world.cards.felt)
        world.hear(world.eye.give_result(wrongly), credible=credible)


def end_on_the_shoe(world):
    eye = world.eye
    credible = any(_in_step(world, layout) for _, layout in world.cards.swept)
    world.hear(eye.end_by_force() if eye.due else eye.give_result(), credible=credible)


def run_out_on_the_shoe(world):
    """The dealer draws what the shoe still wants for a swept coup, and discards it unseen."""
    cards, eye = world.cards, world.eye
    while eye.due:
        card = cards.draw()
        cards.burn(card)
        world.hear(eye.draw(cards.read(card), eye.due), card, credible=False)
    end_on_the_shoe(world)


def can_deal_blind(world):
    """Whether the dealer can tell what comes next without the screen."""
    cards = world.cards
    if follows_the_eye(world):
        return not cards.felt or world.eye.layout == cards.felt
    if len(cards.felt) < 2 * len(world.house.hands):
        return True
    shown = cards.seen.issuperset(cards_of(cards.felt))
    return shown and not world.house.french and bool(hand_due(world))


def may_deal_on(world):
    cards = world.cards
    tangled = cards.is_swept(world.screen.coup) or (cards.felt and cards.aside)
    return not tangled and can_deal_blind(world)


def deal_blind(world, steps=1):
    for _ in range(steps):
        if not can_deal_blind(world):
            return
        if hand := world.eye.due if follows_the_eye(world) else hand_due(world):
            draw(world, hand)
            world.look()
        else:
            press_result(world)
            return


def restart_shoe(world):
    """It forgets its coup, and the card that it had kept."""
    world.cards.kept = frozenset()
    world.hear(world.eye.restart())


def start(world):
    """An Angel Eye starts a shoe by its burn, and the others are told."""
    cards = world.cards
    if not world.house.angel_eye:
        world.command(world.offer("new_shoe", join=False))
        return
    count = min(rules.RANKS.index(cards.faces[0][0]) + 1, 10)
    burning = [cards.draw() for _ in range(1 + count)]
    cards.show(burning[0])
    world.hear(world.eye.burn([cards.read(card) for card in burning]))
    for card in burning:
        cards.burn(card)


def burn(world):
    """What the prompt asks of a reader or a keypad: one card, or all that go unseen."""
    cards, screen = world.cards, world.screen
    turned = screen.prompt.code == "turn-burn-card"
    keyed, promised = screen.by_hand, cards.kept
    cards.kept = promised.union(cards.aside)  # these stay out, as the burn passes them by
    burning = [
        cards.draw()
        for _ in range(int(screen.prompt.text.split()[-1]) if keyed and not turned else 1)
    ]
    cards.show(*burning * turned)
    for card in burning:
        report(world, card)
    if keyed:
        cards.missed -= set(burning)
        world.command(world.offer("enter_card"), card=cards.read(burning[0]) if turned else None)
    for card in burning:
        cards.burn(card)
    cards.kept = promised


def _open_with_cards_set_aside(world):
    cards, names = world.cards, world.house.hands
    if follows_the_eye(world):  # it deals only the card that it kept itself
        cards.discard(*set(cards.aside).difference(cards_of(world.eye.layout)))
    for at, card in enumerate(cards.aside):
        cards.felt += ((card, names[at % len(names)]),)
        _turn_as_dealt(world, card, names[at % len(names)])
    cards.kept, cards.aside = frozenset(cards.aside), ()


def _turn_as_dealt(world, card, hand):
    if world.house.deals_face_up(len(cards_of(world.cards.felt, hand)) - 1):
        world.cards.show(card)


def _in_step(world, layout):
    """Whether the shoe's coup began with the same cards. If not, nobody can use its faces."""
    own = world.eye.layout
    return bool(layout) and all(
        a == b for a, b in zip(cards_of(own), cards_of(layout), strict=False)
    )
