"""Retakes the pictures in docs/images: `make screenshots`, or `ARGS=pit` for one scene's.

The pages use the computer's fonts. These pictures have Lato and P052, which on Debian are in
fonts-lato and fonts-urw-base35.
"""

import io
import random
import sys
import time
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from croupier_core.cards import DECK
from croupier_sim import SimTable
from croupier_sim.rules.tableau import play_coup
from tests.audit.helpers import plays
from tests.office.helpers import LISTED, Bookkeeper, RunningOffice
from tests.office.visiting import PIN, staff_of
from tests.programs import chromium
from tests.tabletop import SEATS, Tabletop
from tests.web import seats
from tests.web.helpers import CHROMIUM_FLAGS, MARK_WAITING, PATIENCE_SECONDS, pick, press, resize
from tests.web.player import Player
from tests.web.test_office import go, sign_in, submit

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
MAIN_LIMITS, SIDE_LIMITS = {"min": 2500, "max": 500_000}, {"min": 500, "max": 50_000}
WAGERS = {"player": MAIN_LIMITS, "banker": MAIN_LIMITS, "tie": SIDE_LIMITS}
SIDE_BETS = ("player-pair", "banker-pair", "dragon-7", "panda-8", "lucky-6", "perfect-pair")
COUP_SECONDS = 25
DAY, ZONE = datetime.fromisoformat("2026-10-17T06:00+08:00"), "Asia/Macau"
# The most that a table deals in each hour of that day.
COUPS_BY_HOUR = (2, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 10, 9, 7, 6, 4, 3, 2)


def picture(page, **options):
    return Image.open(io.BytesIO(page.screenshot(animations="disabled", **options)))


def save(name, image):
    image.save(IMAGES / f"{name}.png", optimize=True)
    print(name)


def at_the_seats(visit):
    """The scoreboard, a terminal and the console's seats, late in a shoe."""
    wagers = WAGERS | dict.fromkeys(SIDE_BETS, SIDE_LIMITS)
    settings = {"wagers": wagers, "table": {"betting_seconds": 60}}
    options = {"table_id": "salon-8", "money": "cashier", "terminals": 7, "settings": settings}
    with SimTable(protocol="bee-tek", seed=8, **options) as table:
        dealer = table.dealer
        dealer.deals_coups(57)
        for seat, dollars in {1: 1000, 2: 1200, 3: 200, 5: 2500, 7: 75}.items():
            table.buy_in(f"seat-{seat}", dollars * 100)
        table.command("lock_seat", seat="seat-7")
        dealer.opens_betting()
        table.terminals[0].bet("banker", 10_000)
        dealer.closes_betting()
        dealer.draws("8D 6S 8H 7C 4D")
        dealer.finishes_coup()

        board = visit(table.addresses["scoreboard"], width=1440, height=810)
        expect(board.locator(".winner")).to_be_visible()
        save("scoreboard", picture(board))
        board.close()

        console = visit(table.signed_in("console", "Dealer 1"))
        player = Player(table, visit)
        resize(player.page, 1024, 760)
        dealer.opens_betting()
        table.terminals[1].bet("player", 10_000)
        table.terminals[4].bet("banker", 25_000)
        player.bets(10_000, "banker")
        player.has("placed", banker="$100")
        player.lays(500, "dragon-7", "dragon-7")
        player.has("staged", **{"dragon-7": "$10"})
        player.dismisses_all()
        both = Image.new("RGB", (1024 + 24 + 390, 760), "white")
        both.paste(picture(player.page))
        resize(player.page, 390, 760)
        both.paste(picture(player.page), (1024 + 24, 0))
        save("terminal", both)

        expect(seats.total(console, "staked")).to_have_text("$450")
        save("console-seats", picture(console))


def under_the_camera(visit):
    """The console and the overlay in mid-coup, and then a ruling on a swapped card."""
    with SimTable(table_id="salon-8", protocol="bee-tek", camera=True, fps=5, seed=8) as table:
        dealer = table.dealer
        dealer.deals_coups(18)
        dealer.draws("2S KD 3H 6C")
        console = visit(table.signed_in("console", "Dealer 1"))
        expect(console.locator(".verdict")).to_have_text(["✓Match"] * 4)
        save("console", picture(console))

        overlay = visit(table.addresses["overlay"], width=960, height=540)
        expect(overlay.locator("[data-card]")).to_have_count(4)
        expect(overlay.locator("[data-cell]").first).to_be_visible()
        band = picture(overlay, omit_background=True).convert("RGBA")
        video = Image.open(io.BytesIO(table.camera.felt.jpeg())).resize(band.size)
        save("overlay", Image.alpha_composite(video.convert("RGBA"), band).convert("RGB"))
        overlay.close()

        dealer.swaps_next("4C")
        dealer.draws("9D")
        table.wait_state(phase="held")
        press(console, "Enter")
        pick(console, "Take the camera's reading")
        expect(console.locator(".preview [data-card]")).to_have_count(5)
        save("camera-ruling", picture(console))


class TableOnTheDay(Tabletop):
    def start(self):
        self.clock_offset, self.now = DAY.timestamp(), 0.0
        super().start()


def play_a_day(table, chance):
    table.buys_in(2_000_000, *SEATS[:3])
    for hour, coups in enumerate(COUPS_BY_HOUR):
        table.now = hour * 3600.0 + 60
        shoe = chance.sample(DECK * 2, 6 * coups)
        table.burns("AC 6H")
        for _ in range(chance.randint(coups // 2, coups)):
            coup = play_coup([shoe.pop() for _ in range(6)])
            stakes = {wager: chance.randint(1, 20) * WAGERS[wager]["min"] for wager in WAGERS}
            plays(table, " ".join(card for card, _, _ in coup.draws), **stakes)
            table.now += chance.randint(35, 75)
    for seat in SEATS[:2]:
        assert table.command("cash_out", seat=seat)["ok"]
    table.now += 2 * 3600  # or the office would wait for the rest of the day


def on_a_floor(number, broker="standalone"):
    options = {"table_id": f"salon-{number}", "seed": number, "relay": False}
    return SimTable(broker=broker, settings=LISTED | {"wagers": WAGERS}, **options)


@contextmanager
def as_manager(visit, folder, table):
    with RunningOffice(folder, table.addresses["mqtt"], floor={"timezone": ZONE}) as office:
        staff_of(office).add("Manager 1", "manager", PIN)
        page = visit(office.addresses["office"], width=1366, height=600)
        sign_in(page, "Manager 1")
        expect(page.locator(f"[data-table={table.options.table_id}]")).to_be_visible()
        yield page


def in_the_pit(visit):
    """The office's pit with six tables, and the page of one."""
    with ExitStack() as running:
        folder = Path(running.enter_context(TemporaryDirectory()))
        first = running.enter_context(on_a_floor(1))
        broker = first.addresses["mqtt"]
        tables = [first, *(running.enter_context(on_a_floor(n, broker)) for n in range(2, 7))]
        first.supervisor.closes()
        first.supervisor.opens(5_000_000)
        first.supervisor.fills(1_000_000)
        for number, table in enumerate(tables, 1):
            table.staff(f"Dealer {number}", "dealer")
            table.command("hand_over", dealer=f"Dealer {number}")
            table.dealer.deals_coups(random.Random(number).randint(2, 15))
        page = running.enter_context(as_manager(visit, folder, first))

        for table in tables:
            table.dealer.deals()
        time.sleep(COUP_SECONDS)  # a tile's pace comes from the results that the office hears
        for table in tables:
            table.dealer.deals()
        for table in tables[2:5]:
            table.dealer.draws()
        tables[3].command("call_supervisor", coup=tables[3].state["coup"], cause="dropped-card")

        page.locator("[data-table=salon-1]").click()
        limits = {"player_min": "100", "banker_min": "100", "notice": "30"}
        submit(page, "limits", "Change the limits", reason="A busy night", **limits)
        expect(page.locator(".order-outcome")).to_have_text("Done: Change the limits")
        expect(page.locator(".coming")).to_be_visible()
        save("office-table", picture(page, full_page=True))

        go(page, "Pit")
        expect(page.locator(".tile .outcome-text")).to_have_count(len(tables))
        expect(page.locator("[data-condition=held] .wait")).not_to_be_empty()
        save("office-pit", picture(page, full_page=True))


def after_a_day(visit):
    """The report of four tables, whose clocks are turned by hand. A live one brings the broker."""
    with TemporaryDirectory() as name, on_a_floor(5) as live:
        folder = Path(name)
        with Bookkeeper(folder, "sqlite:///floor.db", timezone=ZONE) as books:
            for number in range(1, 5):
                table = TableOnTheDay(folder / str(number), money="cashier", betting="terminals")
                play_a_day(table, random.Random(number))
                books.reads(table, f"salon-{number}")
                table.crash()
        with as_manager(visit, folder, live) as page:
            page.goto(urljoin(page.url, f"/day?day={DAY.date()}"))
            expect(page.locator("tfoot")).to_be_visible()
            save("office-day", picture(page, full_page=True).quantize(method=Image.MAXCOVERAGE))


SCENES = {"seats": at_the_seats, "camera": under_the_camera, "pit": in_the_pit, "day": after_a_day}


def take(scene, browser):
    with browser.new_context(locale="en-GB", reduced_motion="reduce", has_touch=True) as context:
        context.add_init_script(MARK_WAITING)

        def visit(url, _before=None, width=1280, height=720):
            page = context.new_page()
            page.set_viewport_size({"width": width, "height": height})
            page.goto(url)
            return page

        scene(visit)


def main(names):
    if unknown := set(names) - SCENES.keys():
        sys.exit(f"There is no scene {unknown.pop()}. Use {', '.join(SCENES)}.")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=CHROMIUM_FLAGS)
        for name in names or SCENES:
            take(SCENES[name], browser)


if __name__ == "__main__":
    main(sys.argv[1:])
