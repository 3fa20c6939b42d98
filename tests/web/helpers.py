import time

from playwright.sync_api import expect

from croupier.staff import Staff

PATIENCE_SECONDS = 30
LAN_NAME = "table-1.casino.test"
PIN = "2580"
KEYPAD = {"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide", ".": "Decimal"}
BOUNCE_MS = 400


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
        target = page.locator(f'{layer} button[data-keys~="{key}"]').first
        expect(target).to_be_enabled()
        if getattr(page, "last_key", None) == key:
            page.wait_for_timeout(BOUNCE_MS)  # or it would be a double press
        page.last_key = key
        page.keyboard.press(f"Numpad{KEYPAD.get(key, key)}")


def pick(page, text):
    """Presses the key that the dialog shows beside this choice."""
    press(page, page.locator(".dialog .choice", has_text=text).first.get_attribute("data-keys"))


def key_pin(page, pin=PIN):
    expect(page.locator(".pin-pad")).to_be_visible()
    press(page, *pin, "Enter")


def shows_cards(page, hand, cards):
    shown = page.locator(f".hand[data-hand={hand}] [data-card]")
    expect(shown).to_have_count(len(cards))
    for index, card in enumerate(cards):
        expect(shown.nth(index)).to_have_attribute("data-card", card)


def figure(page, name):
    return page.locator(f"[data-figure={name}] b")


def overflowing(page):
    """Whatever sticks out of the screen or of its panel, or is cut short."""
    return page.evaluate(
        """() => [...document.querySelectorAll("main *:not(svg *)")].filter((node) => {
          const box = node.getBoundingClientRect();
          if (!box.width || node.closest(".side-bets > *")) return false;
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
        page.set_viewport_size({"width": width, "height": height})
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
