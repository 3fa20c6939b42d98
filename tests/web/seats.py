"""What the tests of the console's seats share."""

import json

from playwright.sync_api import expect

from tests.web.helpers import hire, key_pin, overflowing, pick, press, resize, speak

SCREENS = (("fr", 1280, 720), ("fr", 720, 1160), ("en", 800, 450))
# A keypad cannot scroll, and the seats must not push the cards over their neighbours.
SPILLING = """() => [...document.querySelectorAll(".dialog .content, .dialog button, .felt")]
  .filter((node) => node.scrollHeight > node.clientHeight + 2
    || node.scrollWidth > node.clientWidth + 2)
  .map((node) => `${node.className} ${node.textContent}`)"""


class Cable:
    """Stands between a console and its table, and can break at a command of some type."""

    def __init__(self):
        self.sent = []
        self.unplugged = False
        self._breaks_at = None

    def __call__(self, page):
        page.route_web_socket("**/socket", self._join)

    def breaks_at(self, kind, *, delivered):
        self._breaks_at = kind, delivered

    def ids(self, kind):
        return [command["id"] for command in self.sent if command["type"] == kind]

    def _join(self, page_end):
        if self.unplugged:
            page_end.close()
            return
        table_end, lost = page_end.connect_to_server(), []

        def to_table(text):
            self.sent.append(command := json.loads(text))
            if self._breaks_at and self._breaks_at[0] == command["type"]:
                (_, delivered), self._breaks_at, self.unplugged = self._breaks_at, None, True
                lost.append(command["id"])
                if not delivered:
                    page_end.close()
                    return
            table_end.send(text)

        def to_page(text):
            if not lost:
                page_end.send(text)
            elif lost[0] in text:
                page_end.close()

        page_end.on_message(to_table)
        table_end.on_message(to_page)


def staffed(table):
    """Gives a URL that signs a dealer in. The supervisor joins the staff when first named."""
    assert table.supervisor.pin
    return hire(table, "Ann", "dealer")


def dialog(page):
    return page.locator(".dialog")


def tile(page, seat):
    return page.locator(f'.tile[data-account="{seat}"]')


def total(page, name):
    return page.locator(f".glance [data-total={name}] b")


def fact(page, caption):
    return page.locator(f'.dialog dt:text-is("{caption}") + dd')


def offers(page, *texts):
    expect(page.locator(".seat-actions button")).to_have_count(len(texts))
    expect(page.locator(".seat-actions button")).to_contain_text(list(texts))


def signs(page, table, reason):
    pick(page, reason)
    key_pin(page, table.supervisor.pin)


def leave(page):
    while dialog(page).count():
        press(page, "-")


def account(table, seat):
    return next(each for each in table.command("accounts")["seats"] if each["seat"] == seat)


def assert_fits(page):
    for language, width, height in SCREENS:
        resize(page, width, height)
        speak(page, language)
        found = overflowing(page) + page.evaluate(SPILLING)
        assert not found, (language, width, height, found)
