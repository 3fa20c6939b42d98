import time

from playwright.sync_api import expect

from croupier.staff import Staff

PATIENCE_SECONDS = 30
LAN_NAME = "table-1.casino.test"
PIN = "2580"
KEYPAD = {"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide", ".": "Decimal"}
MINUS = "\N{MINUS SIGN}\N{WORD JOINER}"
BOUNCE_MS = 400
READY = "html:not([data-waiting], [data-busy], [data-refusing])"
VIEWPORT = {"width": 800, "height": 450}  # the pages scale, and fewer pixels draw faster
# This list replaces Playwright's, so it repeats those that matter here.
UNWANTED = ["HttpsUpgrades", "PaintHolding", "MediaRouter", "OptimizationHints", "LensOverlay"]
UNWANTED += ["HttpsFirstBalancedModeAutoEnable", "NetworkTimeServiceQuerying", "AimEnabled"]
UNWANTED += ["PreconnectToSearch", "DestroyProfileOnBrowserClose"]
# Each of these starts a renderer, for every window, that no test looks at.
UNWANTED += ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"]
CHROMIUM_FLAGS = [
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1",
    f"--disable-features={','.join(UNWANTED)}",
    "--no-proxy-server",
    "--disable-gpu",
]
# The page has `data-waiting` while a command is unanswered. A reply follows the state it made.
MARK_WAITING = """(() => {
  const { send } = WebSocket.prototype;
  const waiting = new Set();
  const mark = () => document.documentElement.toggleAttribute("data-waiting", waiting.size > 0);
  WebSocket.prototype.send = function (text) {
    const { id } = JSON.parse(text);
    const done = () => mark(waiting.delete(id));
    this.addEventListener("message", ({ data }) => data.includes(id) && done());
    this.addEventListener("close", done);
    mark(waiting.add(id));
    send.call(this, text);
  };
})()"""
# The console refuses a key whose meaning the table has only just changed.
LOOK_AT_THE_SCREEN = """async (key) => {
  const { lostAt, RUN_MS } = await import("/static/console/presses.js");
  const left = lostAt.get(key) + RUN_MS - performance.now();
  if (left > 0) await new Promise((done) => setTimeout(done, left));
}"""


def staff_of(table):
    return Staff(table.folder / "staff.db")


def hire(table, name, role, place="console"):
    """Gives a URL that signs the new member in."""
    staff_of(table).add(name, role, PIN)
    return f"{table.addresses[place]}#staff={name}&pin={PIN}"


def press(page, *keys):
    """Each key of the numeric keypad, once it means something, at a person's pace."""
    for key in keys:
        layer = ":is(.dialog, body:not(:has(.dialog)) main:not([inert]))"
        button = f'{READY} {layer} button[data-keys~="{key}"]:enabled'
        if getattr(page, "last_key", None) == key:
            page.wait_for_timeout(BOUNCE_MS)  # or it would be a double press
        page.locator(button).first.wait_for(state="attached")
        page.evaluate(LOOK_AT_THE_SCREEN, key)
        page.last_key = key
        page.keyboard.press(f"Numpad{KEYPAD.get(key, key)}")


def tap(page, text):
    page.wait_for_timeout(BOUNCE_MS)  # the same spot any sooner would be a double press
    page.get_by_role("button", name=text, exact=True).click()


def pick(page, text):
    """Presses the key that the dialog shows beside this choice."""
    press(page, page.locator(".dialog .choice", has_text=text).first.get_attribute("data-keys"))


def key_pin(page, pin=PIN):
    expect(page.locator(".pin-pad")).to_be_visible()
    press(page, *pin, "Enter")


def shows_cards(page, hand, cards):
    lists_cards(page, f".hand[data-hand={hand}]", " ".join(cards))


def lists_cards(page, within, cards):
    shown = page.locator(f"{within} [data-card]")
    expect(shown).to_have_count(len(cards.split()))
    for index, card in enumerate(cards.split()):
        expect(shown.nth(index)).to_have_attribute("data-card", card)


def figure(page, name):
    return page.locator(f"[data-figure={name}] b")


def resize(page, width, height):
    """Waits until it is drawn, as a page hears of its new size only with the next frame."""
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")


def overflowing(page):
    """Whatever sticks out of the screen or of its panel, or is cut short."""
    return page.evaluate(
        """() => [...document.querySelectorAll("main *:not(svg *)")].filter((node) => {
          const box = node.getBoundingClientRect();
          if (!box.width || node.matches(".short-name h2")) return false;
          const around = (node.parentElement.closest(".panel") ?? document.body)
            .getBoundingClientRect();
          const outside = box.left < around.left - 1 || box.right > around.right + 1
            || box.top < around.top - 1 || box.bottom > around.bottom + 1;
          return outside || (node.clientWidth && node.scrollWidth > node.clientWidth + 2
            && !node.querySelector("svg"));
        }).map((node) => `${node.className} ${node.textContent}`)"""
    )


def assert_fits_everywhere(page):
    for language, width, height in (
        ("fr", 1280, 720),
        ("fr", 720, 1280),
        ("zh-Hans", 1024, 768),
        ("en", 800, 450),
    ):
        resize(page, width, height)
        speak(page, language)
        assert not (found := overflowing(page)), (language, width, height, found)


def speak(page, language):
    script = "async (code) => (await import('/static/shared/words.js')).setLanguage(code)"
    page.evaluate(script, language)


def until(condition, page=None):
    """With `page`, lets Playwright's own handlers run meanwhile."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        page.wait_for_timeout(20) if page else time.sleep(0.02)
    return found
