"""The night again, through real bytes, decoder, loop and SQLite, which must publish the same.

It adds the faults that ought to change nothing: noise, a full disk, clock jumps, repeated commands.
A vendor's wallet books what it publishes, across restores and rewinds.
"""

import itertools
import json
import random
import shutil
from collections import Counter
from contextlib import ExitStack
from functools import partial, reduce
from operator import xor
from typing import NamedTuple

from croupier.audit import copies
from croupier.audit.journal_view import JournalView
from croupier.audit.verifying import Verifier
from croupier.messages import body
from croupier_core.inputs import WalletSays
from tests.oracle.broken import DURABLE, MONEY, Broken, same
from tests.oracle.controller import BETTING_SECONDS
from tests.oracle.house import SEATS
from tests.oracle.rules import RANKS
from tests.tabletop import MONEY as SOURCES
from tests.tabletop import Tabletop, refusal
from tests.torture.cashier import Cashier
from tests.torture.teller import Teller

FAULT_RATE = 0.03
DRAW_SECONDS = 0.15  # a quick hand's
CAMERA_SECONDS = 600  # so that only a "wait" outlasts it
PROTOCOLS = {"reader": "bee-tek-star", "manual": "manual"}
RULINGS = {
    "void", "resume", "rebuild", "rescan", "dispose_card", "correct", "deal_by_hand",
    "play_without_camera", "adjust_credit", "reconcile", "clear_item", "close_table", "open_table",
}  # fmt: skip
# An alert may be about the journal, which the core alone does not have.
NOT_COPIED = ("balance", "seat_locked", "bank_result")
UNCOMPARED = ("alert", "table_changed", "reply", "receipt", "call")
ENVELOPE = (
    "table", "journal", "at", "seq", "tag", "client_seq", "id", "alerts", "parent", "parent_seq",
)  # fmt: skip


class Saved(NamedTuple):
    expected: int  # messages by then
    journal: str
    seq: int
    go_back: object


class Wire(Tabletop):
    def __init__(self, folder, house, seed):
        self.house, self.rng, self.tally = house, random.Random(seed), Counter()
        self.expected, self.cashier = [], Cashier()
        self.teller = Teller(self)
        self._saved = None
        self._digit, self._names = 0, itertools.count()
        super().__init__(
            folder,
            PROTOCOLS.get(house.shoe, "angel-eye"),
            camera=house.camera,
            money=house.money,
            sections=_sections(house),
            **_settings(house),
        )
        self._signature, self.checks_timing = self.signature(), True
        self._journals = {self.journal.id}

    def mirror(self, inputs, controller, published):
        """Takes what the oracle's own controller took, and compares."""
        self.heard.clear()
        self.teller.listen()
        for given in inputs:
            self._give(given)
        said = [m for m in published if m.type not in (*UNCOMPARED, "refusal")]
        said = [json.loads(body(message, type=message.type)) for message in said]
        self.expected += said
        same(
            _by_reader(_copied(said)),
            _by_reader(m for t, m in self.heard if t in ("event", "client/cashier")),
            "a message differs",
        )
        own = (m for t, m in self.heard if t == f"client/{m.get('client')}")
        same(
            _by_reader(message for message in said if message["type"] in NOT_COPIED),
            _by_reader(message for message in own if message["type"] in NOT_COPIED),
            "a seat's own message differs",
        )
        same(_bare(json.loads(body(controller.screen))), _bare(self.state), "the state differs")
        for message in self.on("client/cashier"):
            self.cashier.take(message)
        if inputs[0][0] == "fork":
            self._follow_the_fork()
        self.teller.compare(controller, published)

    def close_the_books(self, paid_out):
        """A wallet that heard nothing is given it all from the journal, which must verify."""
        expected = _by_reader(_copied(self.expected))
        same(expected, _by_reader(self._from_the_start()), "the journal differs")
        self._check_paid_out(paid_out)
        with JournalView(self.settings.journal_path) as view:
            if fault := next(Verifier(view).faults(), None):
                raise Broken(DURABLE, "the journal does not verify", fault)

    def _follow_the_fork(self):
        """Its numbers mean nothing under the new id, so the wallet takes it all again."""
        (forked,) = (m for m in self.on("event") if m["type"] == "journal_forked")
        parent = (forked["parent"], forked["parent_seq"])
        same((self._saved.journal, self._saved.seq), parent, "a fork names another parent")
        if forked["journal"] in self._journals:
            raise Broken(DURABLE, "a journal that went back kept an id", forked)
        self._journals.add(forked["journal"])
        paid = self.cashier.paid_out
        for message in self._from_the_start():
            self.cashier.take(message)
        self._check_paid_out(paid)

    def _check_paid_out(self, due):
        if (paid := self.cashier.paid_out) != due:
            raise Broken(MONEY, "a vendor's wallet is out", f"It paid {paid}, not {due}")

    def _from_the_start(self):
        events, messages, more = [], [], True
        while more:
            reply = self.command(
                "catch_up", "cashier", since=len(events), client_since=len(messages)
            )
            events, messages = events + reply["events"], messages + reply["messages"]
            more = reply["more"]
        return events + messages

    def send(self, live, stored):
        if stored and self.journal.db.in_transaction:
            raise Broken(DURABLE, "a message went out before its commit")
        super().send(live, stored)

    def _give(self, given):
        match given:
            case "shoe", lost, message:
                self.now += DRAW_SECONDS
                self._noise()
                self._on_a_full_disk(lambda: self._say(lost, *message))
            case "burst", frames:
                self.now += DRAW_SECONDS
                for lost, message in frames:
                    self._say(lost, *message)
            case "sight", zones:
                self.camera_sees(**{hand: " ".join(faces) for hand, faces in zones})
            case "command", client, name, fields:
                self._command(client, name or f"w{next(self._names)}", **fields)
            case ("wait" | "countdown" as wait,):
                self.now += CAMERA_SECONDS if wait == "wait" else BETTING_SECONDS
                self.wait(1)
            case "wallet", seat, transaction, *answer:
                said = WalletSays(seat, self.teller.transactions[transaction], *answer)
                self._on_a_full_disk(lambda: self.loop.step([said]))
            case "start", money, _, seconds if seconds:
                self._name_source(money)
                same(self.loop._now.table, self.journal.recover(), "replay gives another table")
                self.plugged_in = True
                self.power_cycle(seconds)
            case "reboot", *_:
                self.reboot()
            case "save", cause:
                self._save(cause)
            case "fork", _, money, *_:
                self._name_source(money)
                del self.expected[self._saved.expected :]
                self.plugged_in = True
                self._saved.go_back()
            case "twin", live:
                self.device("broker", "duplicate" if live else "ok")
            case "link", "ok", seconds:
                self.now += seconds
                self.plug()
            case "link", state:
                self.device("shoe", state)
            case "camera", state:
                self.device("camera", state)

    def _name_source(self, money):
        self.document["money"] = SOURCES.get(money, {})

    def _save(self, cause):
        if cause == "restored":
            (backup := self.folder / "backup.db").unlink(missing_ok=True)
            with JournalView(self.settings.journal_path) as view:
                copies.back_up(view, backup, [])
            go_back = partial(self._restore, backup)
        else:
            (losing := ExitStack()).enter_context(self.losing_its_log())
            go_back = losing.close
        seq = self.journal.last_seq("event")
        self._saved = Saved(len(self.expected), self.journal.id, seq, go_back)

    def _restore(self, backup):
        """By the book, or by copying the file over the journal."""
        self.crash()
        if self.rng.random() < 0.5:
            shutil.copyfile(backup, self.settings.journal_path)
        else:
            with JournalView(backup) as view:
                _, aside = copies.restore(view, self.settings.journal_path, replace=True)
            aside.unlink()
        self.start()

    def _command(self, client, name, type, **fields):
        fields |= {"id": name, **(self._signature if type in RULINGS else {})}
        shoe = self.latest["status"]["devices"].get("shoe", {"state": "ok"})
        # While the shoe is unheard, a jump rightly makes a short silence count as a long one.
        if self._happens("clock jump") and shoe["state"] == "ok":
            self.clock_offset += self.rng.choice([-86_400, -5, 3600])
        if self._happens("full disk"):
            self.journal.db.execute("PRAGMA query_only = ON")
            same("busy", refusal(self.command(type, client, **fields)), "it answered unwritten")
            self._free_the_disk()
        reply = self.command(type, client, **fields)
        self.teller.note(client, {"type": type, **fields}, reply)
        if self._happens("repeated command"):
            same(reply, self.command(type, client, **fields), "a repeat got a new answer")

    def _on_a_full_disk(self, act):
        if full := self._happens("full disk"):
            self.journal.db.execute("PRAGMA query_only = ON")
        act()
        if full:
            self._free_the_disk()

    def _free_the_disk(self):
        self.journal.db.execute("PRAGMA query_only = OFF")
        self.wait(1)

    def _noise(self):
        """A card reader would take noise for an unreadable card, which the oracle has already."""
        if self.house.angel_eye and self._happens("noise"):
            self.line(self.rng.randbytes(self.rng.randint(1, 20)))

    def _happens(self, fault):
        happens = self.rng.random() < FAULT_RATE
        self.tally[fault] += happens
        return happens

    def _say(self, lost, kind, face, *details):
        if not self.house.angel_eye:
            (self.shoe.draw if face else self.shoe.draw_unreadable)(face, "player", 0)
            return
        lost = min(lost, 7)  # after eight, a like frame passes for a repeat: see test_lost_frames
        self._digit = 0 if kind == "started" else (self._digit + lost) % 9 + 1
        frame = str(self._digit).encode() + _payload(kind, face, *details) + b"\x03"
        self.line((b"\x05" + frame + b"%02X" % reduce(xor, frame)) * 3)


def _payload(kind, face, *details):
    """An Angel Eye's message, from its type letter on."""
    card = 0x91 + 16 * "DCSH".index(face[1]) + RANKS.index(face[0]) if face else 0x80
    match kind, *details:
        case "drawn" | "face", hand, index:
            position = (0x81 if hand == "player" else 0x91) + index
            return (b"D" if kind == "drawn" else b"I") + bytes([position, card])
        case "burned", first, left:
            return b"D" + bytes([0xC0 if first else 0xD0 + left, card])
        case "result", winner, player_pair, banker_pair:
            result = {"player": 0x90, "tie": 0xA0, "banker": 0xC0, None: 0xF0}[winner]
            return b"G" + bytes([result + player_pair + 2 * banker_pair])
    of_a_card = {"overdrawn": b"d\xa0", "discarded": b"i\x81", "kept": b"R\x81"}
    errors = {"error": b"E\x82", "pulled": b"E\x84", "cleared": b"e\x82"}
    plain = {**errors, "started": b"S", "cut": b"C"}
    return of_a_card[kind] + bytes([card]) if kind in of_a_card else plain[kind]


def _settings(house):
    settings = {
        "game": house.game,
        "decks": house.decks,
        "deal": "squeeze" if house.squeezed else "face-up",
        "burn": "by-value" if house.burns else "none",
        "last_hand": "one-more",
        "exposed_card": "burn-one" if house.exposed_card == "burn" else house.exposed_card,
        "face_up_card": "discard" if house.face_up_card == "burn" else house.face_up_card,
        "betting": "terminals",
        "betting_seconds": BETTING_SECONDS,
    }
    if house.defers_commission:
        settings["commission_timing"] = "deferred"
    return settings | ({"cagnotte": 5} if house.french else {})


def _sections(house):
    clients = {"dealers": ["console"], "terminals": list(SEATS), "wallets": ["cashier"]}
    camera = {"camera": {"source": 0, "wait_seconds": CAMERA_SECONDS}} if house.camera else {}
    return {"clients": clients, **camera}


def _bare(message):
    return {key: value for key, value in message.items() if key not in ENVELOPE}


def _copied(messages):
    return [message for message in messages if message["type"] not in NOT_COPIED]


def _by_reader(messages):
    """Events and seat messages are numbered apart, so only each kind's own order counts."""
    compared = (_bare(message) for message in messages if message["type"] not in UNCOMPARED)
    return sorted(compared, key=lambda message: "client" in message)
