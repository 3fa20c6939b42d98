"""A dealer who follows the prompts, or an Angel Eye's lamps, and asks for help when stuck."""

from tests.oracle import cage, closing, corrections, network, rules, supervisor
from tests.oracle.cards import cards_of
from tests.oracle.house import BANK, SEATS, STAKE
from tests.oracle.shoe import burn, draw, end_on_the_shoe, follows_the_eye, hand_due, press_result
from tests.oracle.world import Move


def moves(world):
    """Every way in which play may rightly go on."""
    if any(not awaited.debit.coup for awaited in world.calls.awaited):
        return network.recoveries(world)  # all are waiting to hear who has the bank
    return [*_at_the_table(world), *network.recoveries(world)]


def _at_the_table(world):
    stopping = [Move("stop the twin", stop_twin)] * world.rival
    if world.screen.hold:
        return [*supervisor.rulings(world), *stopping]
    if stopping and world.between_coups and not world.book.open_bets:
        return stopping
    return [*(_next(world) or _stuck(world)), *_second_looks(world), *stopping]


def _next(world):
    screen, prompt = world.screen, world.screen.prompt
    if _shoe_is_left_behind(world):
        return [Move("end the coup on the shoe", end_on_the_shoe)]
    if screen.closed and prompt.action != "burn":
        return [Move("open the table", closing.reopen)]
    if (
        prompt.action == "reveal"
        and len(cards_of(world.layout, prompt.to)) >= world.sizes[prompt.to]
    ):
        return [Move("reveal", reveal, (prompt.to,), prompt.to)]
    if prompt.code == "camera":
        return [Move("wait for the camera", lambda world: world.tell(("wait",)))]
    if prompt.action == "confirm":
        return _confirmations(world)
    if prompt.code == "choose":
        answers = rightful_answers(world)
        return [Move("choose", choose, (answer,), answer) for answer in answers]
    if prompt.code == "enter-card":
        return _keying(world, _unread_card(world))
    if not (screen.by_hand or world.link.up):
        return [Move("deal_by_hand", supervisor.sign, (world.offer("deal_by_hand"),))]
    if prompt.code == "enter-burn-card":
        return [Move("key the burn card", key_burn_card)]
    if world.between_coups and (before := _before_the_deal(world)):
        return before
    if prompt.action == "burn" and not follows_the_eye(world):
        return [Move("burn", burn)]
    close = [Move("close betting", close_betting)] * (screen.phase == "betting")
    if close and screen.by_hand and world.cards.aside:
        return close  # only then does the prompt say whether to key that card in
    return [*close, *(_by_the_eye(world) if follows_the_eye(world) else _by_the_prompt(world))]


def _before_the_deal(world):
    prompt, cards = world.screen.prompt, world.cards
    if prompt.code in ("offer-bank", "auction") and cage.takes_stakes(world):
        return cage.unlocks(world, _next_banker(world)) or [Move("post the bank", post_bank)]
    if prompt.action == "open-betting" and cards.drawn in cards.seen - {cards.face_up}:
        return [Move("report the seen card", report_face_up_card)]
    return [Move("bet", open_and_bet)] if prompt.action == "open-betting" else []


def _by_the_eye(world):
    cards, eye = world.cards, world.eye
    if cards.felt and not eye.layout and _is_complete(world):  # the table gave no result
        return [Move("sweep", sweep), *_stuck(world)]
    if cards.felt and eye.layout != cards.felt:
        return []
    return [Move("draw", draw, (eye.due,))] if eye.due else [Move("press result", press_result)]


def _by_the_prompt(world):
    screen, layout = world.screen, world.layout
    dealt = sum(world.sizes.values())
    hand = hand_due(world) if screen.phase == "betting" else screen.prompt.to
    if screen.prompt.action != "draw" and not world.between_coups:
        return []
    if len(layout) > dealt:
        card, owner = layout[dealt]
        return _keying(world, card) if screen.by_hand and owner == hand else []
    if len(layout) < dealt or world.cards.is_swept(screen.coup):
        return []
    return [Move("draw", deal, (hand or hand_due(world),))]


def _confirmations(world):
    """Only when told to check by eye does the dealer read each face."""
    layout, by_eye = world.layout, world.screen.prompt.code == "confirm-by-eye"
    counted = all(len(cards_of(layout, hand)) == size for hand, size in world.sizes.items())
    found = []
    if counted and not (by_eye and supervisor.wrong_faces(world)):
        found.append(Move("confirm", lambda world: world.command(world.offer("confirm"))))
    if found and world.eye.layout == layout and not world.eye.due:
        found.append(Move("press result", press_result))
    return found


def _second_looks(world):
    """Mistakes that people may notice by themselves, or may not."""
    found = corrections.moves(world)
    wrong = supervisor.wrong_faces(world)
    if world.keyed in wrong and world.offer("undo_card"):
        found.append(Move("undo_card", undo_card))
    if wrong and world.screen.prompt.code in ("confirm", "press-result"):
        found.append(Move("query the screen", call, ("dispute",)))
    if not world.camera.up and (offer := world.offer("play_without_camera", enabled=True)):
        found += [Move("play_without_camera", supervisor.sign, (offer,))] * world.between_coups
    return found


def _stuck(world):
    if not world.called:
        return [Move("ask for help", call, ("equipment",))] * bool(world.offer("call_supervisor"))
    found = supervisor.voids(world)
    if offer := world.offer("deal_by_hand", enabled=True):
        found.append(Move("deal_by_hand", supervisor.sign, (offer,)))
    return found


def _shoe_is_left_behind(world):
    """The shoe is still in a coup, or about to open one, with cards that have been swept."""
    out = {*cards_of(world.cards.felt), *world.cards.aside}
    return bool(world.eye.layout) and not world.cards.felt and world.eye.layout[0][0] not in out


def _is_complete(world):
    felt = world.cards.felt
    return len(felt) >= 4 and world.cards.seen.issuperset(cards_of(felt))


def _keying(world, card):
    return [] if card is None else [Move("key", key, (card,))]


def _unread_card(world):
    hand = world.screen.prompt.to
    lying = zip(cards_of(world.layout, hand), world.screen.readings[hand], strict=False)
    unread = [card for card, read in lying if not (read.shoe or read.person)]
    # In a French game, a third card may lie face up beside two that do not.
    shown = [card for card in unread if world.house.french and card in world.cards.seen]
    third = shown == list(cards_of(world.layout, hand)[2:])
    return next(iter(shown if shown and third else unread), None)


def rightful_answers(world):
    prompt = world.screen.prompt
    faces = world.cards.hands(world.layout, world.house.hands)[prompt.to][:2]
    if "natural" in prompt.options and rules.is_natural(faces):
        return ["natural"]
    if "no-natural" in prompt.options:
        return ["no-natural"]
    if prompt.to == "banker" or rules.total(faces) == 5:
        return ["card", "stand"]
    return ["card" if rules.total(faces) < 5 else "stand"]


def post_bank(world):
    bank = world.screen.bank
    seat, amount = _next_banker(world), bank.asking or BANK
    cage.provide(world, seat, amount)
    world.posts += 1
    fields = {"type": "post_bank", "turn": bank.turn, "amount": amount}
    world.tell(("command", seat, f"bank-{world.posts}", fields))
    if award := world.offer("award_bank"):
        world.command(award)


def _next_banker(world):
    return world.screen.bank.asked or SEATS[0]


def open_and_bet(world):
    world.command(world.offer("open_betting"))
    bank, sides = world.screen.bank, world.house.hands[:-1]
    if not bank:
        bet(world, {SEATS[0]: "player", SEATS[1]: ("banker", "tie")[world.ended % 2]})
    elif bank.amount >= 2 * STAKE:  # so that it covers every stake in full
        bet(world, {s: sides[at % len(sides)] for at, s in enumerate(SEATS) if s != bank.holder})


def bet(world, wagers):
    coup = world.screen.coup
    fields = {"type": "place_bet", "coup": coup, "stake": STAKE}
    name, takes = f"{world.forks}.{coup}", cage.takes_stakes(world)
    wagers = {s: wager for s, wager in wagers.items() if takes and not world.accounts.lock(s)}
    for seat in wagers:
        cage.provide(world, seat, STAKE)
    world.tell(*(("command", s, f"{s}.{name}", fields | {"wager": w}) for s, w in wagers.items()))


def bet_late(world, *, reopen=True):
    """A player tries to bet whatever the screen says, and the dealer opens betting if allowed."""
    bank = world.screen.bank
    if bank and not bank.holder and world.rival:
        seat, amount = bank.asked or SEATS[0], bank.asking or BANK
        world.attempt(seat, type="post_bank", turn=bank.turn, amount=amount)
    if reopen and world.screen.coup is None:
        world.attempt("console", type="open_betting")
    coup, staked = world.screen.coup, {bet.seat for bet in world.book.open_bets}
    free = [seat for seat in SEATS if seat not in staked and not (bank and seat == bank.holder)]
    if coup and free and not (bank and bank.amount < 2 * STAKE):
        wager = world.house.hands[0]
        if not (world.rival or world.accounts.lock(free[-1])):
            cage.provide(world, free[-1], STAKE)
        world.attempt(free[-1], type="place_bet", coup=coup, wager=wager, stake=STAKE)


def stop_twin(world):
    world.rival = False
    world.tell(("twin", False))


def report_face_up_card(world):
    world.cards.face_up = world.cards.drawn
    call(world, "face-up-card")


def close_betting(world):
    world.command(world.offer("close_betting"))


def deal(world, hand, misread=None, slip=None):
    """Draws a card and, where cards are keyed in, keys it."""
    card = draw(world, hand, misread)
    screen = world.screen
    unkeyed = len(cards_of(world.layout, hand)) > world.sizes[hand]
    if screen.by_hand and unkeyed and world.offer("enter_card"):
        key(world, card, slip)


def key(world, card, slip=None):
    cards, hand = world.cards, dict(world.layout)[card]
    index = cards_of(world.layout, hand).index(card)
    face_up = world.screen.prompt.code == "enter-card" or world.house.deals_face_up(index)
    reading = cards.read(card, slip) if face_up else None
    cards.show(*[card] * face_up)
    count = world.screen.cards
    if card not in cards.missed and count.on_table + count.waiting == sum(world.sizes.values()):
        cards.muddled |= {card} if index >= world.sizes[hand] else set()
    if card in cards.missed and world.eye.kept and world.eye.kept.card == card:
        cards.muddled |= {card}  # the shoe will speak of it as a card that it has kept
    if card in cards.missed and not any(world.sizes.values()):
        cards.missed |= set(cards.aside[:1])  # the table takes the one set aside for this one
    cards.missed -= {card}
    cards.tell(*filter(None, [reading]))
    world.keyed = card
    world.command(world.offer("enter_card"), card=reading)


def key_burn_card(world):
    world.command(world.offer("enter_card"), card=world.cards.read(world.cards.drawn - 1))


def undo_card(world):
    card, world.keyed, dealt = world.keyed, None, world.sizes
    world.command(world.offer("undo_card"))
    if world.link.spoilt or not world.hears_the_shoe:
        world.cards.unsay(card)
        world.cards.missed |= {card} if world.sizes != dealt else set()


def reveal(world, hand):
    world.cards.show(*cards_of(world.layout, hand))
    world.look()
    if not world.screen.hold and (offer := world.offer("reveal", hand=hand)):
        world.command(offer)


def choose(world, answer):
    world.command(world.offer("choose", choice=answer))


def call(world, cause):
    world.called |= cause == "equipment"
    world.command(world.offer("call_supervisor"), cause=cause)


def sweep(world):
    """The table has given no result. Its coup, if it has begun or has bets, is still this one."""
    screen = world.screen
    begun = any(world.sizes.values()) or world.book.open_bets
    owed = begun and not world.cards.is_swept(screen.coup)
    world.cards.sweep(screen.coup if owed else None)
    world.camera.forget_coup()
