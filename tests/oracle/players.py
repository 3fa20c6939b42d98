"""Players who stake all that they have, try for more, and change their minds."""

from tests.oracle import cage
from tests.oracle.house import BANK, SEATS, STAKE
from tests.oracle.money import UNOFFERED, banked
from tests.oracle.wallet import before
from tests.oracle.world import departure

NAMES = (
    "slip of bets", "all in", "beyond credit", "cancellation", "bid", "bank passed",
    "commission called", "new player",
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
        if _may_leave(world, seat):
            yield departure("new player", change_player, seat, detail=seat)


def _may_leave(world, seat):
    """With a wallet, unknown to the table. Deferred commission would be asked of the next."""
    unfinished = any(each.seat == seat for each in (*world.calls.open, *world.accounts.items))
    in_play = world.book.staked(seat) or banked(world.screen)[seat]
    plain = world.controller.source == "wallet" and not world.house.defers_commission
    return plain and not (unfinished or in_play) and _leaves_no_bank(world, seat)


def _leaves_no_bank(world, seat):
    """A correction could give the seat its bank back, unless play moves on or the next posts."""
    screen = world.screen
    if not screen.bank or sum(world.sizes.values()) >= 4:
        return True
    asked = not (screen.bank.holder or screen.coup) and screen.bank.asked in (None, seat)
    stopped = world.wallet.slow or world.rival or world.accounts.lock(seat)
    return asked and cage.takes_stakes(world) and not stopped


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


def change_player(world, seat):
    wallet, balance = world.wallet, world.wallet.balances[seat]
    wallet.earlier |= {debit for owner, debit in world.calls.accepted if owner == seat}
    world.book.see_off(seat, "wallet")
    for player, amount in ((seat, -balance), (before(seat), balance)):
        cage.pay_into_wallet(world, player, amount)
    if world.screen.bank and not world.screen.coup:
        post(world, seat, world.screen.bank.asking or BANK, funded=True)


def _find_money(world, seat, amount):
    if not world.rival and world.accounts.lock(seat) != "unreconciled":
        cage.provide(world, seat, amount)


def _attempt(world, seat, kind, fields):
    world.attempt(seat, type=kind, **fields)
