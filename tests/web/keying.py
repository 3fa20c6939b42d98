"""A dealer's hands on the console: at a set pace, and without waiting for the table."""

import time
from itertools import repeat

from playwright.sync_api import expect

from croupier_sim.rules.tableau import Coup
from tests.web.helpers import KEYPAD, READY, hire

RANK_KEYS = dict(zip("A23456789TJQK", "1234567890/*-", strict=True))
SUIT_KEYS = dict(zip("SHDC", "1234", strict=True))
WINNER_KEYS = {"banker": "1", "player": "2", "tie": "3"}
MARK_KEYS = {"banker_pair": "4", "player_pair": "5", "natural": "+"}
# `hold()` keeps the page's commands back, as a slow link does, until `release()`.
WATCH = """(() => {
  const { send } = WebSocket.prototype;
  let held = null;
  Object.assign(window, { sent: [], sounds: 0 });
  window.hold = () => { held = []; };
  window.release = () => { const all = held; held = null; all.forEach((go) => go()); };
  WebSocket.prototype.send = function (text) {
    const { type } = JSON.parse(text);
    if (type !== "accounts") sent.push(type); // no key sends that
    held ? held.push(() => send.call(this, text)) : send.call(this, text);
  };
  OscillatorNode.prototype.start = () => { sounds += 1; };
  OscillatorNode.prototype.stop = () => {};
})()"""


def console(table, visit):
    """A signed-in console that has sent nothing yet."""
    page = visit(hire(table, "Ann", "dealer"), before=lambda page: page.add_init_script(WATCH))
    table.wait_state(dealer="Ann")
    expect(page.locator("main:not([inert]) .prompt")).to_be_visible()
    page.evaluate("sent.length = 0")
    return page


def sent(page):
    """The commands since this was last asked."""
    return page.evaluate("sent.splice(0)")


def is_refused(page, why):
    """Aloud. Returns after the pause that ends the refusal."""
    expect(page.locator(".toast")).to_contain_text(why)
    assert page.evaluate("sounds") > 0
    page.locator(READY).wait_for(state="attached")
    page.evaluate("sounds = 0; document.querySelector('.toast').textContent = ''")


def asks(page, text):
    expect(page.locator(".prompt")).to_contain_text(text)


class Keypad:
    """Each press bears the time at which it was due, as a real one does on a busy computer."""

    def __init__(self, page, gaps_ms=None):
        self.page = page
        self.gaps = gaps_ms or repeat(120)
        self._input = page.context.new_cdp_session(page)
        self._due = 0.0

    def run(self, *keys):
        """Starts now, unless that is too soon after the last press."""
        start = time.time()
        for key in keys:
            self._due = max(start, self._due + next(self.gaps) / 1000)
            time.sleep(max(0, self._due - time.time()))
            self._press(key)

    def auto_repeats(self, key, times):
        for _ in range(times):
            self._key("keyDown", key, autoRepeat=True)

    def _press(self, key):
        for kind in ("keyDown", "keyUp"):
            self._key(kind, key, timestamp=self._due)

    def _key(self, kind, key, **more):
        event = {"type": kind, "key": key, "code": f"Numpad{KEYPAD.get(key, key)}", **more}
        self._input.send("Input.dispatchKeyEvent", event)


class Finger(Keypad):
    """Touches the spot where each button lay at first. A "key" is the button's selector."""

    def __init__(self, page, selectors, gaps_ms=None):
        super().__init__(page, gaps_ms)
        self._input.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
        self.spots = {}
        self.finds(*selectors)

    def finds(self, *selectors):
        for selector in selectors:
            box = self.page.locator(selector).bounding_box()
            middle = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
            self.spots[selector] = middle

    def touches(self, selector, **more):
        event = {"type": "touchStart", "touchPoints": [self.spots[selector]], **more}
        self._input.send("Input.dispatchTouchEvent", event)

    def lifts(self, **more):
        event = {"type": "touchEnd", "touchPoints": [], **more}
        self._input.send("Input.dispatchTouchEvent", event)

    def _press(self, key):
        self.touches(key, timestamp=self._due)
        self.lifts(timestamp=self._due)


def card_keys(cards):
    return [key for rank, suit in cards for key in (RANK_KEYS[rank], SUIT_KEYS[suit])]


def card_spots(cards):
    return [
        selector
        for rank, suit in cards
        for selector in (f"[data-rank='{rank}']", f".suit-key:has([data-suit={suit}])")
    ]


def outcome_spots(keys):
    return [f".outcome-pad [data-keys~='{key}']" for key in keys]


def outcome_of(result):
    """The keys that stand for it, in order."""
    marks = [key for mark, key in MARK_KEYS.items() if result[mark]]
    return "".join(sorted([WINNER_KEYS[result["winner"]], *marks]))


def cards_of(result):
    hands = result["hands"]
    coup = Coup(tuple(hands["player"]["cards"]), tuple(hands["banker"]["cards"]))
    return [card for card, _, _ in coup.draws]
