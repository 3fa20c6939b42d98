"""One table in this process: real bytes, decoder, loop and SQLite, but a clock that we turn.

It has no threads, so a test can stop it between any two bytes. Tests of the whole service, with
its ports and broker, use `croupier_sim`'s table instead.
"""

import hashlib
import itertools
import json
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

from croupier.journal.writing import Journal
from croupier.messages import Device
from croupier.settings import Settings
from croupier.staff import Staff
from croupier.table.clock import Clock
from croupier.table.inbox import DeviceReport, Signal
from croupier.table.loop import TableLoop
from croupier.table.pace import Pace
from croupier_core.cards import Card, parse_cards
from croupier_core.inputs import CameraSees, ShoeSays, WalletSays
from croupier_core.phrases import phrase
from croupier_drivers.frames import DecoderOptions, Frame
from croupier_drivers.protocols import PROTOCOLS
from croupier_sim.rules.tableau import Coup
from croupier_sim.shoes import make_shoe

SUPERVISOR = {"staff": "Supervisor", "pin": "2468"}
WEB_CONSOLE = "web/Supervisor"
SEATS = [f"seat-{n}" for n in range(1, 7)]
# A tabletop makes no call: a test reads `calls`, and gives each answer with `wallet_answers`.
MONEY = {
    "cashier": {"source": "cashier"},
    "wallet": {"source": "wallet", "url": "http://127.0.0.1:9", "secret": "whsec_" + "A" * 32},
}
FAULTS = {
    "shoe": phrase("port-unplugged", port="COM3"),
    "camera": phrase("camera-ended"),
    "broker": phrase("id-shared"),
}


def quick_pin_hash():
    """Stands in for scrypt, which is slow on purpose and has tests of its own."""
    return mock.patch("croupier.staff._hash", lambda pin, _: hashlib.sha512(pin.encode()).digest())


class Tabletop:
    """Keyword arguments are `[table]` settings; `sections` replace whole sections."""

    def __init__(
        self, folder, protocol="angel-eye", *, faces_at_draw=True, camera=False, money=None,
        sections=None, **table,
    ):  # fmt: skip
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.document = {
            "table": {"id": "t1", **table},
            "shoe": {"protocol": protocol} | ({"port": "COM1"} if protocol in PROTOCOLS else {}),
            "clients": {"dealers": ["console"], "terminals": SEATS, "wallets": ["cashier"]},
            **({"camera": {"source": 0}} if camera else {}),
            **({"money": MONEY[money]} if money else {}),
            **(sections or {}),
        }
        self.protocol, self.has_camera = protocol, camera
        self.now = 1000.0
        self.clock_offset = 1_800_000_000
        self.boot = "first-boot"
        self.checks_timing = False  # most tests draw a whole coup in an instant
        self.heard = []  # (topic, payload)
        self.latest = {}
        self.calls = []  # those that the table has committed to and that are still open
        self.journal = self.loop = None
        self.plugged_in = True
        self._ids = itertools.count(1)
        self._dealt = Coup()
        if protocol in PROTOCOLS:
            self.shoe = make_shoe(protocol, self.line, faces_at_draw=faces_at_draw)
        self.start()

    # The controller

    def start(self):
        self.settings = Settings.model_validate(self.document, context={"folder": self.folder})
        self.journal = Journal(self.settings.journal_path, "t1")
        clock = Clock(
            wall=lambda: self.clock_offset + self.now, mono=lambda: self.now, boot=self.boot
        )
        self.loop = TableLoop(self.settings, self.journal, clock)
        self.loop.transports.append(self)
        self.loop.wallet = self
        self.loop.step([])
        if self.protocol in PROTOCOLS:
            options = DecoderOptions(self.journal.heard.last_frame, clock=lambda: self.now)
            self._pace = Pace(lambda: self.now)
            self._decoder = PROTOCOLS[self.protocol].decoder(options)
            self.device("shoe", "ok" if self.plugged_in else "down")
        if self.has_camera:
            self.device("camera", "ok")
            if not self.state["shoe"]:
                self.camera_sees()

    def crash(self):
        """Nothing is written on the way down."""
        if self.journal:
            self.journal.close()
        self.journal = self.loop = None

    def power_cycle(self, seconds=2):
        self.crash()
        self.now += seconds
        self.start()

    def reboot(self, seconds=2):
        """A power cut, after which both clocks happen to go on from where they stopped."""
        self.boot = f"boot-{next(self._ids)}"
        self.power_cycle(seconds)

    @contextmanager
    def losing_its_log(self):
        """What is committed meanwhile is lost with the -wal file, and the table then starts."""
        path = self.settings.journal_path
        self.journal.db.execute("PRAGMA wal_checkpoint")
        before = path.read_bytes()
        yield
        self.crash()
        path.write_bytes(before)
        self.start()

    def wait(self, seconds):
        while seconds > 0:
            self.now += min(seconds, 1)
            seconds -= 1
            self.loop.step([])

    def send(self, live, stored):
        for topic, payload in (*live, *stored):
            self.heard.append((topic, message := json.loads(payload)))
            self.latest[topic] = message

    def follow(self, table):
        self.calls = [*(each.debit for each in table.reserved.values())]
        self.calls += table.wallet.outbox.values()

    def refresh(self, seat):
        pass

    # Devices

    def wallet_answers(self, call, outcome="done", available=0):
        said = WalletSays(call.seat, call.transaction, outcome, available)
        self.loop.step([replace(said, available=None) if outcome == "unknown" else said])

    def device(self, name, state):
        device = Device("ok") if state == "ok" else Device.faulty(state, FAULTS[name])
        self.loop.step([DeviceReport(name, device)])

    def unplug(self):
        self.plugged_in = False
        self.device("shoe", "down")

    def plug(self):
        self.plugged_in = True
        self.device("shoe", "ok")

    def line(self, data):
        if self.loop and self.plugged_in:
            for found in self._decoder.feed(data):
                if isinstance(found, Frame):
                    bunched = self._pace.is_bunched(found.reports) and self.checks_timing
                    self.loop.step([Signal("shoe", ShoeSays(found.reports, bunched), found.raw)])

    def camera_sees(self, picture=None, **zones):
        cards = {h: tuple(sorted(parse_cards(zones.get(h, "")))) for h in self.state["hands"]}
        self.loop.step([Signal("camera", CameraSees(cards), picture=picture)])

    # People

    def burns(self, cards):
        cards = parse_cards(cards)
        for at, card in enumerate(cards):
            self.shoe.burn(card, first=at == 0, left=len(cards) - at - 1)

    def draws(self, cards):
        """A leading shoe gives each card the place that Punto Banco has for it."""
        for card in parse_cards(cards):
            if self.shoe.leads:
                hand, index = self._dealt.next_position
                self._dealt = self._dealt.with_card(card, hand)
                self.shoe.draw(card, hand, index)
            else:
                self.shoe.draw(card, "player", 0)

    def presses_result(self):
        self._dealt = Coup()
        self.shoe.end_coup()

    def abandons_coup(self):
        self._dealt = Coup()

    def deals(self, cards):
        self.draws(cards)
        self.presses_result()

    def keys_in(self, cards):
        for card in cards.split():
            self.does("enter_card", card=None if card == "?" else Card(card))

    def command(self, kind, client="console", **fields):
        """Gives the reply, refusal or not, or None while it awaits the wallet."""
        fields = {"id": f"c{next(self._ids)}", "type": kind, **fields}
        start = len(self.heard)
        self.raw_command(client, json.dumps(fields).encode())
        # An earlier command that awaited its debit may be answered first.
        return next(
            (r for r in self._replies(client, start) if r["id"] in (fields["id"], None)), None
        )

    def raw_command(self, client, payload, **options):
        self.now += 0.021  # within the rate limit
        roles, start = self.settings.clients.roles().get(client, ()), len(self.heard)
        roles = ("dealer",) if client == WEB_CONSOLE else roles
        assert self.loop.inbox.submit(client, roles, payload, **options) is None
        self.loop.step(self.loop.inbox.take(0))
        return next(self._replies(client, start), None)

    def _replies(self, client, start):
        own = (m for topic, m in self.heard[start:] if topic == f"client/{client}")
        return (message for message in own if message["type"] == "reply")

    def does(self, kind, **fields):
        """Sends a command that the console offers, and expects it to be accepted."""
        offers = [offer for offer in self.state["offers"] if offer["type"] == kind]
        fitting = [o for o in offers if all(o.get(k, v) == v for k, v in fields.items())]
        assert fitting, f"{kind} {fields} is not among {self.state['offers']}"
        filled = {key: value for key, value in fitting[0].items() if key != "type"}
        reply = self.command(kind, **filled | fields)
        assert reply["ok"], reply
        return reply

    def rules(self, kind, reason="as seen", **fields):
        return self.does(kind, **self.signature(reason), **fields)

    def signature(self, reason="as seen"):
        staff = Staff(self.settings.staff_path)
        if not staff.find(SUPERVISOR["staff"]):
            staff.add(SUPERVISOR["staff"], "supervisor", SUPERVISOR["pin"])
        return {**SUPERVISOR, "reason": reason}

    def hands_over(self, name):
        Staff(self.settings.staff_path).add(name, "dealer", "1111")
        assert self.command("hand_over", dealer=name)["ok"]

    def bets(self, wager, stake, client="seat-1", **fields):
        fields = {"coup": self.state["coup"], "wager": wager, "stake": stake, **fields}
        return self.command("place_bet", client, **fields)

    def slip(self, client="seat-1", **stakes):
        bets = [
            {"id": f"b{next(self._ids)}", "wager": wager.replace("_", "-"), "stake": stake}
            for wager, stake in stakes.items()
        ]
        return self.command("place_bets", client, coup=self.state["coup"], bets=bets)

    def buys_in(self, amount, *seats):
        for seat in seats or ["seat-1"]:
            assert self.command("buy_in", seat=seat, amount=amount)["ok"]

    # What people see

    def credit(self, seat="seat-1"):
        return self.command("snapshot", seat)["available"]

    def on(self, topic):
        return [message for heard, message in self.heard if heard == topic]

    @property
    def state(self):
        return self.latest["state"]

    @property
    def board(self):
        return self.latest["board"]

    @property
    def prompt(self):
        return self.state["prompt"]["text"]

    @property
    def hold(self):
        return self.state["hold"] and self.state["hold"]["code"]

    @property
    def alerts(self):
        return [alert["code"] for alert in self.state["alerts"]]

    @property
    def offers(self):
        return {offer["type"] for offer in self.state["offers"]}

    @property
    def hands(self):
        return layout(self.state)

    @property
    def results(self):
        return self.on("result")

    @property
    def winners(self):
        return [result["winner"] or result["status"] for result in self.results]

    def settlements(self, client="seat-1"):
        return [m for m in self.on(f"client/{client}") if m["type"] == "settlement"]


def layout(message):
    """A state's or a result's hands, as "9S KH / 3D ?"."""
    hands = message["hands"].values()
    return " / ".join(" ".join(card or "?" for card in hand["cards"]) for hand in hands)


def refusal(reply):
    return None if reply["ok"] else reply["error"]["code"]
