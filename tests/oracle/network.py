"""Between the table and a slow wallet, calls and answers come in any order, twice or never."""

from tests.oracle.world import Move, departure

NAMES = (
    "slow wallet", "call arrives", "call refused", "stray call", "answer arrives",
    "answer repeated", "no answer", "balance asked",
)  # fmt: skip


def recoveries(world):
    return [Move("wallet catches up", catch_up)] * world.wallet.slow


def moves(world):
    wallet = world.wallet
    if world.house.money != "wallet":
        return
    for at, call in enumerate(wallet.strays):
        yield departure("stray call", stray, call, detail=f"{at}, a {call.kind}")
    if not wallet.slow:
        yield departure("slow wallet", slow_down)
        return
    answered = {answer[1] for answer in wallet.answers}
    for at, call in enumerate(world.calls.open):
        detail = f"{at}, a {call.kind} for {call.seat}"
        yield departure("no answer", give_up, call, detail=detail)
        if call.transaction not in answered:
            yield departure("call arrives", arrive, call, detail=detail)
        if wallet.may_refuse(call):
            yield departure("call refused", refuse, call, detail=detail)
    for at, answer in enumerate(wallet.answers):
        yield departure("answer arrives", hear, answer, 1, detail=str(at))
        yield departure("answer repeated", hear, answer, 2, detail=str(at))
    for seat in sorted({call.seat for call in world.calls.open}):
        yield departure("balance asked", ask, seat, detail=seat)


def slow_down(world):
    world.wallet.slow = True


def catch_up(world):
    wallet = world.wallet
    while wallet.answers:
        hear(world, wallet.answers[0], 1)
    wallet.slow = False
    world.make_calls()


def arrive(world, call):
    world.wallet.answers += (world.wallet.take(call),)


def refuse(world, call):
    world.wallet.refuse(call)
    arrive(world, call)


def stray(world, call):
    """Nobody is waiting for its answer, but the table is given it all the same."""
    wallet = world.wallet
    wallet.strays = tuple(other for other in wallet.strays if other != call)
    world.tell(("wallet", *wallet.take(call)))


def hear(world, answer, times):
    world.wallet.answers = tuple(other for other in world.wallet.answers if other != answer)
    for _ in range(times):
        world.tell(("wallet", *answer))


def give_up(world, call):
    """Whether or not the wallet has had it, the answer is lost."""
    wallet = world.wallet
    wallet.answers = tuple(answer for answer in wallet.answers if answer[1] != call.transaction)
    world.tell(("wallet", call.seat, call.transaction, "unknown", None))


def ask(world, seat):
    world.tell(("wallet", seat, "", "done", world.wallet.balances[seat]))
