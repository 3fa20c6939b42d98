"""The invariants by name, and how a breach of one is reported."""

ONE_PLACE = "each card has one place"
TRUE_RESULT = "a result is of the physical cards"
BLIND_BETS = "no bet stands on a card seen before it"
MONEY = "money balances"
CREDIT = "each player's account is the cash, the stakes and the cards"
FUNDED = "no seat stakes what it lacks"
WALLET = "the wallet moves what play gives, once"
PRIVACY = "a seat's credit changes nothing public"
SECRECY = "concealed faces change no output"
WAY_BACK = "an offered ruling leads back to play"
CLOSED = "a closed table has no play, and no money in play"
DURABLE = "the service publishes what the core decided, once, and loses nothing"


class Declined(Exception):
    """The table refused cards that a supervisor gave, as it may. Another ruling must do."""


class Broken(AssertionError):
    """`how` is the kind of breach, in fixed words. `detail` has the cards and amounts."""

    def __init__(self, invariant, how, detail=""):
        super().__init__(invariant, how, detail)  # as given, so that it can cross from a worker
        self.invariant, self.how, self.detail = invariant, how, detail

    def __str__(self):
        return f'Broken, "{self.invariant}": {self.how}. {self.detail}'.strip()


def same(expected, found, how):
    """Of the core alone, and of the service around it."""
    if found != expected:
        raise Broken(DURABLE, how, f"\nExpected {expected}\n   Found {found}")
