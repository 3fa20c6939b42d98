"""A table's equipment and its house rules, and the tables that the explorer walks."""

from dataclasses import dataclass
from itertools import product

from tests.oracle.rules import HANDS

SHOES = ("angel-eye", "withholding", "reader", "manual")
SEATS = ("seat-1", "seat-2", "seat-3")
SOURCES = (None, "cashier", "wallet")
BANK = 1000
STAKE = 200


@dataclass(frozen=True)
class House:
    game: str = "punto-banco"
    shoe: str = "reader"
    squeezed: bool = False
    camera: bool = False
    decks: int = 8
    burns: bool = False
    exposed_card: str = "free-hand"
    face_up_card: str = "burn"
    defers_commission: bool = False
    money: str | None = None  # the source that its file names
    tight: bool = False  # players bring no more than they need, and money has its own departures

    @property
    def hands(self):
        return HANDS[self.game]

    @property
    def french(self):
        return self.game != "punto-banco"

    @property
    def angel_eye(self):
        return self.shoe in ("angel-eye", "withholding")

    @property
    def name(self):
        if self.tight:
            return f"money/{self.money}/{self.game}"
        deal = self.game if self.french else "squeezed" if self.squeezed else "face-up"
        return f"{self.shoe}/{deal}/{'camera' if self.camera else 'no-camera'}"

    @property
    def cards(self):
        """The stack that the explorer and the tests deal from, as (faces, lookalikes)."""
        return stack("AS AH " * self.angel_eye + (PAYING if self.tight else STACKS)[self.game])

    def deals_face_up(self, index):
        return index == 2 if self.french else not self.squeezed


def stack(text):
    """`3H>6H` is a 3H that a careless eye or sensor takes for a 6H."""
    cards = [word.partition(">") for word in text.split()]
    return tuple(face for face, _, _ in cards), tuple(wrong or None for _, _, wrong in cards)


# Any four in a row hold a natural, so the coups that follow are short however far they are shifted.
NATURALS = "9S>7S KH QC 9H 8C JS TD 8S 9D KC QH 9C 8H JD TS AD AC 5S 5H 5D 5C 7H 7D 7C"
# Player draws the 8 and Banker stands. The mistakes give that 8 to Banker, make a natural that
# leaves it over, change a suit alone, and call for a sixth card.
PUNTO_BANCO = f"2S>4S KD 3H>6H 3C>3S 8D>4D {NATURALS} {NATURALS}"
# The ponte chooses on 5, and the banker on 3 against a 9.
CHEMIN_DE_FER = f"2S>4S KD 3H>6H 3C>3S {NATURALS}"
# Right draws, left chooses on 5, and the banker chooses between them.
BANQUE = f"2S>6S 2H KD JH 3H>6H 4C>4S 8D>4D {NATURALS}"
STACKS = {"punto-banco": PUNTO_BANCO, "chemin-de-fer": CHEMIN_DE_FER, "banque": BANQUE}
# Those naturals are ties in Punto Banco. Here Banker wins, and then Player.
PAYING = STACKS | {"punto-banco": f"2S 9D 3H KC 9S KH QC 7H {NATURALS}"}


def _tables():
    for shoe, squeezed, camera in product(SHOES, (False, True), (False, True)):
        # Each kind of shoe meets both remedies for a card that the room has seen.
        remedies = {"exposed_card": "burn", "face_up_card": "free-hand"} if camera else {}
        # With one deck a second copy is impossible, which a hold must not betray too early.
        if not (squeezed or camera):
            remedies = {"face_up_card": "burn-by-value"}
        decks = 1 if squeezed and not camera else 8
        yield House(
            shoe=shoe, squeezed=squeezed, camera=camera, decks=decks, money="cashier", **remedies
        )
    for game, shoe, camera in product(("chemin-de-fer", "banque"), SHOES[2:], (False, True)):
        yield House(game, shoe, squeezed=True, camera=camera, money="cashier")
    for money, game in product(SOURCES[1:], HANDS):
        french = game != "punto-banco"
        yield House(game, squeezed=french, defers_commission=not french, money=money, tight=True)


TABLES = {house.name: house for house in _tables()}
