"""The commands that the table would accept now, ready to send but for what a person adds."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from croupier_core import commands as c
from croupier_core.bank import Bank
from croupier_core.cards import DECK
from croupier_core.deciding import accepts
from croupier_core.deciding.banking import french_game
from croupier_core.deciding.entry import just_entered
from croupier_core.deciding.holds import disposals
from croupier_core.deciding.limits import in_force
from croupier_core.games.base import Choose
from croupier_core.inputs import Request
from croupier_core.limits import BANK
from croupier_core.situation import bank_turn, cards_complete, next_step, turn
from croupier_core.state import Table

FILLED_IN = ("coup", "hand", "turn", "join", "paused", "enabled", "remedy", "choice", "seat")
_SIGNED: dict[str, Any] = {"staff": "anyone", "reason": "any"}


def offers(table: Table) -> tuple[dict[str, Any], ...]:
    return tuple(_offer(command) for command in _candidates(table) if _accepted(table, command))


def _offer(command: c.Command) -> dict[str, Any]:
    offer = {"type": command.type, **{k: v for k, v in vars(command).items() if k in FILLED_IN}}
    if isinstance(command, c.Void) and command.revision:
        return {**offer, "revision": command.revision}
    face_down = isinstance(command, c.EnterCard) and command.card is None
    return {**offer, "card": None} if face_down else offer


def _accepted(table: Table, command: c.Command) -> bool:
    return accepts(table, Request("", "dealer", "", command))


def _candidates(table: Table) -> Iterator[c.Command]:
    """Leaves out the hopeless, as this runs for every card."""
    coup = table.coup
    if coup and table.cards:
        if cards_complete(table):
            yield c.Confirm(coup.id)
        concealed = dict.fromkeys(card.hand for card in table.cards if not card.exposed)
        yield from (c.Reveal(coup.id, hand) for hand in concealed)
    elif coup:
        yield from (c.CloseBetting(coup.id), c.ExtendBetting(coup.id))
    if table.bank:
        yield from _seat_candidates(table, table.bank)
    if not table.cards:
        yield from (c.OpenBetting(), c.NewShoe())
        if not table.rules.shoe_leads:  # a leading shoe is joined by its next coup
            yield c.NewShoe(join=True)
    if not table.hold and (table.shoe.stage == "unread" or not table.follows_shoe):
        now = turn(table)
        yield from (c.EnterCard(now, DECK[0]), c.EnterCard(now, None), c.UndoCard(now))
        yield c.EnterResult(now, "tie")
        if last := just_entered(table):
            yield c.UndoResult(last.result.coup)
    if table.rules.auto_open:
        yield c.Pause(not table.paused)
    yield c.CutCard()
    yield c.CallSupervisor(coup.id if coup else None)
    if coup and table.hold:
        yield c.Resume(coup.id, **_SIGNED)
        yield c.Rebuild(coup.id, **_SIGNED)
        yield c.Rescan(coup.id, **_SIGNED)
        for remedy in disposals(table, table.hold):
            yield c.DisposeCard(coup.id, remedy, **_SIGNED)
    past = table.finished(table.hold.coup) if table.hold else None
    if past:
        yield c.Void(past.result.coup, past.result.revision, **_SIGNED)
    if coup and (table.cards or coup.bets or not past):
        yield c.Void(coup.id, **_SIGNED)
    yield c.DealByHand(not table.by_hand, **_SIGNED)
    if table.rules.camera:
        yield c.PlayWithoutCamera(not table.without_camera, **_SIGNED)


def _seat_candidates(table: Table, bank: Bank) -> Iterator[c.Command]:
    rules, now, step = table.rules, bank_turn(table), next_step(table)
    if table.coup and isinstance(step, Choose):
        options: Any = step.options
        yield from (c.Choose(table.coup.id, step.hand, choice) for choice in options)
    if table.coup and table.coup.betting:
        least = {wager: in_force(table, wager).min for wager in french_game(rules).wagers}
        for seat in (*rules.seats, *rules.standing):
            stakes = (c.PlaceBet(table.coup.id, w, stake, seat) for w, stake in least.items())
            yield from islice((stake for stake in stakes if _accepted(table, stake)), 1)
    if not table.cards:
        yield from (c.TakeBackBank(now, seat) for seat in bank.funds)
    if not table.coup:
        amount = bank.asking or in_force(table, BANK).min
        yield from (c.PostBank(now, amount, seat) for seat in rules.seats)
        yield from (c.AwardBank(now, seat) for seat in bank.bids)
        yield from (c.DeclineBank(now), c.KeepBank(now), c.PassBank(now))
