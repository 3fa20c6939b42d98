"""The physical table around one controller. All that the table is told, or says, passes here."""

from typing import NamedTuple

from tests.oracle import privacy, rules
from tests.oracle.accounts import Accounts
from tests.oracle.broken import BLIND_BETS, CLOSED, MONEY, WAY_BACK, Broken, Declined
from tests.oracle.calls import Calls
from tests.oracle.cards import Cards, cards_of, places
from tests.oracle.controller import DRAWS, Controller
from tests.oracle.devices import AngelEye, Camera, Link
from tests.oracle.money import UNOFFERED, Book, Terms, banked
from tests.oracle.results import Results, check_count
from tests.oracle.secrecy import Twin, disguise
from tests.oracle.step import Step
from tests.oracle.tally import Tally
from tests.oracle.wallet import Wallet

COUPS_REMEMBERED = 6
STRAYS_MAX = 3
_PARTS = ("cards", "eye", "link", "camera", "book", "results", "accounts", "calls", "wallet")
_OF_MONEY = ("result", "receipt", "reply", "call")  # besides every seat message


class Move(NamedTuple):
    """Something that may happen next. `name` is its kind, and `detail` tells it from the like."""

    name: str
    act: object
    args: tuple = ()
    detail: str = ""
    departures: tuple = ()

    def __str__(self):
        return f"{self.name} {self.detail}".strip()


def departure(name, act, *args, detail=""):
    return Move(name, act, args, detail, (name,))


class World:
    def __init__(self, house, faces, lookalikes, tap=None):
        self.house, self.tap = house, tap
        self.cards, self.book, self.results = Cards(faces, lookalikes), Book(), Results()
        self.accounts, self.calls, self.wallet = Accounts(), Calls(), Wallet()
        self.true_credit = Tally()  # each player's, when the journal last went back
        self.eye, self.link = AngelEye(house.shoe == "withholding"), Link()
        self.camera, self.twin, self.controller = Camera(), Twin(), Controller(house)
        self.running = True  # the controller
        self.ended = 0  # coups
        self.called = False  # the dealer has already asked for help with this coup
        self.keyed = None  # the card last keyed in
        self.rival = False  # another controller is live under this table's id
        self.saved = None  # the moment to which the journal may go back
        self.forks = self.tries = 0  # which keep the ids of bets apart
        self.starts = self.posts = 0  # and those of transactions and banks
        self.tell(("start", *self.start_up(), 0))

    def copy(self):
        other = _copy(self)
        for name in (*_PARTS, "twin"):
            setattr(other, name, _copy(getattr(self, name)))
        return other

    def key(self):
        parts = (value for name in _PARTS for value in vars(getattr(self, name)).values())
        people = (self.ended, self.called, self.keyed, self.rival)
        return (self.controller.fingerprint, self.eye.layout, *people, *parts)

    def outlook(self):
        devices = (*vars(self.link).values(), *vars(self.camera).values())
        money = (*vars(self.accounts).values(), *vars(self.wallet).values()) * self.house.tight
        return (self.controller.outlook, self.ended, self.cards.drawn, self.rival, *devices, *money)

    def start_up(self):
        """The source of money that the controller reads from its file, and a seed of its own."""
        self.starts, self.wallet.answers = self.starts + 1, ()
        return self.house.money, f"seed-{self.starts}"

    def change_cards(self, faces, lookalikes):
        """For a new shoe. The oracle follows no correction to the old one."""
        self.cards, self.results, self.twin = Cards(faces, lookalikes), Results(), Twin()
        self.book.bets, self.link.losses, self.link.fates_lost = (), frozenset(), 0

    def play(self, move):
        move.act(self, *move.args)
        self.look()
        if not self.screen.hold:
            again = any(self.sizes.values()) and not (self.layout or self.cards.aside)
            self.results.check(self.cards, cards_of(self.eye.layout) if again else ())
        if self.between_coups and self.screen.phase != "shoe-ended":
            check_count(self.screen.cards, self.cards, self.link.fates_lost)

    # What people can see

    @property
    def screen(self):
        return self.controller.screen

    @property
    def sizes(self):
        """How many cards the screen gives each hand of the coup in progress."""
        return {hand: len(readings) for hand, readings in self.screen.readings.items()}

    @property
    def layout(self):
        """The physical cards of the coup that the screen is about."""
        return self.cards.layout(self.screen.coup)

    @property
    def between_coups(self):
        screen = self.screen
        dealing = self.cards.felt or self.cards.is_swept(screen.coup) or any(self.sizes.values())
        return not (dealing or screen.hold or self.eye.coup or self._shoe_kept_a_used_card())

    @property
    def hears_the_shoe(self):
        return self.house.shoe != "manual" and self.link.up

    @property
    def is_watched(self):
        return self.house.camera and self.camera.up and not self.screen.without_camera

    @property
    def known(self):
        """The cards that the room has seen, and that a coup could yet use."""
        cards = self.cards
        return cards.seen.intersection((*cards_of(cards.felt), *cards.aside, cards.drawn))

    def offer(self, kind, **fields):
        offers = (o for o in self.screen.offers if o["type"] == kind)
        return next((o for o in offers if all(o.get(k, v) == v for k, v in fields.items())), None)

    # What reaches the table

    def command(self, offer, client="console", *, relays=False, **fields):
        """Sends an offer. After a ruling that `relays`, the staff lay the cards as it shows."""
        self.tell(("command", client, "", {**offer, **fields}), relays=relays)

    def hear(self, messages, card=None, *, credible=True):
        """The shoe speaks of `card`. Its faces are `credible` if it has the right coup."""
        if self.link.backlog is not None:
            self.link.backlog += ((messages, card, credible),)
            return
        self.tell(*[("shoe", *frame) for frame in self._carry(messages, card, credible)])

    def hear_backlog(self):
        """All that the link has held back arrives in an instant."""
        backlog, self.link.backlog = self.link.backlog, None
        if frames := tuple(frame for said in backlog or () for frame in self._carry(*said)):
            self.tell(("burst", frames))

    def _carry(self, messages, card, credible):
        for message in messages:
            if (lost := self.link.carry(message)) is None:
                continue
            if message[0] in DRAWS:
                self.cards.missed -= {message[1].card if message[1] else card}
            if message[1] and credible:
                self.cards.tell(message[1])
            yield lost, message

    def attempt(self, client, **fields):
        """Sends a command that nobody has offered, and that the table may refuse."""
        self.tries += 1
        self.tell(("command", client, f"{UNOFFERED}-{self.tries}", fields), offered=False)

    def look(self):
        """Until the felt lies still: a sight may end the coup, and then the cards are swept."""
        camera, hands = self.camera, self.house.hands
        while self.house.camera and camera.up and self.running:
            if (sight := camera.sight(self.cards, hands)) == camera.last:
                return
            camera.last = sight
            if not self.screen.without_camera:
                self.cards.tell(*(reading for reading, _ in camera.readings(self.cards, hands)))
            self.tell(("sight", sight))

    def tell(self, *inputs, relays=False, offered=True):
        """Gives what the table published."""
        if not (inputs and self.running):
            return []
        before, cards = self.controller, self.cards
        out = {*cards_of(cards.felt), *cards_of(self.layout), *cards.aside}
        shown = 0 if cards.is_swept(self.screen.coup) else sum(self.sizes.values())
        self.controller, published = before.give(inputs)
        step = Step(before, inputs, self.controller, published, self.known, self.house.money)
        if self.tap:
            self.tap(inputs, self.controller, published)
        if refusals := [message for message in published if message.type == "refusal"]:
            if not offered:
                self.accounts.check_refusal(step, refusals[0].code)
                return published
            fields = inputs[0][-1]
            if fields.get("cards") or "hands" in fields:
                raise Declined
            raise Broken(WAY_BACK, f"{fields['type']} was offered and refused", refusals[0])
        if moves_money := _moves_money(step):
            retried = self.accounts.carry_out(step, self.book, self.wallet)
        for message in published:
            if message.type == "result":
                self._take_result(message, shown, relays and message.coup == before.screen.coup)
            elif moves_money:
                self._take_seat_message(message, step)
        self._clear_away()
        self._follow_screen(relays and self.screen.coup == before.screen.coup)
        if step.source != self.controller.source and before.screen.bank and not step.forked:
            self.book.paid_in -= before.screen.bank.cagnotte  # the next bank's starts from nothing
        self.book.check(self.screen, dict(self.results.recent), cards)
        if self.screen.closed:
            self._check_closed(step)
        if moves_money:
            self._count_money(step, retried)
        self.twin.follow(before, inputs, self.controller, published, self._concealed(out))
        self.make_calls()
        return published

    def _concealed(self, out):
        """No camera can tell a card that lies face down from an unheard copy that lies face up."""
        cards = self.cards
        unheard = cards.missed & cards.seen & out if self.house.camera else ()
        faces = {cards.faces[card] for card in unheard}
        down = ((card, cards.faces[card]) for card in out - cards.seen)
        return {card for card, face in down if faces.isdisjoint((face, disguise(face)))}

    def make_calls(self):
        """Unless the wallet is slow, it answers each at once."""
        while self.calls.open and self.running and not self.wallet.slow:
            self.tell(("wallet", *self.wallet.take(self.calls.open[0])))

    # What it says of money

    def _take_seat_message(self, message, step):
        self._check_for_a_double(message)
        terms, screen = None, step.before.screen
        if message.type == "bet_accepted":
            if (screen.phase, screen.coup) != ("betting", message.coup):
                raise Broken(BLIND_BETS, "a bet was accepted after the close", message)
            bank = (screen.bank.holder, screen.bank.amount) if screen.bank else ()
            terms = Terms(step.source, self.calls.known_to(step), *bank)
        self.book.enter(message, step.source, terms)

    def _count_money(self, step, retried):
        calls, wallet, were_open = self.calls, self.wallet, self.calls.open
        if were_open or step.source == "wallet" or step.after.calls or step.said("call"):
            self.accounts.list_calls(calls.follow(step, wallet, retried))
            ended = (call for call in were_open if wallet.slow and call not in calls.open)
            wallet.strays = () if step.forked else (*wallet.strays, *ended)[-STRAYS_MAX:]
        self.accounts.check(step, self.book, calls, wallet)
        if self.house.tight and step.source and step.after is not step.before:
            privacy.check(step)

    def _check_for_a_double(self, message):
        """A twin hears the terminals too, and would do the same by cards of its own."""
        unruled = message.type == "settlement" and message.status == "final"
        if self.rival and (unruled or message.type in ("bet_accepted", "bank_posted")):
            raise Broken(MONEY, f"two controllers each gave a {message.type}", message)

    def _check_closed(self, step):
        dealt = [r for r in step.said("result") if r.status == "final"]
        bought = [r for r in step.said("receipt") if r.kind == "buy-in"]
        if dealt or bought or self.screen.phase == "betting":
            raise Broken(CLOSED, "play went on", dealt or bought)
        if any(self.sizes.values()) and not self.screen.hold:
            raise Broken(CLOSED, "a card was dealt")
        if left := self.book.open_bets or self.book.debts or banked(self.screen):
            raise Broken(CLOSED, "money was left in play", left)

    # What the staff do about what it says

    def _take_result(self, announced, shown, relays):
        """`shown` is how many cards of the coup in progress the screen had until now."""
        cards, sizes = self.cards, {hand: len(view.cards) for hand, view in announced.hands.items()}
        if announced.revision == 1:
            self._lay(announced.coup, sizes, relays)
            self._end_coup(announced, sum(sizes.values()))
        elif announced.status != "void":
            cards.lay_again(announced.coup, sizes)
            unplaced = cards_of(cards.felt)[shown:]
            if taken := set(unplaced).intersection(cards_of(cards.layout(announced.coup))):
                cards.pick_up(unplaced)
                cards.discard(*taken)
        self.results.take(announced, cards, self.house)
        for gain in self.book.recount(
            self.house.game, announced.coup, dict(self.results.recent)[announced.coup]
        ):
            self.accounts.gain(gain)

    def _end_coup(self, announced, size):
        cards = self.cards
        if not cards.is_swept(announced.coup):
            if (
                announced.status == "void" and not self.house.angel_eye
            ):  # the table may not know that the kept card was laid
                cards.pick_up(cards.kept.intersection(cards_of(cards.felt)[size:]))
            cards.sweep(announced.coup)
            self.camera.forget_coup()
        if announced.status == "void" and cards.kept:
            self._clear_away()  # those that nobody promised to keep go first
            promised, cards.kept = cards.kept, frozenset()
            self._clear_away()
            cards.kept = promised.intersection(() if self.house.angel_eye else cards.aside)
        self.link.spoilt = False
        self.ended, self.called, self.keyed = self.ended + 1, False, None
        if len(self.results.recent) >= COUPS_REMEMBERED:
            coup = self.results.forget_oldest()
            self.book.forget(coup)
            cards.swept = tuple(each for each in cards.swept if each[0] != coup)

    def _follow_screen(self, relays):
        screen = self.screen
        if screen.coup is None:
            return
        last = screen.last_result
        if screen.bank and screen.bank.stakes and last and last.winner == "tie":
            self.book.carry(last.coup, screen.coup, self.known)
        if screen.phase != "betting":
            self._lay(screen.coup, self.sizes, relays)

    def _lay(self, coup, sizes, relays):
        """A card that was set aside goes where the screen puts it, turned if the deal turns it."""
        cards = self.cards
        if not (self._wants_aside(coup, sizes) or (relays and self._is_mislaid(coup, sizes))):
            return
        cards.lay(coup, sizes)
        cards.kept = cards.kept.intersection(cards.aside)
        for hand in sizes:
            own = cards_of(cards.layout(coup), hand)
            cards.show(*(c for index, c in enumerate(own) if self.house.deals_face_up(index)))

    def _is_mislaid(self, coup, sizes):
        """Not if the screen only lags behind cards that were rightly dealt."""
        layout, shown = self.cards.layout(coup), places(sizes)
        if shown != [hand for _, hand in layout[: len(shown)]]:
            return True
        for at in range(max(len(shown), 2 * len(sizes)), len(layout)):
            hands = self.cards.hands(layout[:at], self.house.hands)
            if rules.may_draw(self.house.game, hands, layout[at][1]) != {True}:
                return True
        return False

    def _wants_aside(self, coup, sizes):
        later = self.cards.aside or (self.cards.is_swept(coup) and self.cards.felt)
        return bool(later) and sum(sizes.values()) > len(self.cards.layout(coup))

    def _clear_away(self):
        """A card that nobody promised to keep stays out only if the screen still counts it."""
        cards, count = self.cards, self.screen.cards
        loose = [card for card in cards.aside if card not in cards.kept]
        if loose:
            out = {*cards_of(self.layout), *cards_of(cards.felt), *cards.aside} - cards.missed
            out -= cards.taken_from(self.screen.coup) if self.screen.coup else set()
            cards.discard(*loose[: max(0, len(out) - count.on_table - count.waiting)])

    def _shoe_kept_a_used_card(self):
        return self.eye.kept is not None and self.eye.kept.card not in self.cards.aside


def _moves_money(step):
    said = any(m.type in _OF_MONEY or hasattr(m, "client") for m in step.published)
    asked = step.inputs[0][0] == "wallet" or any("seat" in c.fields for c in step.commands)
    return said or asked or not step.after.has_the_money_of(step.before)


def _copy(part):
    other = object.__new__(type(part))
    vars(other).update(vars(part))
    return other
