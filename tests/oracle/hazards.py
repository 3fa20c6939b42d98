"""What may let a bet follow a card, or be taken twice, and a player who makes the most of it."""

from tests.oracle import dealer, shoe
from tests.oracle.broken import WAY_BACK, Broken
from tests.oracle.cards import cards_of
from tests.oracle.shoe import LONG, REST_OF_THE_COUP, SHORT
from tests.oracle.world import departure

NAMES = (
    "link lost in betting", "stall", "stall after the close", "pulled card", "card on camera",
    "reboot", "twin",
)  # fmt: skip


def moves(world, normal):
    """`normal` is what could rightly happen instead, by name."""
    kinds = (_lost_links, _stalls, _glimpses, _reboots, _twins)
    return [move for kind in kinds for move in kind(world, normal)]


def _is_taking_bets(world):
    return world.screen.phase == "betting" and world.between_coups


def _may_deal_unheard(world):
    ready = world.screen.prompt.action != "burn" and not world.cards.aside
    return ready and shoe.is_heard(world) and shoe.may_deal_on(world)


def _lost_links(world, normal):
    if _may_deal_unheard(world) and (_is_taking_bets(world) or "bet" in normal):
        yield departure("link lost in betting", lose_link, False, detail="with its bytes")
        yield departure("link lost in betting", lose_link, True, detail="for a moment")


def _stalls(world, normal):
    """One card alone, however late it comes, looks like a card that has just been drawn."""
    if not (_may_deal_unheard(world) and _is_taking_bets(world)):
        return
    yield departure("stall", stall, 2, detail="for two cards")
    yield departure("stall", stall, REST_OF_THE_COUP, True, detail="past the countdown")
    if world.house.shoe == "reader":
        yield departure("stall", stall, 2, False, shoe.UNREADABLE, detail="with a card unread")
    yield departure("stall after the close", stall_after_the_close)


def _glimpses(world, normal):
    cards = world.cards
    if cards.drawn in cards.seen or cards.aside or world.screen.prompt.action == "burn":
        return
    betting = _is_taking_bets(world)
    if world.house.angel_eye and shoe.is_heard(world) and (betting or "bet" in normal):
        yield departure("pulled card", pull_card, True)
        yield from [departure("pulled card", pull_card, False, detail="unseen")] * betting
    if betting and world.is_watched and not may_be_left_over(world, cards.faces[cards.drawn]):
        yield departure("card on camera", lay_unread)


def may_be_left_over(world, face):
    """No camera can tell a copy of a card that lay there last from that card."""
    last = world.screen.last_result
    lay = [card for hand in last.hands.values() for card in hand.cards] if last else []
    burned = [world.cards.faces[card] for card, _ in world.cards.burned if card in world.cards.seen]
    return face in (*lay, *burned)


def _reboots(world, normal):
    at_stake = world.book.open_bets and len(world.cards.felt) in (0, 2)
    if at_stake and "draw" in normal and world.house.angel_eye and _may_deal_unheard(world):
        yield departure("reboot", reboot)


def _twins(world, normal):
    at_stake = world.book.open_bets and len(world.cards.felt) == 2 and "draw" in normal
    taking = _is_taking_bets(world) or {"bet", "post the bank"} & set(normal)
    if not world.rival and (at_stake or taking):
        yield departure("twin", start_twin)


def lose_link(world, bytes_survive):
    """An adapter that has only lost its connection hands over what it had stored."""
    link = world.link
    link.up, link.backlog = bytes_survive, () if bytes_survive else None
    world.tell(("link", "down"))
    shoe.deal_blind(world, REST_OF_THE_COUP if bytes_survive else 2 * len(world.house.hands))
    dealer.bet_late(world)
    shoe.reconnect(world, ("link", "ok"), SHORT)
    world.hear_backlog()


def stall(world, steps, past_the_countdown=False, first_reading=None):
    """Nothing says that the link is down. The bet may come before the camera's word, too."""
    world.link.backlog = ()
    shoe.draw(world, world.house.hands[0], first_reading)
    dealer.bet_late(world)
    world.look()
    shoe.deal_blind(world, steps - 1)
    if past_the_countdown and world.screen.phase == "betting":
        world.tell(("countdown",))
    world.hear_backlog()


def stall_after_the_close(world):
    coup = world.screen.coup  # a French one with no stakes is dropped, and betting opens again
    dealer.close_betting(world)
    stall(world, 2)
    if (hold := world.screen.hold) and (hold.code, hold.coup) == ("link-stalled", coup):
        raise Broken(WAY_BACK, "the table holds bets that the dealer closed before any card")


def pull_card(world, seen):
    """It comes part of the way out, and goes back."""
    world.cards.show(*[world.cards.drawn] * seen)
    dealer.bet_late(world, reopen=False)
    world.hear([("pulled", None)])
    dealer.bet_late(world)
    world.hear([("cleared", None)])
    dealer.bet_late(world)


def lay_unread(world):
    """The next card lies face up before the table is told of it, and is then taken back."""
    world.cards.show(world.cards.drawn)
    dealer.bet_late(world, reopen=False)
    shoe.show_to_the_camera(world, world.cards.drawn)


def reboot(world):
    """Meanwhile the coup is finished, and the next is dealt just as far."""
    cards, link = world.cards, world.link
    dealt = len(cards_of(cards.felt))
    world.running = link.up = False
    shoe.deal_blind(world, REST_OF_THE_COUP)
    dealer.sweep(world)
    shoe.deal_blind(world, dealt)
    link.lost = 0  # with the shoe's other messages, the digits have gone full circle
    shoe.power_up(world, ("reboot",), LONG)


def start_twin(world):
    world.rival = True
    world.tell(("twin", True))
    dealer.bet_late(world)
