"""The journal goes back to an earlier moment, by a restore or with its log. The room does not."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

from tests.oracle import shoe
from tests.oracle.broken import MONEY, Broken
from tests.oracle.cards import cards_of
from tests.oracle.house import SEATS
from tests.oracle.tally import Tally

CAUSES = ("restored", "rewound")


class Saved(NamedTuple):
    cause: str
    controller: object
    book: object  # this and the rest are the room's, at that moment
    accounts: object
    calls: object


def save(world, cause):
    """A backup is made, or the log is written into the journal for the last time."""
    world.saved = Saved(
        cause, world.controller, *map(copy, (world.book, world.accounts, world.calls))
    )
    world.tell(("save", cause))


def go_back(world, clear_the_felt=True):
    """The staff settle by hand what was open, and deal on from the same shoe."""
    saved = world.saved
    _start_afresh(world, () if clear_the_felt else world.cards.felt)
    world.book.write_off()
    _take_accounts_back(world, saved)
    world.called, world.keyed, world.link.spoilt = False, None, False
    world.link.followed = False
    world.controller, world.forks = saved.controller, world.forks + 1
    world.saved = saved if saved.cause == "restored" else None  # a backup can be used again
    published = shoe.power_up(world, ("fork", saved.cause), shoe.LONG)
    _check_list([message for message in published if message.type == "unreconciled"], saved)


def may_leave_the_felt(world):
    """Whether an Angel Eye could simply go on with its coup."""
    cards = world.cards
    latest = cards_of(cards.felt) == tuple(range(cards.drawn - len(cards.felt), cards.drawn))
    in_step = world.eye.coup and world.eye.layout == cards.felt and not world.eye.kept
    return bool(in_step and latest and cards.drawn not in cards.seen)


def _take_accounts_back(world, saved):
    """The table knows only its record. The players and the wallet keep what the lost play gave."""
    world.true_credit = Tally({seat: world.accounts.worth["cashier", seat] for seat in SEATS})
    accounts = world.accounts = copy(saved.accounts)
    world.calls = replace(saved.calls, used=world.calls.used)
    world.wallet.strays = ()
    accounts.set_aside(saved.controller.source, saved.book, saved.controller.screen)
    accounts.take_wallet_as_it_is(world.calls, world.wallet)
    if saved.controller.source or world.house.money or accounts.credit:
        accounts.lock_all()


def _start_afresh(world, felt):
    """The oracle's shoe now begins with `felt`. A next card that the room has seen is burned."""
    old = world.cards
    first = old.drawn - len(felt) + (old.drawn in old.seen)
    world.change_cards(old.faces[first:], old.lookalikes[first:])
    world.eye.restart()
    world.camera.forget_coup()
    for was, hand in felt:
        card = world.cards.draw(hand)
        world.cards.show(*[card] * (was in old.seen))
        world.eye.draw(world.cards.read(card), hand)


def _check_list(messages, saved):
    book, bank = saved.book, saved.controller.screen.bank
    listed = (
        {(message.client, bet.id, bet.stake) for message in messages for bet in message.bets},
        {
            message.client: message.commission_owed
            for message in messages
            if message.commission_owed
        },
        sum(message.banked for message in messages),
    )
    stood = (
        {(bet.seat, bet.id, bet.stake) for bet in book.open_bets},
        book.debts,
        bank.amount + sum(bank.bids.values()) if bank else 0,
    )
    if listed != stood:
        raise Broken(MONEY, "the list to reconcile is wrong", f"{listed}, not {stood}")
