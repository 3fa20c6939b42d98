"""The calls that the table commits to, held against its replies and what the wallet has taken."""

from dataclasses import dataclass
from typing import NamedTuple

from tests.oracle.broken import FUNDED, WALLET, Broken

STAKING = ("place_bet", "place_bets", "post_bank")


class Awaited(NamedTuple):
    """A command, until its debit is decided."""

    id: str
    debit: object
    known: frozenset  # the cards that its player had seen


@dataclass
class Calls:
    open: tuple = ()
    awaited: tuple = ()
    accepted: frozenset = frozenset()  # (seat, transaction) of each debit that bought something
    unsettled: frozenset = frozenset()  # those of them that no credit has named
    used: frozenset = frozenset()  # every transaction, even of play that a fork has lost

    def known_to(self, step):
        """A player decides on a bet when sending it, however long its debit takes."""
        answered = {reply.id for reply in step.said("reply") if not reply.code}
        return next((each.known for each in self.awaited if each.id in answered), step.known)

    def follow(self, step, wallet, retried):
        """Gives (cause, call) for each that should now be on the staff's list."""
        made = [message.call for message in step.said("call")]
        self._check_ids([call for call in made if not _is_repeat(call, retried)])
        self._await([call for call in made if call.kind == "debit"], step)
        answers = {given[2]: given[3] for given in step.inputs if given[0] == "wallet"}
        doubtful = [d for d in self._reply(step, wallet) if answers.get(d.transaction) != "refused"]
        listed = [("undecided-debit", debit) for debit in doubtful] if step.forked else []
        fresh = [call for call in made if call.kind != "debit" and not _is_repeat(call, retried)]
        self._check_rollbacks(fresh, [] if step.forked else doubtful)
        self._check_credits(fresh)
        owing = []
        for call in (call for call in (*self.open, *made) if call.kind != "debit"):
            if answers.get(call.transaction) == "refused":
                listed.append((f"{call.kind}-refused", call))
            elif step.named_source != "wallet":
                listed.append(("no-wallet", call))
            elif answers.get(call.transaction) != "done":
                owing.append(call)
        self.open = (*(each.debit for each in self.awaited), *owing)
        if step.after.calls != self.open:
            detail = f"{step.after.calls}, not {self.open}"
            raise Broken(WALLET, "the table is making other calls than it should", detail)
        return listed

    def check_settled(self, idle_seats, items):
        """The wallet hears how each debit ended, even in a loss, unless the staff are told."""
        named = {(item.seat, debit) for item in items for debit in item.debits}
        self.unsettled -= named
        if left := [each for each in self.unsettled if each[0] in idle_seats]:
            raise Broken(WALLET, "a debit was never settled", left)

    def _check_ids(self, calls):
        for call in calls:
            if call.transaction in self.used:
                raise Broken(WALLET, "a transaction's id was used again", call)
            self.used |= {call.transaction}

    def _await(self, debits, step):
        asked = [c for c in step.commands if c.type in STAKING and step.source == "wallet"]
        if [(d.seat, d.amount) for d in debits] != [(c.client, c.price) for c in asked]:
            raise Broken(WALLET, "a debit is not what was asked for", f"{debits} for {asked}")
        pairs = zip(asked, debits, strict=True)
        self.awaited += tuple(Awaited(command.id, debit, step.known) for command, debit in pairs)

    def _reply(self, step, wallet):
        """Gives the debits of the commands that were refused."""
        paid, declined = [], []
        for reply in step.said("reply"):
            own = (e for e in self.awaited if (e.debit.seat, e.id) == (reply.client, reply.id))
            if (awaited := next(own, None)) is None:
                raise Broken(WALLET, "a command was answered twice", reply)
            self.awaited = tuple(each for each in self.awaited if each is not awaited)
            (declined if reply.code else paid).append(awaited.debit)
        if step.source == "wallet":
            self._check_accepted(step, paid, wallet)
        self._check_in_time(step.after.screen)
        return declined

    def _check_in_time(self, screen):
        for debit in (each.debit for each in self.awaited):
            if debit.coup and (screen.phase, screen.coup) != ("betting", debit.coup):
                raise Broken(WALLET, "a command was left unanswered at the close", debit)

    def _check_accepted(self, step, debits, wallet):
        bought = sum(message.bet.stake for message in step.said("bet_accepted"))
        bought += sum(message.amount for message in step.said("bank_posted"))
        if bought != sum(debit.amount for debit in debits if wallet.holds(debit.transaction)):
            raise Broken(FUNDED, "it was accepted without its debit", debits)
        own = {(debit.seat, debit.transaction) for debit in debits}
        self.accepted, self.unsettled = self.accepted | own, self.unsettled | own

    def _check_rollbacks(self, calls, debits):
        rollbacks = [call for call in calls if call.kind == "rollback"]
        if any((call.seat, *call.debits) in self.accepted for call in rollbacks):
            raise Broken(WALLET, "an accepted debit was rolled back", rollbacks)
        due = [(debit.seat, debit.amount, (debit.transaction,)) for debit in debits]
        if [(call.seat, call.amount, call.debits) for call in rollbacks] != due:
            raise Broken(WALLET, "the wrong debits were rolled back", f"{rollbacks}, not {due}")

    def _check_credits(self, calls):
        """The wallet knows whom to pay only by the debits."""
        for call in (call for call in calls if call.kind == "credit"):
            named = {(call.seat, debit) for debit in call.debits}
            if not (named <= self.accepted and named):
                raise Broken(WALLET, "a credit names no debit of its seat", call)
            self.unsettled -= named


def _is_repeat(call, retried):
    about = ("kind", "transaction", "seat", "amount", "coup", "debits")
    return retried and all(getattr(call, name) == getattr(retried, name) for name in about)
