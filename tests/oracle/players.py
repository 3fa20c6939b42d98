"""Players who stake all that they have, try for more, and change their minds."""

from tests.oracle import cage
from tests.oracle.house import SEATS, STAKE
from tests.oracle.money import UNOFFERED
from tests.oracle.world import departure

NAMES = (
    "slip of bets", "all in", "beyond credit", "cancellation", "bid", "bank passed",
    "commission called",
)  # fmt: skip
LEAST = 100  # stake or bank


def moves(world):
    screen = world.screen
    for seat in SEATS:
        if screen.phase == "betting" and not world.known:
            yield from _bets(world, seat)
        elif screen.bank and screen.coup is None:
            yield from _banks(world, seat)
        if world.book.debts[seat]:
            yield departure("commission called", _attempt, seat, "commission_due", {}, detail=seat)


def _bets(world, seat):
    if world.screen.bank and seat == world.screen.bank.holder:
        return
    money, (first, second) = cage.available(world, seat), _wagers(world, seat)
    yield departure("slip of bets", slip, seat, {first: LEAST, second: STAKE}, True, detail=seat)
    if money >= LEAST:
        yield departure("all in", slip, seat, {first: money}, detail=seat)
    beyond = {first: max(money + 1 - LEAST, LEAST), second: LEAST}  # each alone may be affordable
    yield departure("beyond credit", slip, seat, beyond, detail=seat)
    own, coup = [bet.id for bet in world.book.open_bets if bet.seat == seat], world.screen.coup
    if own:
        one = {"coup": coup, "bet": own[0]}
        yield departure("cancellation", _attempt, seat, "cancel_bet", one, detail=f"by {seat}")
    if own[1:]:
        every = {"coup": coup, "bets": tuple(own)}
        detail = f"of all by {seat}"
        yield departure("cancellation", _attempt, seat, "cancel_bets", every, detail=detail)


def _banks(world, seat):
    bank, money = world.screen.bank, cage.available(world, seat)
    turn = {"turn": bank.turn}
    if seat in (bank.holder, bank.asked):
        kind = "pass_bank" if bank.holder else "decline_bank"
        yield departure("bank passed", _attempt, seat, kind, turn, detail=f"by {seat}")
    if bank.holder or bank.asked not in (None, seat):
        return
    yield departure("bid", post, seat, bank.asking or 2 * STAKE, True, detail=seat)
    if money >= LEAST:
        yield departure("all in", post, seat, money, detail=seat)
    yield departure("beyond credit", post, seat, bank.asking or max(money + 1, LEAST), detail=seat)


def _wagers(world, seat):
    if world.house.game == "banque":
        return world.house.hands[SEATS.index(seat) % 2], "a-cheval"
    return "player", "banker"


def slip(world, seat, stakes, funded=False):
    if funded:
        _find_money(world, seat, sum(stakes.values()))
    only = "player" if world.house.game == "chemin-de-fer" else None
    bets = tuple(
        {"id": f"{UNOFFERED}-{world.tries}.{at}", "wager": only or wager, "stake": stake}
        for at, (wager, stake) in enumerate(stakes.items())
    )
    world.attempt(seat, type="place_bets", coup=world.screen.coup, bets=bets)


def post(world, seat, amount, funded=False):
    if funded:
        _find_money(world, seat, amount)
    world.attempt(seat, type="post_bank", turn=world.screen.bank.turn, amount=amount)


def _find_money(world, seat, amount):
    if not world.rival and world.accounts.lock(seat) != "unreconciled":
        cage.provide(world, seat, amount)


def _attempt(world, seat, kind, fields):
    world.attempt(seat, type=kind, **fields)
