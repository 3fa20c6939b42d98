"""A supervisor closes the table whenever it will let them, and people try to play on."""

from tests.oracle import shoe
from tests.oracle.house import BANK, SEATS, STAKE
from tests.oracle.world import departure

NAMES = ("closing", "drawn while closed")


def moves(world):
    """Nobody closes a table with cards on its felt, which the table may not know of."""
    if not world.between_coups:
        return []
    if not world.screen.closed:
        return [departure("closing", close)]
    idle = shoe.is_heard(world) and world.screen.prompt.code == "closed"
    plain = world.screen.phase == "ready" and not world.cards.aside
    return [departure("drawn while closed", draw)] * (idle and plain)


def close(world):
    world.attempt("console", type="close_table")
    if world.screen.closed:
        world.book.call_in()
        _try_to_play(world)


def draw(world):
    shoe.draw(world, world.house.hands[0])


def reopen(world):
    """Somebody has looked at every card that lay out of the shoe, if the table knows of it."""
    world.cards.show(*set(world.cards.aside) - world.cards.missed)
    world.command({"type": "open_table"})


def _try_to_play(world):
    seat, bank = SEATS[0], world.screen.bank
    world.attempt("console", type="buy_in", seat=seat, amount=STAKE)
    if bank:
        world.attempt(seat, type="post_bank", turn=bank.turn, amount=BANK)
    world.attempt("console", type="open_betting")
    if coup := world.screen.coup:
        world.attempt(seat, type="place_bet", coup=coup, wager=world.house.hands[0], stake=STAKE)
