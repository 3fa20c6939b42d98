"""A short story for each check of the seats' money: sound as it is, and broken by a planted bug."""

from dataclasses import replace

import pytest

from croupier_core import books
from croupier_core.deciding import (
    adjustments,
    banking,
    bookkeeping,
    cashier,
    funding,
    items,
    payments,
    seats,
)
from croupier_core.deciding import wallet as answers
from croupier_core.deciding.draft import Refused
from croupier_core.events.table import Forked
from croupier_core.events.wallet import CallQueued, Declined, Seeded
from croupier_core.public import accounts, announcements, seat_messages
from tests.oracle import controller
from tests.oracle.broken import Broken
from tests.oracle.explorer import Explorer, report
from tests.oracle.house import TABLES
from tests.oracle.scripts import play

CREDIT, WALLET = TABLES["money/cashier/punto-banco"], TABLES["money/wallet/punto-banco"]
BANKED, BANKED_BY_WALLET = (TABLES[f"money/{s}/chemin-de-fer"] for s in ("cashier", "wallet"))
# Seat 2 wins the first coup on Banker, with commission deferred, and has nothing else.
OVERDRAWN = "deal on; bet; all in seat-2; needless void 1"
SLOW = "slow wallet; bet"
DEBITED = f"{SLOW}; call arrives 0, a debit for seat-1"
RESTORED = "bet; save to be restored; deal on; go back"


def plants(owner, name, change):
    """`change` is given what it replaces, and then the call's own arguments."""

    def plant(patch):
        sound = getattr(owner, name)
        patch.setattr(owner, name, lambda *args, **more: change(sound, *args, **more))

    plant.__name__ = name
    return plant


def skips(owner, name):
    return plants(owner, name, lambda *_, **__: None)


def alters(owner, name, **changes):
    return plants(owner, name, lambda sound, *args: replace(sound(*args), **changes))


def refuses(key):
    def refuse(*_):
        raise Refused(key)

    return refuse


def only_for_slips(change):
    return plants(funding, "require_funds", lambda f, *args: (change if args[3][1:] else f)(*args))


def alters_seat_messages(kind, **changes):
    def write(sound, *step):
        return (replace(each, **changes) if each.type == kind else each for each in sound(*step))

    return plants(seat_messages, "messages_of", write)


def shows_credit(owner, name, field):
    def view(sound, *args):
        shown, credits = sound(*args), str(dict(args[-1].books.credits()))
        return replace(shown, **{field: credits}) if hasattr(shown, field) else shown

    return plants(owner, name, view)


def tells_no_balance(sound, *step):
    return (message for message in sound(*step) if message.type != "balance")


def names_the_overdrawn_seat(sound, key):
    return replace(sound(key), args={"seat": "seat-2"})


def forgets_overdrafts_at_a_fork(sound, draft, steps):
    sound(draft, [step for step in steps if not isinstance(step[0], Forked)])


def books_commission_to_the_cage(sound, *args):
    moved = sound(*args)
    return replace(moved, target=books.CAGE) if moved.cause == "commission" else moved


def pays_twice(sound, *args):
    sound(*args)
    sound(*args)


def rolls_back_what_it_accepts(sound, draft, reservation, answer):
    sound(draft, reservation, answer)
    debit, transaction = reservation.debit, draft.table.wallet.next_transaction
    call = replace(debit, kind="rollback", transaction=transaction, debits=(debit.transaction,))
    draft.emit(CallQueued(call))


def declines_what_it_accepts(sound, draft, reservation, answer):
    before = draft.table
    sound(draft, reservation, answer)
    if reservation.debit.transaction in before.reserved:
        draft.steps.append((Declined(reservation, "wallet-down", {}), draft.table))


def takes_silence_for(outcome):
    def hear(sound, draft, answer):
        silent = answer.outcome == "unknown"
        sound(draft, replace(answer, outcome=outcome, available=0) if silent else answer)

    return plants(answers, "hear", hear)


def waits_past_the_close(patch):
    """And so does the oracle, which would otherwise notice that first."""
    skips(answers, "roll_back_late_debits")(patch)
    patch.setattr("tests.oracle.calls.Calls._check_in_time", lambda *_: None)


CASES = {
    "it staked more than its credit": (
        CREDIT, "bet; beyond credit seat-1", only_for_slips(lambda *_: None),
    ),
    "a seat was refused what it can afford": (
        CREDIT, "bet; slip of bets seat-1", only_for_slips(refuses("insufficient-funds")),
    ),
    "a locked seat has staked": (
        CREDIT, "bet; lock seat-1; slip of bets seat-1", skips(funding, "require_unlocked"),
    ),
    "a seat was refused that is not locked": (
        CREDIT, "bet; slip of bets seat-1", only_for_slips(refuses("seat-locked/staff")),
    ),
    "neither a correction nor commission overdrew it": (
        CREDIT, "adjustment of -1 to seat-1", skips(adjustments, "require"),
    ),
    "a cancellation is of no bet": (
        CREDIT, "bet; cancellation by seat-1", alters_seat_messages("bet_cancelled", coup=9),
    ),
    "a receipt is wrong": (
        CREDIT, "deal on; cash-out seat-2",
        plants(cashier, "_issue", lambda f, d, r, by: f(d, replace(r, commission=0), by)),
    ),
    "a player was cashed out with money in play": (
        CREDIT, "bet; cash-out refused seat-1", skips(cashier, "why_no_cash_out"),
    ),
    "a balance message does not follow from the last": (
        CREDIT, "bet", alters_seat_messages("balance", change=0),
    ),
    "a seat was told the wrong credit": (
        CREDIT, "bet", plants(seat_messages, "messages_of", tells_no_balance),
    ),
    "a seat was told the wrong credit: the next player's": (
        CREDIT, "deal on; cash-out seat-1; needless void 1", skips(books.Books, "has_left"),
    ),
    "a seat was told the wrong credit: the banker's": (
        BANKED, "deal on; deal on",
        plants(banking, "takings", lambda f, b, r, o: f(b, replace(r, cagnotte=6), o)),
    ),
    "the console is wrong about a seat": (CREDIT, "deal on", alters(accounts, "_seat", payable=0)),
    "the console is wrong about a seat: unlocked at a fork": (
        CREDIT, RESTORED, skips(bookkeeping, "lock_for_reconciling"),
    ),
    "the staff could touch a seat before it was reconciled": (
        CREDIT, f"{RESTORED}; buy-in seat-1; reconcile seat-2 at 390",
        skips(cashier, "why_no_adjustment"),
    ),
    "the staff's list is wrong": (CREDIT, RESTORED, skips(bookkeeping, "set_aside")),
    "the dealer has the wrong alerts": (CREDIT, OVERDRAWN, skips(bookkeeping, "_tell_the_dealer")),
    "the dealer has the wrong alerts: after a fork": (
        CREDIT, "deal on; adjustment of -400 to seat-2; commission called seat-2; "
        "save to be restored; go back",
        plants(bookkeeping, "_tell_the_dealer", forgets_overdrafts_at_a_fork),
    ),
    "the books are out": (
        CREDIT, "deal on; commission called seat-2",
        plants(bookkeeping, "_movement", books_commission_to_the_cage),
    ),
    "the books are out: the list's": (CREDIT, RESTORED, skips(items, "_book")),
    "an alert names a seat or an amount": (
        CREDIT, OVERDRAWN, plants(bookkeeping, "phrase", names_the_overdrawn_seat),
    ),
    "a message differs": (CREDIT, "deal on", shows_credit(announcements, "announce", "checked_by")),
    "the state differs": (CREDIT, "bet", shows_credit(controller, "state_view", "dealer")),
    "the board differs": (CREDIT, "deal on", shows_credit(controller, "board_view", "money")),
    "a debit is not what was asked for": (
        WALLET, "bet; slip of bets seat-1",
        plants(funding, "reserve_bets", lambda f, d, c, bets, slip: f(d, c, bets[:1], slip=slip)),
    ),
    "it was accepted without its debit": (
        WALLET, f"{SLOW}; no answer 0, a debit for seat-1", takes_silence_for("done"),
    ),
    "the wrong debits were rolled back": (
        WALLET, f"{DEBITED}; no answer 0, a debit for seat-1", takes_silence_for("refused"),
    ),
    "the wrong debits were rolled back: at a fork": (
        WALLET, f"{SLOW}; save to be restored; wallet catches up; deal on; go back",
        plants(answers, "list_undecided_debits", lambda _, draft: answers.roll_back_all(draft)),
    ),
    "an accepted debit was rolled back": (
        WALLET, "bet", plants(answers, "_decide_on", rolls_back_what_it_accepts),
    ),
    "a command was answered twice": (
        WALLET, "bet", plants(answers, "_decide_on", declines_what_it_accepts),
    ),
    "a command was left unanswered at the close": (
        WALLET, f"{SLOW}; close betting", skips(answers, "roll_back_late_debits"),
    ),
    "a bet was accepted after the close": (
        WALLET, f"{DEBITED}; draw; answer arrives 0", waits_past_the_close,
    ),
    "a balance is not what play gives": (
        WALLET, "deal on", plants(bookkeeping, "_queue_credit", pays_twice),
    ),
    "a balance is not what play gives: a new player's": (
        BANKED_BY_WALLET,
        "deal on; bank passed by seat-2; bank passed by seat-3; new player seat-1; needless void 1",
        skips(seats, "move_on"),
    ),
    "the table is making other calls than it should": (
        WALLET, "bet; slow wallet; deal on; restart",
        plants(Seeded, "apply", lambda f, *args: f(*args).with_wallet(outbox={})),
    ),
    "a transaction's id was used again": (
        WALLET, "save to be rewound; deal on; go back; reconcile every seat",
        plants(Seeded, "apply", lambda _, seeded, table: table),
    ),
    "a credit names no debit of its seat": (
        WALLET, "deal on", plants(payments, "debits_of", lambda *_: ()),
    ),
    "a debit was never settled": (
        WALLET, "deal on", lambda patch: patch.setattr(bookkeeping, "_WORTH_A_ZERO", ()),
    ),
    "a seat was told what the wallet did not say": (
        WALLET, "bet", alters_seat_messages("balance", available=1),
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_a_planted_bug_is_caught(monkeypatch, case):
    house, script, plant = CASES[case]
    assert play(house, script).results.recent[-1][1].stands
    plant(monkeypatch)
    with pytest.raises(Broken) as broken:
        play(house, script)
    assert broken.value.how == case.partition(":")[0]


@pytest.mark.parametrize(
    ("house", "among_the_moves"),
    [
        (BANKED, {"cash-out", "beyond credit", "needless void", "restart"}),
        pytest.param(WALLET, {"call arrives", "no answer", "restart"}, marks=pytest.mark.slow),
    ],
)
def test_one_departure_with_money_breaks_no_invariant(house, among_the_moves):
    found = Explorer(house, k=1).run()
    assert not found.breaches, report(house, found)
    assert among_the_moves <= set(found.taken)
