"""Takes inputs in small batches, decides, commits, and only then publishes."""

import logging
import secrets
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Literal, Protocol

from croupier.journal.records import JournalError, JournalFault
from croupier.journal.writing import Journal
from croupier.messages import (
    HOUSE,
    SIGN,
    Device,
    Envelope,
    Heartbeat,
    House,
    Message,
    Status,
    Tags,
    Transport,
    body,
    tagged,
    utc,
)
from croupier.settings import Settings
from croupier.table.ahead import Once, WorkAhead
from croupier.table.batch import Batch, Current
from croupier.table.clock import Clock, Countdowns, Notices
from croupier.table.dispatcher import Dispatcher, refusal
from croupier.table.health import OK, Vitals
from croupier.table.inbox import SIGNALS_MAX, DeviceReport, Inbox, Item, Signal
from croupier.table.orders import Order
from croupier.table.photographer import Photographer
from croupier.table.public_state import stalled
from croupier.table.queries import Queries
from croupier.table.roster import Roster
from croupier.table.service_commands import Query
from croupier_core.deciding import Refused, decide
from croupier_core.events import Event
from croupier_core.events.table import AlertRaised, Forked
from croupier_core.hold_kinds import KINDS
from croupier_core.inputs import ShoeSays, Start, WalletSays
from croupier_core.phrases import Args, Phrase, phrase
from croupier_core.public.sign import SignView, sign_view
from croupier_core.state import Table

log = logging.getLogger(__name__)
HEARTBEAT_SECONDS = 1.0
JOURNAL_BACK = AlertRaised.of(phrase("journal-back"))


class WalletCalls(Protocol):
    """Called on the table's thread, so neither may block."""

    def follow(self, table: Table) -> None: ...

    def refresh(self, seat: str) -> None: ...


class TableLoop:
    """One thread calls `run`. Others reach the table through `inbox` alone."""

    def __init__(self, settings: Settings, journal: Journal, clock: Clock | None = None) -> None:
        self._settings = settings
        self._journal = journal
        self._wallets = tuple(dict.fromkeys(settings.clients.wallets))
        self._clock = clock or Clock()
        self.inbox = Inbox(self._clock.mono)
        self.envelope = Envelope(settings.table.id, journal.id)
        self.instance = uuid.uuid4().hex[:6]  # short, for a small display's buffer
        self.transports: list[Transport] = []
        self.photographer: Photographer | None = None
        self.tell_camera: Callable[[Table], None] = lambda _: None
        self.wallet: WalletCalls | None = None
        self.published: Callable[[], int] = lambda: journal.published
        self._roster = Roster(settings, new_journal=not journal.length)
        terminals, has_wallet = settings.clients.terminals, settings.money.source == "wallet"
        queries = Queries(terminals, self.envelope, lambda: self.status("online"))
        self._dispatcher = Dispatcher(settings, self._roster, queries)
        self._now = Current(
            journal.recover(), journal.last_seq("event"), journal.length - journal.last_checkpoint()
        )
        devices = ["shoe"] * bool(settings.shoe.port) + ["camera"] * bool(settings.camera)
        devices += ["broker", *["wallet"] * has_wallet]
        self._vitals = Vitals(tuple(devices), journal.heard, self._clock)
        self._ahead = WorkAhead()
        self._countdowns = Countdowns()
        self._notices = Notices()
        seed = secrets.token_hex(16) if has_wallet else ""
        start = Start(settings.rules(), self._forked(), terminals, seed)
        self._unwritten = [Signal("controller", start)]
        self._answers: list[WalletSays] = []  # as `_unwritten`, they wait for a commit
        self._told: object = None
        self._sign: SignView | None = None
        self._tags = Tags()
        self._next_beat = 0.0

    def run(self) -> None:
        """Until the inbox is closed. Cards that are already in it are still recorded."""
        with self._ahead:
            while (items := self._wait()) or not self.inbox.closed:
                self.step(items)

    def mark_time(self) -> None:
        """Records how far the outbox has been sent, so that a restart need not repeat it."""
        with suppress(JournalError):
            self._journal.append([], [], self._journal.heard, self.published())

    def step(self, items: Sequence[Item]) -> None:
        now, betting_end = self._clock.mono(), self._countdowns.betting_end()
        beat = now >= self._next_beat
        signals, orders = self._unwritten, []
        if beat and not items:
            self._roster.look_again()
        for item in items:
            if isinstance(item, Order):
                orders.append(item)
            elif isinstance(item, WalletSays):
                if item.transaction or self._writable:  # a balance can be asked for again
                    self._answers.append(item)
            else:
                signals += self._vitals.note(item) if isinstance(item, DeviceReport) else [item]
        if self._writable or beat:
            due = [Signal("clock", timer) for timer in self._countdowns.due(now)]
            # First, as a card that ends one coup may open the next.
            ran = [Signal("clock", notice) for notice in self._notices.due(now)]
            self._commit([*ran, *signals, *due], orders, keep_time=beat and self._worth_a_write())
        else:
            self._turn_away(orders)
        self._tell_signs()
        if self._told is None:
            self._send([(HOUSE, self._house())])
        if self._told != (devices := self._vitals.devices):
            self._told = devices
            self._send([("status", self.status("online"))])
        if beat or betting_end != self._countdowns.betting_end():
            self._beat()

    def status(self, state: Literal["online", "offline", "stopped"]) -> str:
        table = self._settings.table
        devices = self._vitals.devices if state == "online" else {}
        status = Status(state, devices, table.simulated, table.currency, table.minor_digits)
        return tagged(status, at=utc(self._clock.wall()))

    def refusal(self, order: Order) -> Message:
        """The reply to an order that the inbox gave back. Any thread may ask."""
        assert isinstance(order.command, Refused)
        text = refusal(order, utc(self._clock.wall()), order.command)
        return self.envelope.message(f"client/{order.client}", text)

    def _house(self) -> str:
        """Sent even if there is no look, to replace one that the broker has retained."""
        house = self._settings.house
        look = House(house.name, house.logo.data_url if house.logo else None, house.colours.chosen)
        return tagged(look, at=utc(self._clock.wall()))

    def _forked(self) -> Forked | None:
        if (fork := self._journal.fork) is None:
            return None
        log.warning(
            "Journal: it lacks what journal %s published after entry %d, so it is now journal %s. "
            "`croupier journal show` lists the bets and debts to reconcile.",
            fork.parent, fork.entry, self._journal.id,
        )  # fmt: skip
        return Forked(fork.parent, fork.entry, self._now.seq, fork.cause)

    @property
    def _writable(self) -> bool:
        return self._vitals.devices["journal"].state == OK.state

    def _wait(self) -> list[Item]:
        wake = min(self._next_beat, self._countdowns.next_end(), self._notices.next_step())
        timeout = (wake if self._writable else self._next_beat) - self._clock.mono()
        return self.inbox.take(max(timeout, 0), signals=len(self._unwritten) < SIGNALS_MAX)

    def _worth_a_write(self) -> bool:
        """In mid-coup, a restart needs to know how long the shoe has gone unheard."""
        return self._now.table.coup is not None or self.published() != self._journal.published

    def _new_batch(self) -> Batch:
        at, mono_ms = utc(self._clock.wall()), round(self._clock.mono() * 1000)
        return Batch(self._now, self._journal, self._wallets, at, mono_ms, self.photographer)

    def _commit(self, signals: list[Signal], orders: list[Order], *, keep_time: bool) -> None:
        batch, last_frame = self._new_batch(), self._journal.heard.last_frame
        messages = Once(partial(batch.sealed, self.envelope))
        if not self._writable:  # if this commit succeeds, the journal records the outage
            signals = [*signals, Signal("journal", JOURNAL_BACK)]
        try:
            self._roster.review(batch)
            for signal in signals:
                self._take(batch, signal)
                if isinstance(signal.given, ShoeSays):
                    last_frame = signal.raw
            for answer in self._answers:  # after the clock, so that none outruns the close
                self._take(batch, Signal("wallet", answer))
            if self._now.state is None:  # the first had nothing to do until the table had started
                self._roster.review(batch)
            for order in orders:
                self._dispatcher.answer(batch, order)
            if batch.entries or batch.replies.fresh or keep_time:
                heard, replies = self._vitals.heard(last_frame), list(batch.replies.fresh.values())
                # SQLite lets other threads run while it syncs, so `state` is built meanwhile.
                new_state = batch.now.state is not self._now.state
                syncing = partial(self._ahead.begin, messages) if new_state else None
                self._journal.append(batch.entries, replies, heard, self.published(), syncing)
            else:
                self._journal.check()
        except JournalFault as error:
            self._unwritten = [s for s in signals if s.source not in ("clock", "journal")]
            self._stall(error.phrase)
            self._turn_away(orders)
            return
        self._tell(*messages.result())
        self._follow(batch)
        if self.wallet:
            self.wallet.follow(self._now.table)
            for order in orders:
                if isinstance(order.command, Query) and "terminal" in order.roles:
                    self.wallet.refresh(order.client)

    def _take(self, batch: Batch, signal: Signal) -> None:
        given, table = signal.given, batch.now.table
        if signal.picture and self.photographer:
            self.photographer.sighted = signal.picture
        if isinstance(given, Event):
            steps = [(given, given.apply(table))]
        else:
            steps = decide(table, given) if given else []
        if steps or signal.raw:
            batch.record(signal.source, steps, signal.raw)

    def _follow(self, batch: Batch) -> None:
        """Brings all else into step with a batch that has been committed."""
        before, self._now = self._now.table, batch.now
        self._unwritten, self._answers = [], []
        table = self._now.table
        self._countdowns.follow(table, self._clock.mono())
        self._notices.follow(table, self._clock.mono())
        self.tell_camera(table)
        if self.photographer:
            self.photographer.keep(batch.shots)
        if table.hold and table.hold is not before.hold:
            log.warning("Coup %d is held: %s", table.hold.coup, KINDS[table.hold.code].text)
        if table.shoe.number != before.shoe.number:
            self._journal.forget_replies(before_shoe=table.shoe.number - 1)
        if not self._writable:
            self._vitals.note(DeviceReport("journal", OK))

    def _stall(self, cause: Phrase) -> None:
        """Says so on the screens, which is the one thing published without being journalled."""
        if not self._vitals.note(DeviceReport("journal", Device.faulty("down", cause))):
            return
        self._now.state = stalled(self._now.table, phrase("journal-down", **self._journal_fault()))
        self._send([("state", self._new_batch().stamp(self._now.state.view))])

    def _journal_fault(self) -> Args:
        fault = self._vitals.devices["journal"].fault
        assert fault
        return {"fault": fault.code, **fault.args}

    def _turn_away(self, orders: list[Order]) -> None:
        batch = self._new_batch()
        busy = Refused("busy/journal", **self._journal_fault())
        for order in orders:
            text = refusal(order, batch.at, busy)
            with suppress(JournalError):
                text = self._dispatcher.answer_unwritten(batch, order) or text
            self._send([(f"client/{order.client}", text)])

    def _tell_signs(self) -> None:
        state, board = self._now.state, self._now.board
        if state and board and (sign := sign_view(state.view, board)) != self._sign:
            self._sign = sign
            self._tell([Message(SIGN, tagged(sign))])

    def _beat(self) -> None:
        now, end = self._clock.mono(), self._countdowns.betting_end()
        self._next_beat = now + HEARTBEAT_SECONDS
        left = None if end is None else max(0, round((end - now) * 1000))
        heartbeat = Heartbeat(self._now.seq, left, self.instance, str(self._tags))
        self._send([("heartbeat", body(heartbeat, at=utc(self._clock.wall())))])

    def _send(self, live: list[tuple[str, str]]) -> None:
        self._tell([self.envelope.message(topic, text) for topic, text in live])

    def _tell(self, live: Sequence[Message], stored: Sequence[Message] = ()) -> None:
        for transport in self.transports:
            transport.send(live, stored)
        self._tags.note(live)
