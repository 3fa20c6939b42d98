"""The physical cards. A card is its number in shoe order; a layout is (card, hand) pairs."""

from contextlib import contextmanager
from dataclasses import dataclass

from tests.oracle.broken import Declined


class Reading(str):
    """A face as somebody gives it to the table. Only the oracle can see which card it is of."""

    def __new__(cls, face, card):
        reading = super().__new__(cls, face)
        reading.card = card
        return reading


def cards_of(layout, hand=None):
    return tuple(card for card, owner in layout if hand in (None, owner))


def places(sizes):
    """The hands in the order that they are dealt to, to make hands of these sizes."""
    return [hand for index in range(3) for hand, size in sizes.items() if index < size]


@dataclass
class Cards:
    """Each is in the shoe, on the felt, set aside, in a swept coup, or else among the discards."""

    faces: tuple
    lookalikes: tuple  # what each would be mistaken for
    drawn: int = 0
    felt: tuple = ()
    aside: tuple = ()
    swept: tuple = ()  # (coup, layout) of the last few, by the table's number for the coup
    face_up: int | None = None  # the last that was found so in the shoe
    kept: frozenset = frozenset()  # promised to the next coup
    lent: frozenset = frozenset()  # taken from those set aside, by a correction
    burned: frozenset = frozenset()  # (card, the last coup that had ended by then)
    seen: frozenset = frozenset()  # by the room
    missed: frozenset = frozenset()  # nothing has told the table that these left the shoe
    hearsay: frozenset = frozenset()  # nothing has but a correction, which may be taken back
    muddled: frozenset = frozenset()  # what it was told of these does not show how many they are
    ruled_in: frozenset = frozenset()  # given by a ruling, though the shoe's report was waiting
    doubted: frozenset = frozenset()  # the coups in which it was told that draws may be unheard
    told: frozenset = frozenset()  # (card, face) for each reading that reached the table

    def draw(self, hand=None):
        """To a hand, or else to one side."""
        card, self.drawn = self.drawn, self.drawn + 1
        self.missed |= {card}
        if hand:
            self.felt += ((card, hand),)
        else:
            self.aside += (card,)
        return card

    def show(self, *cards):
        self.seen = self.seen.union(cards)

    def discard(self, *cards):
        self.aside = tuple(card for card in self.aside if card not in cards)
        self.kept = self.kept.difference(cards)

    def burn(self, card):
        self.discard(card)
        self.burned |= {(card, self.swept[-1][0] if self.swept else 0)}

    def read(self, card, face=None):
        return Reading(face or self.faces[card], card)

    def tell(self, *readings):
        self.told = self.told.union((reading.card, str(reading)) for reading in readings)

    def unsay(self, *cards):
        self.told = frozenset(each for each in self.told if each[0] not in cards)

    @contextmanager
    def vouching(self, readings, *, shown=False):
        """A supervisor's word on a card replaces all before it, unless the table declines it."""
        before, named = (self.told, self.missed, self.seen), {each.card for each in readings}
        self.unsay(*named)
        self.tell(*readings)
        self.missed -= named
        self.seen |= named if shown else set()
        try:
            yield
        except Declined:
            self.told, self.missed, self.seen = before
            raise

    def swap(self, card):
        """The lookalike takes the card's place, and earlier readings were of the other one."""
        face, other = self.faces[card], self.lookalikes[card]
        self.faces = (*self.faces[:card], other, *self.faces[card + 1 :])
        self.lookalikes = (*self.lookalikes[:card], None, *self.lookalikes[card + 1 :])
        self.told = self.told - {(card, other)} | {(card, face)}

    def is_swept(self, coup):
        return any(number == coup for number, _ in self.swept)

    def layout(self, coup):
        return next((layout for number, layout in self.swept if number == coup), self.felt)

    def hands(self, layout, names):
        return {hand: tuple(self.faces[card] for card in cards_of(layout, hand)) for hand in names}

    def sweep(self, coup=None):
        """With no `coup`, the table has no record of these cards."""
        if coup is not None:
            self.swept += ((coup, self.felt),)
        self.felt, self.lent = (), frozenset()
        self.kept = self.kept.intersection(self.aside)

    def lay(self, coup, sizes):
        """Lays the coup in progress by shoe order, from the cards that are out."""
        own, later = cards_of(self.layout(coup)), cards_of(self.felt) if self.is_swept(coup) else ()
        out = sorted({*own, *self.aside, *later})
        layout = tuple(zip(out, places(sizes), strict=False))
        left = out[len(layout) :]
        if later and later[0] in left:
            left = [card for card in left if card not in later]
        else:
            self.felt = ()
        self.aside = tuple(left)
        self._put(coup, layout)

    def taken_from(self, coup):
        """Those of its cards that a correction has given to an earlier coup."""
        earlier = (card for n, layout in self.swept if n < coup for card in cards_of(layout))
        return set(cards_of(self.layout(coup))).intersection(earlier)

    def run_from(self, coup):
        """A swept coup's cards, and those that it would have had if it had drawn on."""
        own = cards_of(self.layout(coup))
        gone = self.taken_from(coup).union(card for card, after in self.burned if after < coup)
        later = range(max(own) + 1, self.drawn) if own else ()
        return tuple(card for card in (*own, *later) if card not in gone)

    def lay_again(self, coup, sizes):
        """Amends a finished coup. A later coup still lists a card that this one takes from it."""
        before = cards_of(self.layout(coup))
        layout = tuple(zip(self.run_from(coup), places(sizes), strict=False))
        now = cards_of(layout)
        self.lent |= set(now).intersection(self.aside)
        returned = () if self.felt else self.lent.intersection(before)
        self.aside = tuple(sorted({*self.aside, *returned}.difference(now)))
        self._put(coup, layout)

    def pick_up(self, cards):
        """Takes cards off the felt, to wait for a place."""
        self.felt = tuple(each for each in self.felt if each[0] not in cards)
        self.aside = tuple(sorted({*self.aside, *cards}))

    def _put(self, coup, layout):
        if self.is_swept(coup):
            self.swept = tuple((n, layout if n == coup else old) for n, old in self.swept)
        else:
            self.felt = layout
