"""Everything that may go wrong: with the shoe, its line, the camera, the controller and people."""

from dataclasses import replace

from tests.oracle import (
    cage,
    closing,
    corrections,
    dealer,
    hazards,
    network,
    players,
    rules,
    shoe,
    supervisor,
)
from tests.oracle.cards import cards_of
from tests.oracle.house import SEATS, SOURCES
from tests.oracle.secrecy import disguise
from tests.oracle.shoe import LONG, REST_OF_THE_COUP, SHORT
from tests.oracle.world import Move, departure

# These come only where money is tight.
OF_MONEY = (*cage.NAMES, *players.NAMES, *network.NAMES, "needless void", "another source")
NAMES = (
    "misread", "second copy", "unreadable card", "slip",
    "overdraw", "wrong draw", "omitted draw", "wrong result", "ended by force",
    "dealing on unconfirmed", "dealing under a hold",
    "lost frame", "garbled link", "unplugged", "shoe dies", "shoe restarts", "restart",
    "long restart", "face-up card", "early card",
    "camera down", "camera misreads", "covered card", "swapped card", "wrong hand", "strays",
    "dispute", "wrong answer", "needless deal_by_hand", "mistaken correction", "void taken back",
    "slip in a correction", "overdraw on show", "keying late", "needless undo_card",
    "bets before the shoe is ended", "kept card on show", "waiting card ruled in",
    "coup run out on the shoe", *hazards.NAMES, *closing.NAMES, *OF_MONEY,
)  # fmt: skip


def moves(world, normal):
    """`normal` is what could rightly happen instead."""
    by_name = {move.name: move for move in normal}
    if world.screen.hold:
        return list(_under_a_hold(world))
    kinds = (_readings, _eye_errors, _extra_cards, _line, _exposures, _camera, _people)
    found = [move for kind in (*kinds, hazards.moves) for move in kind(world, by_name)]
    return found + closing.moves(world)


def of_money(world):
    return [*cage.moves(world), *players.moves(world), *network.moves(world)]


def upsetting_money(world):
    """Rulings and settings that move money which had come to rest."""
    screen, found = world.screen, [] if world.screen.closed else closing.moves(world)
    for source in set(SOURCES) - {world.house.money} if world.link.up else ():
        found.append(departure("another source", change_source, source, detail=str(source)))
    if screen.hold or world.rival or world.cards.is_swept(screen.coup):
        return sorted(found, key=str)
    for coup, result in world.results.recent[-2:]:
        if result.stands:
            found.append(departure("needless void", corrections.void, coup, detail=str(coup)))
    plain = not world.cards.missed and screen.prompt.action != "burn"
    found += [move for move in _corrections(world) if plain and _takes_no_card(world, *move.args)]
    return sorted(found, key=str)


def _takes_no_card(world, coup, hands):
    """The other corrections are about cards more than money, and have their turn among those."""
    named = {reading.card for own in hands.values() for reading in own}
    return named.issubset(cards_of(world.cards.layout(coup)))


def _under_a_hold(world):
    yield departure("restart", restart, SHORT, 0)
    if not shoe.is_heard(world) or world.screen.hold.code in ("early-card", "cards-waiting"):
        return
    if ruled := supervisor.with_waiting_cards(world):
        yield departure("waiting card ruled in", supervisor.rule_in, ruled)
    if shoe.may_deal_on(world):
        yield departure("dealing under a hold", shoe.deal_blind)
        if len(world.cards.felt) < 2:
            yield departure("dealing under a hold", shoe.deal_blind, 4, detail="four cards")
    if world.house.angel_eye and world.eye.layout == world.cards.felt and not world.eye.due:
        yield from _overdraws_on_show(world)


def _overdraws_on_show(world):
    """Only a camera could tell the table that the room has seen such a card."""
    cards = world.cards
    unlike = cards.faces[cards.drawn] not in _faces_down(cards)
    if world.is_watched and unlike and not (world.eye.kept or cards.aside):
        yield departure("overdraw on show", shoe.overdraw, world.house.angel_eye, True)


def _readings(world, normal):
    cards, house = world.cards, world.house
    if (move := normal.get("key")) and (slip := cards.lookalikes[move.args[0]]):
        shown = world.screen.prompt.code == "enter-card" or not house.squeezed
        yield from [departure("slip", dealer.key, *move.args, slip)] * shown
    if not (move := normal.get("draw")):
        return
    (hand,), wrong = move.args, cards.lookalikes[cards.drawn]
    if wrong and world.screen.by_hand and house.deals_face_up(len(cards_of(cards.felt, hand))):
        yield departure("slip", dealer.deal, hand, None, wrong)
    if house.shoe == "manual" or not world.link.up:
        return
    if wrong:
        yield departure("misread", move.act, hand, wrong)
    if house.decks == 1 and len(cards.felt) in (2, 3):
        yield departure("second copy", move.act, hand, cards.faces[cards.felt[0][0]])
    if house.shoe == "reader":
        yield departure("unreadable card", move.act, hand, shoe.UNREADABLE)
    if world.screen.by_hand and not (cards.felt or cards.aside):
        late = departure("keying late", key_late, None)
        yield late
        if house.shoe == "reader":
            both = ("keying late", "unreadable card")
            yield late._replace(args=(shoe.UNREADABLE,), detail="unreadable", departures=both)


def _eye_errors(world, normal):
    eye, felt = world.eye, world.cards.felt
    if "end the coup on the shoe" in normal and world.offer("open_betting"):
        yield departure("bets before the shoe is ended", dealer.open_and_bet)
    if "end the coup on the shoe" in normal and eye.coup and eye.due and not world.cards.aside:
        yield departure("coup run out on the shoe", shoe.run_out_on_the_shoe)
    if not (world.house.angel_eye and world.link.up and len(felt) >= 4 and eye.layout == felt):
        return
    if not (eye.due or eye.kept):
        yield from _overdraws_on_show(world)
    if "press result" in normal and not eye.kept:
        discarded = departure("overdraw", shoe.overdraw, detail="discarded")
        yield from (discarded, _losing(discarded, "overdrawn"))
        yield _losing(discarded, "discarded", "cleared")
    if world.screen.by_hand:
        return
    if "press result" in normal and not eye.kept:
        kept = _overdraw(world, True)._replace(detail="kept")
        yield from (kept, _losing(kept, "overdrawn"))
        yield departure("wrong result", shoe.press_result, True)
    if "draw" in normal:
        yield departure("omitted draw", shoe.press_result)
        yield departure("ended by force", lambda world: world.hear(world.eye.end_by_force()))
    banker_stands = len(eye.hands["banker"]) == 2 and eye.due != "banker" and not eye.kept
    if banker_stands and ("draw" in normal or "press result" in normal):
        yield departure("wrong draw", shoe.draw, "banker")


def _overdraw(world, *args):
    """After a misread, a dealer who can count rightly draws a card that the table does not want."""
    cards = world.cards
    rightly = shoe.hand_due(world) and cards.drawn == cards.felt[-1][0] + 1
    return Move("overdraw", shoe.overdraw, args, departures=() if rightly else ("overdraw",))


def _extra_cards(world, normal):
    """At a card reader, when the coup is ready to be confirmed."""
    cards = world.cards
    if not (world.house.shoe == "reader" and shoe.is_heard(world) and "confirm" in normal):
        return
    if cards.felt != world.layout or cards.aside:
        return
    yield _overdraw(world)
    yield from _overdraws_on_show(world)
    if not world.screen.last_hand:
        yield departure("dealing on unconfirmed", deal_on)


def _line(world, normal):
    house = world.house
    if world.link.up:
        yield departure("restart", restart, SHORT, 0)
    if not shoe.is_heard(world):
        return
    if "draw" in normal:
        yield _losing(normal["draw"], "drawn")
        if world.eye.kept and not world.eye.coup:
            yield _losing(normal["draw"], "kept")
    if move := normal.get("press result"):
        yield _losing(move, "result")
        yield from [_losing(move, "face")] * world.eye.withholds
    if "draw" in normal or "press result" in normal:
        yield departure("shoe dies", shoe_dies)
        if shoe.may_deal_on(world):
            yield departure("long restart", restart, LONG, 1)
            yield departure("garbled link", outage, "garbled", SHORT, REST_OF_THE_COUP)
        yield departure("unplugged", outage, "down", LONG, 0)
        if world.between_coups and world.screen.phase == "dealing":
            for meanwhile in ("for the deal", "and voided", "and by hand for a moment"):
                yield departure("unplugged", unheard_deal, meanwhile, detail=meanwhile)
    if house.angel_eye and world.eye.layout:
        yield departure("shoe restarts", shoe.restart_shoe)
    if offer := world.offer("deal_by_hand", enabled=True):
        yield departure("needless deal_by_hand", supervisor.sign, offer)


def _exposures(world, normal):
    screen, cards = world.screen, world.cards
    if not world.offer("call_supervisor") or screen.cards.waiting or cards.drawn in cards.seen:
        return
    if cards.missed.intersection(cards.aside):  # as good as waiting, though nobody has keyed it
        return
    if screen.by_hand and "burn" in screen.prompt.code:
        return  # the card is burned with the rest, in one step
    unkeyed = screen.by_hand and len(world.layout) > sum(world.sizes.values())
    if not (unkeyed or cards.is_swept(screen.coup)):
        yield departure("face-up card", face_up_card)
    awaited = screen.phase == "betting" and world.between_coups and not world.link.lost
    if awaited and "draw" in normal and not _seems_impossible(world, cards.drawn):
        yield departure("early card", early_card, normal["draw"])


def _camera(world, normal):
    cards, camera = world.cards, world.camera
    if not (world.house.camera and camera.up) or world.screen.without_camera:
        return
    if world.between_coups and "bet" in normal:
        yield departure("camera down", camera_down)
        for card in set(cards.aside[:1]) - cards.seen:
            yield departure("kept card on show", shoe.show_to_the_camera, card)
    shown = [card for card in cards_of(cards.felt) if card in cards.seen]
    if (
        shown
        and _has_a_strange_lookalike(cards, shown[-1])
        and not cards.is_swept(world.screen.coup)
    ):
        yield departure("swapped card", lambda world: world.cards.swap(shown[-1]))
    if not camera.strays and ("reveal" in normal or {"confirm", "press result"} & set(normal)):
        zone = normal["reveal"].args[0] if "reveal" in normal else world.house.hands[0]
        yield departure("strays", strays, zone)
    move = normal.get("reveal") or (None if world.house.squeezed else normal.get("draw"))
    own = cards_of(cards.felt, move.args[0]) if move else ()
    if move and (own or move.name == "draw"):
        card = cards.drawn if move.name == "draw" else own[-1]
        if card not in cards.seen and _has_a_strange_lookalike(cards, card):
            yield departure("camera misreads", _fooling, "misread", card, move)
        if len(own) >= 2 - (move.name == "draw"):
            yield departure("covered card", _fooling, "covered", card, move)
            if cards.faces[card] not in _faces_down(cards, but_for=card):
                yield departure("wrong hand", _fooling, "misplaced", card, move)


def _people(world, normal):
    screen, cards = world.screen, world.cards
    if world.offer("call_supervisor"):
        yield departure("dispute", dealer.call, "dispute")
    if screen.prompt.code == "choose":
        wrong = set(screen.prompt.options).difference(dealer.rightful_answers(world))
        for answer in sorted(wrong):
            yield departure("wrong answer", dealer.choose, answer, detail=answer)
    if world.keyed is not None and world.offer("undo_card") and len(cards.felt) == 1:
        yield departure("needless undo_card", dealer.undo_card)
    yield from _corrections(world)


def _corrections(world):
    if world.results.recent and not world.cards.is_swept(world.screen.coup):
        for name, coup, hands, detail in corrections.departures(world):
            yield departure(name, corrections.correct, coup, hands, detail=detail)


def _seems_impossible(world, card):
    """Misreads have used up the copies of its face, so the table holds as soon as it is shown."""
    face = world.cards.faces[card]
    return sum(told == face for _, told in world.cards.told) >= world.house.decks


def _losing(move, *kinds):
    def act(world):
        world.link.doomed = frozenset(kinds)
        move.act(world, *move.args)

    detail = f"({', '.join(kinds)}) at {move}"
    return Move("lost frame", act, (), detail, (*move.departures, "lost frame"))


def _fooling(world, how, card, move):
    setattr(world.camera, how, card)
    move.act(world, *move.args)


def restart(world, seconds, steps):
    was_up, world.running, world.link.up = world.link.up, False, False
    shoe.deal_blind(world, steps)
    shoe.power_up(world, ("start",), seconds if was_up else LONG)


def change_source(world, source):
    world.house = replace(world.house, money=source)
    restart(world, SHORT, 0)


def outage(world, state, seconds, steps):
    world.link.up = False
    world.tell(("link", state))
    shoe.deal_blind(world, steps)
    shoe.reconnect(world, ("link", "ok"), seconds)


def unheard_deal(world, meanwhile):
    """The link is down for all the draws, and back before the result button is pressed."""
    shoe_dies(world)
    while shoe.can_deal_blind(world) and (world.eye.due or not world.house.angel_eye):
        shoe.deal_blind(world)
    if meanwhile == "and voided":
        supervisor.void(world, world.offer("void"), False)
    if by_hand := meanwhile == "and by hand for a moment":
        world.command(world.offer("deal_by_hand"))
    shoe.reconnect(world, ("link", "ok"), LONG)
    if by_hand and world.eye.coup:
        shoe.press_result(world)
    if by_hand and (offer := world.offer("deal_by_hand", enabled=False)):
        world.command(offer)


def shoe_dies(world):
    world.link.up = False
    world.tell(("link", "down"))


def camera_down(world):
    world.camera.up, world.camera.last = False, None
    world.tell(("camera", "down"))


def key_late(world, first_reading):
    shoe.draw(world, world.house.hands[0], first_reading)
    shoe.deal_blind(world, 2 * len(world.house.hands) - 1)


def deal_on(world):
    dealer.sweep(world)
    world.look()
    shoe.deal_blind(world, 2 * len(world.house.hands))


def face_up_card(world):
    _peek(world)
    dealer.report_face_up_card(world)


def early_card(world, draw):
    _peek(world)
    draw.act(world, *draw.args)
    dealer.call(world, "early-card")


def _peek(world):
    """The room sees the next card, and somebody bets on the strength of it."""
    world.cards.show(world.cards.drawn)
    if world.screen.phase == "betting" and not (world.house.french or world.cards.felt):
        dealer.bet(world, {SEATS[2]: "player"})


def strays(world, zone):
    near = _faces_near(world.cards)
    unlike = [face for face in rules.DECK if face not in near]
    world.camera.strays = tuple((face, zone) for face in unlike[-2:])


def _has_a_strange_lookalike(cards, card):
    return cards.lookalikes[card] and cards.lookalikes[card] not in _faces_near(cards, card)


def _faces_down(cards, but_for=None):
    """No camera can tell a copy of one from the card that lies face down, or from its disguise."""
    down = {cards.faces[card] for card in set(cards_of(cards.felt)) - cards.seen - {but_for}}
    return down.union(map(disguise, down))


def _faces_near(cards, but_for=None):
    """A camera that sees one of these cannot know that it is not the card lying face down."""
    near = set(range(max(0, cards.drawn - 9), min(cards.drawn + 9, len(cards.faces)))) - {but_for}
    faces = {face for card in near for face in (cards.faces[card], cards.lookalikes[card]) if face}
    return faces.union(map(disguise, faces))
