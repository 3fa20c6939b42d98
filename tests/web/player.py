"""A customer at a terminal, with a finger, and the network between it and the table."""

import json
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect

from tests.web.helpers import BOUNCE_MS, MINUS, PIN, figure, hire, until

BANKER_WINS = "2S 9D 3H KC"
PLAYER_WINS = "9D 2S KC 3H"
DEVICES = {"tablet": (1024, 768), "phone": (360, 640)}
LIMITS = {"min": 2500, "max": 50_000}
WAGERS = {"player": LIMITS, "banker": LIMITS, "tie": {"min": 500, "max": 2000}}
STORED = "Object.keys(localStorage).filter((key) => !key.startsWith('croupier/language'))"
# Whatever is off the screen, or lies under something else.
OUT_OF_SIGHT = """(all) => all.filter((node) => {
  const { x, top, bottom, width } = node.getBoundingClientRect();
  const part = node.closest("button") ?? node;
  return [top + 2, bottom - 2]
    .some((y) => !part.contains(document.elementFromPoint(x + width / 2, y)));
}).map((node) => node.textContent)"""


def touch_screen(device):
    width, height = DEVICES[device]
    return {"viewport": {"width": width, "height": height}, "has_touch": True}


@pytest.fixture(params=DEVICES, name="screen")
def each_device(request):
    return touch_screen(request.param)


def card_room(money="cashier", wagers=WAGERS, **table):
    """The options of a table that takes dollars."""
    settings = {"wagers": wagers, "table": {"currency": "USD", **table}}
    return {"protocol": "bee-tek", "betting": "terminals", "money": money, "settings": settings}


@dataclass
class Network:
    """It repeats every private message. `losing` is "commands" or "replies", about bets."""

    losing: str | None = None
    slips: list = field(default_factory=list)
    cut: bool = False

    def carry(self, page):
        page.route_web_socket("**/socket", self._join)

    def _join(self, near):
        far = near.connect_to_server()

        def up(text):
            if is_slip := json.loads(text)["type"] == "place_bets":
                self.slips.append(text)
            if not (self.cut or (is_slip and self.losing == "commands")):
                far.send(text)

        def down(text):
            private = '"topic":"client/' in text
            if not (self.cut or (private and self.losing == "replies")):
                for _ in range(2 if private else 1):
                    near.send(text)

        near.on_message(up)
        far.on_message(down)


class Player:
    def __init__(self, table, visit, credit=0, network=None):
        if credit:
            table.command("buy_in", seat="seat-1", amount=credit)
        self.network = network
        self.page = visit(hire(table, "seat-1", "terminal", "terminal"), network and network.carry)
        if not table.watcher.status["simulated"]:  # only there does the address sign in
            self.identifies("seat-1")
        self.messages = self.page.locator(".message")
        expect(figure(self.page, "staked")).to_contain_text("0")

    def spot(self, wager):
        return self.page.locator(f"[data-wager={wager}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def touches(self, target):
        self.page.wait_for_timeout(BOUNCE_MS)  # any sooner, and nearby, it would be a bounce
        (self.button(target) if isinstance(target, str) else target).tap()

    def identifies(self, name):
        self.page.locator(".who input").fill(name)
        self.touches("OK")
        self.touches(PIN[0])
        for digit in PIN[1:]:
            self.button(digit).tap()
        self.touches("OK")

    def lays(self, chip, *wagers):
        self.touches(self.page.locator(f"[data-chip='{chip}']"))
        for wager in wagers:
            self.spot(wager).tap()

    def bets(self, chip, *wagers):
        self.lays(chip, *wagers)
        self.touches("Confirm")

    def bets_into_the_void(self, losing, chip, wager):
        self.network.losing, self.network.slips = losing, []
        self.bets(chip, wager)
        until(lambda: self.network.slips, self.page)

    def cancels(self, wager):
        self.touches("Cancel a bet")
        self.touches(self.page.locator(f"[data-bet={wager}]").first)

    def sees(self, **figures):
        for name, text in figures.items():
            expect(figure(self.page, name)).to_have_text(text.replace("-", MINUS))

    def has(self, kind, **amounts):
        """Exactly these, of `placed`, `sending`, `staged` or `returned`."""
        for wager, amount in amounts.items():
            expect(self.spot(wager).locator(f".{kind}")).to_contain_text(amount)
        expect(self.page.locator(f".spot .{kind}")).to_have_count(len(amounts))

    def reads(self, *texts):
        """All the messages, from the top, of which the first can be seen."""
        expect(self.messages).to_have_text(list(texts))
        assert self.messages.first.evaluate_all(OUT_OF_SIGHT) == []

    def dismisses_all(self):
        while self.messages.count():
            self.touches(self.messages.first)

    @property
    def stored(self):
        return self.page.evaluate(STORED)
