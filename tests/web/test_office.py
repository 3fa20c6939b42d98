"""Each page of the office in a browser, as a manager and as surveillance."""

import csv
import json
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from croupier_sim.network.ports import free_port
from tests.audit.helpers import BANKER_WINS, PLAYER_WINS, corrects, journal, plays
from tests.audit.test_forks import restored
from tests.office.helpers import LISTED, Bookkeeper, RunningOffice
from tests.office.visiting import PIN, staff_of
from tests.tabletop import Tabletop
from tests.web.helpers import figure, until
from tests.web.helpers import staff_of as table_staff

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"
MINUS = "\N{MINUS SIGN}"
ON_A_FLOOR = {"broker": "standalone", "settings": LISTED}


@pytest.fixture
def screen():
    return {"viewport": {"width": 1024, "height": 768}, "timezone_id": "America/Los_Angeles"}


@pytest.fixture
def offices(tmp_path):
    with ExitStack() as running:

        def start(broker, **sections):
            sections["web"] = {"listen": f"127.0.0.1:{free_port()}"}
            return running.enter_context(RunningOffice(tmp_path / "office", broker, **sections))

        yield start


def sign_in(page, name, pin=PIN):
    page.get_by_label("Staff number or name").fill(name)
    page.get_by_label("PIN").fill(pin)
    page.get_by_role("button", name="Sign in").click()


@pytest.fixture
def enter(visit):
    def as_new_member(office, role, path="", name="Mei"):
        staff_of(office).add(name, role, PIN)
        page = visit(office.addresses["office"] + path)
        sign_in(page, name)
        expect(page.locator(".member b")).to_have_text(name)
        return page

    return as_new_member


def go(page, text):
    page.get_by_role("link", name=text, exact=True).first.click()


def column(page, section, name):
    return page.locator(f"[data-section={section}] tbody [data-column={name}]")


def submit(page, form, button, **fields):
    for name, value in fields.items():
        page.locator(f'form[name={form}] [name="{name.replace("_", "-")}"]').fill(value)
    page.locator(f"form[name={form}]").get_by_role("button", name=button, exact=True).click()


def assert_plain_and_within_the_screen(page):
    assert page.locator("img[src=x]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_signing_in_and_out(offices, visit):
    office = offices(f"mqtt://127.0.0.1:{free_port()}")
    page = visit(office.addresses["office"] + f"day?by=seat#staff=Mei&pin={PIN}")
    expect(page.locator(".callout")).to_contain_text("staff add FLOOR.toml NAME --role manager")
    number = staff_of(office).add("Mei", "manager", PIN)
    sign_in(page, "Mei", "00000000")
    expect(page.get_by_role("alert")).to_have_text("Wrong name or PIN. Try again.")
    sign_in(page, str(number))
    expect(page.locator(".tabs [aria-current]")).to_have_text("Seat")

    page.goto(office.addresses["office"] + "sign-in?next=//elsewhere.test/")
    page.wait_for_url(office.addresses["office"] + "/elsewhere.test/")
    page.goto(office.addresses["office"] + "day?day=soon&lang=fr")
    expect(page.locator("main .callout")).to_contain_text("`day` doit être une date")
    page.get_by_role("button", name="Déconnexion").click()
    expect(page.get_by_role("button", name="Connexion", exact=True)).to_be_visible()

    page.goto(office.addresses["office"] + "?lang=en")
    sign_in(page, "Mei")
    expect(page.locator(".trouble")).to_contain_text("The broker is out of reach.")
    staff_of(office).set_pin("Mei", "99887766")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_an_open_page_follows_who_is_signed_in(offices, enter, visit):
    office = offices(f"mqtt://127.0.0.1:{free_port()}")
    page = enter(office, "surveillance")
    staff_of(office).change_role("Mei", "manager")
    expect(page.get_by_role("link", name="Staff")).to_be_visible()
    staff_of(office).add("Lin", "manager", PIN)
    sign_in(visit(office.addresses["office"] + "sign-in#pin="), "Lin")
    expect(page.locator(".member b")).to_have_text("Lin")


# What is typed, the currency's decimals, and the minor units as read in English and in French.
TYPED = [
    ("25,5", 2, 2550, 2550),
    ("25.50", 2, 2550, 2550),
    ("1\N{NARROW NO-BREAK SPACE}000,50", 2, 100_050, 100_050),
    ("\N{FULLWIDTH DIGIT FIVE}00 ", 0, 500, 500),
    ("25 50", 2, None, None),
    ("1,000", 2, None, None),
    ("1.000", 0, None, None),
    ("1,500", 3, None, 1500),
    ("1.500", 3, 1500, None),
    ("0,500", 3, 500, 500),
    ("1,5", 3, 1500, 1500),
    ("-5", 2, None, None),
    (" ", 2, None, None),
]
READ_TYPED = """async (cases) => {
  const { amountInput } = await import("/static/office/inputs.js");
  return cases.map(([text, digits]) => {
    const { node, read } = amountInput({}, { minor_digits: digits });
    node.value = text;
    node.dispatchEvent(new Event("input"));
    return node.checkValidity() ? (read() ?? "empty") : null;
  });
}"""


def test_an_amount_is_read_as_it_was_meant_or_is_refused(offices, visit):
    office = offices(f"mqtt://127.0.0.1:{free_port()}")
    for place, language in enumerate(("en", "fr"), 2):
        page = visit(f"{office.addresses['office']}sign-in?lang={language}")
        expect(page.locator("form")).to_be_visible()
        assert page.evaluate(READ_TYPED, TYPED) == [case[place] for case in TYPED]


def test_a_manager_runs_a_table_from_the_pit(croupier_tables, offices, enter):
    table = croupier_tables(**ON_A_FLOOR)
    page = enter(offices(table.addresses["mqtt"]), "manager")
    outcome, counts = page.locator(".order-outcome"), page.locator("[data-section=period] dd")
    page.locator("[data-table=sim][data-condition=ready]").click()

    limits = {"banker_min": "1,000", "notice": "30", "reason": "busy night"}
    submit(page, "limits", "Change the limits", **limits)
    assert "no separator" in page.locator("[name=banker-min]").evaluate("e => e.validationMessage")
    submit(page, "limits", "Change the limits", banker_min="25,50")
    expect(outcome).to_have_text("Done: Change the limits")
    (notice,) = table.wait(lambda: table.state["notices"])
    assert (list(notice["wagers"]), notice["wagers"]["banker"]["min"]) == (["banker"], 2550)
    assert 1700 < notice["seconds_left"] <= 1800
    expect(page.locator(".coming")).to_contain_text("Banker $25.50")

    sent = []

    def lose_the_answer(route):
        sent.append(json.loads(route.request.post_data))
        route.fetch()
        route.abort()

    page.route("**/command?*", lose_the_answer, times=1)
    submit(page, "chips", "Record a fill", amount="500", reason="low tray")
    expect(outcome).to_contain_text("may or may not have been done")
    page.reload()
    expect(page.locator("form[name=chips] [name=amount]")).to_be_disabled()
    with page.expect_request("**/command?*") as repeat:
        page.get_by_role("button", name="Send it again").click()
    expect(outcome).to_have_text("Done: Record a fill")
    assert [repeat.value.post_data_json] == sent

    page.route("**/command?*", lose_the_answer, times=1)
    submit(page, "chips", "Record a credit", amount="300", reason="full tray")
    expect(outcome).to_contain_text("full tray")
    for _ in range(3):  # the table now remembers no id from the first shoe
        table.dealer.starts_shoe()
    expect(figure(page, "shoe")).to_have_text(str(table.state["shoe"]))
    page.get_by_role("button", name="Send it again").click()
    expect(outcome).to_contain_text("two shoes since")
    expect(outcome.get_by_role("button")).to_have_text(["I have checked the table"])
    outcome.get_by_role("button").click()

    submit(page, "close", "Close the table", chips="9000", reason="end of shift")
    expect(outcome).to_contain_text("A closing count needs the period's `drop`")
    submit(page, "close", "Close the table", drop="2000")
    expect(counts).to_contain_text(["500.00", "300.00", "9,000.00", "2,000.00"])
    expect(page.locator(".condition")).to_have_text("Closed")
    submit(page, "open", "Open the table", chips="8900", reason="new shift")
    expect(counts).to_contain_text(["8,900.00", f"{MINUS}100.00"])
    assert_plain_and_within_the_screen(page)


def test_a_french_table_that_does_not_list_the_office_says_so(croupier_tables, offices, enter):
    table = croupier_tables(game="chemin-de-fer", broker="standalone")
    page = enter(offices(table.addresses["mqtt"]), "manager")
    expect(page.locator(".remark")).to_contain_text('Add "office" to clients.offices')
    page.locator("[data-table=sim]").click()
    submit(page, "limits", "Change the limits", bank_min="500", reason="busy night")
    expect(page.locator(".order-outcome")).to_contain_text("This client may only read.")
    expect(page.locator("[name=bank-min]")).to_be_editable()
    assert table.state["notices"] == []


def test_surveillance_watches_reviews_and_acknowledges(croupier_tables, offices, enter):
    table = croupier_tables(camera=True, fps=5, **ON_A_FLOOR)
    office = offices(table.addresses["mqtt"], alarms={"hold_seconds": 1})
    page = enter(office, "surveillance")
    table.staff(MARKUP, "dealer")
    table.command("hand_over", dealer=MARKUP)
    table.dealer.draws()
    table.command("call_supervisor", coup=table.state["coup"], cause="dropped-card")
    expect(page.locator("[data-condition=held]")).to_contain_text(MARKUP)
    expect(page.locator(".wait")).to_have_text(re.compile(r"For ([3-9]|\d\d) sec"))
    page.reload()
    assert re.match(r"For ([3-9]|\d\d) sec", page.locator(".wait:not(:empty)").inner_text())
    expect(page.locator(".top-bar nav a")).to_have_text(
        ["Pit", "Gaming day", "Review", "Alarms1", "Journals"]
    )

    page.locator("[data-table=sim]").click()
    expect(column(page, "limits", "wager").first).to_be_visible()
    expect(page.locator("main :is(form, input)")).to_have_count(0)
    go(page, "Review the held coup")
    expect(page.locator("[data-section=timeline]")).to_contain_text("A card was dropped.")
    assert page.locator(".pictures img").first.evaluate(
        "e => e.decode().then(() => e.naturalWidth)"
    )

    page.goto(office.addresses["office"] + "alarms")
    expect(page.locator(".alarm b")).to_contain_text("Table sim was left waiting for a ruling.")
    page.get_by_role("button", name="Acknowledge").click()
    expect(page.locator(".alarm .badge")).to_have_text("Acknowledged by Mei")
    table.supervisor.voids()
    expect(column(page, "past", "by")).to_have_text(["Mei"])
    expect(page.locator(".alarm-count")).to_be_empty()

    page.goto(office.addresses["office"] + "staff")
    expect(page.locator("main .callout")).to_have_text("Only a manager may do that.")
    table.supervisor.rules("play_without_camera", enabled=True)
    go(page, "Back")
    expect(page.locator("[data-condition=unverified]")).to_contain_text("without the camera")
    table.kill_controller()
    expect(page.locator("[data-condition=offline] .wait")).to_contain_text("Last heard")


def test_staff_reach_a_table_that_was_away_and_sign_in_with_the_office_down(
    croupier_tables, offices, enter, visit
):
    table = croupier_tables(**ON_A_FLOOR)
    office = offices(table.addresses["mqtt"])
    page = enter(office, "manager", "staff")
    deliveries = page.locator("[data-section=deliveries] .callout")
    expect(deliveries).to_have_text("Every table has the latest changes.")
    table.stop_controller()
    for name in (MARKUP, "Ana"):
        submit(page, "add", "Add", name=name, pin="1111", again="1111")
        expect(page.locator("form[name=add] .outcome")).to_contain_text(f"{name} has the number")
    expect(page.locator(".behind li")).to_have_text(["sim"])
    table.start_controller()
    expect(deliveries).to_have_text("Every table has the latest changes.")
    assert table_staff(table).find(MARKUP)
    assert_plain_and_within_the_screen(page)

    rows = page.locator("[data-section=members] tr")
    rows.filter(has_text="Ana").filter(has_text="Dealer").get_by_text("Role or PIN").click()
    submit(page, "confirm", "Confirm", pin="2580", again="2580")
    rows.filter(has_text=MARKUP).get_by_role("button", name="Remove").click()
    submit(page, "confirm", "Confirm")
    expect(column(page, "members", "text")).to_have_text(["Mei", "Ana"])
    until(lambda: not table_staff(table).find(MARKUP), page)

    office.kill()
    expect(page.locator(".warnings")).to_contain_text("The connection is lost.")
    console = visit(f"{table.addresses['console']}#staff=Ana&pin=2580")
    expect(console.locator("main")).to_contain_text("Ana")
    table.wait_state(dealer="Ana")
    assert table.dealer.deals("tie")["winner"] == "tie"


@pytest.fixture
def archived(offices, tmp_path):
    """An office whose archive has a day of two tables, neither of which is running."""
    dollars = Tabletop(tmp_path / "t1", betting="terminals", decks=12)
    dollars.burns("2C 7H JD")
    dollars.hands_over(MARKUP)
    plays(dollars, BANKER_WINS, banker=1000, player=300)
    plays(dollars, PLAYER_WINS, banker=2000)
    dollars.now += 86_400
    dollars.burns("AC 6H")
    corrects(dollars, 2, "2S 5H", "4D 4H", reason=MARKUP)
    yen = Tabletop(tmp_path / "t2", betting="terminals", currency="JPY", minor_digits=0, decks=12)
    plays(yen, PLAYER_WINS, banker=5000)
    (tmp_path / "office").mkdir()
    with Bookkeeper(tmp_path / "office", "sqlite:///floor.db", timezone="Asia/Macau") as books:
        books.reads(dollars, "t1")
        with restored(yen):
            plays(yen, BANKER_WINS, player=700)
            books.reads(yen, "t2")
        books.reads(yen, "t2")
    for table in (dollars, yen):
        table.crash()
    office = offices(f"mqtt://127.0.0.1:{free_port()}", floor={"timezone": "Asia/Macau"})
    office.dollars = dollars
    return office


def test_the_day_its_charts_and_its_export(archived, enter):
    page = enter(archived, "surveillance", "day?day=2027-01-16")
    expect(page.locator("tfoot [data-column=win_from_earlier_days]").last).to_contain_text("39.00")
    go(page, "The day before")
    expect(page.locator(".heading p")).to_contain_text("Jan 15, 2027, 06:00")
    expect(figure(page, "win")).to_have_text(["5,700 JPY", "13.50 USD"])
    expect(column(page, "rows", "lost_win")).to_have_text(["0.00", "700"])
    expect(column(page, "late", "change")).to_have_text([f"{MINUS}39.00 USD"])
    for name in ("16:00 · Staked 33.00", "t2 · Win 5,700, Theoretical win "):
        expect(page.get_by_role("listitem", name=name)).to_have_count(1)

    go(page, "Seat")
    by_stake = page.locator("th[data-column=staked]")
    expect(column(page, "rows", "staked")).to_have_text(["5,700", "30.00", "3.00"])
    for order in ("descending", "ascending"):
        by_stake.get_by_role("button").click()
        expect(by_stake).to_have_attribute("aria-sort", order)
    expect(column(page, "rows", "staked")).to_have_text(["3.00", "30.00", "5,700"])

    go(page, "Dealer")
    expect(column(page, "rows", "name")).to_have_text(["Nobody", MARKUP])
    assert_plain_and_within_the_screen(page)
    with page.expect_download() as export:
        go(page, "Export for a spreadsheet")
    assert export.value.suggested_filename == "2027-01-15-by-dealer.csv"
    rows = csv.DictReader(export.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["dealer"], row["win"]) for row in rows] == [("", "5700"), (MARKUP, "13.50")]


def test_review_and_journals(archived, enter):
    page = enter(archived, "manager", "review")
    expect(column(page, "found", "table")).to_have_count(4)
    page.get_by_label("Dealer").fill(MARKUP.upper())
    page.get_by_label("From").fill("2027-01-15T16:00")
    page.get_by_label("Until").fill("2027-01-15T17:00")
    page.get_by_role("button", name="Search").click()
    expect(column(page, "found", "dealer")).to_have_text([MARKUP] * 2)
    page.get_by_label("Until").fill("")
    page.get_by_label("Ruling").select_option("correct")
    page.get_by_role("button", name="Search").click()
    expect(column(page, "found", "rulings")).to_have_text(
        [f"Correct the result · Supervisor · {MARKUP}"]
    )
    column(page, "found", "time").get_by_role("link").click()
    expect(column(page, "result", "net")).to_have_text(["+19.00"])
    expect(column(page, "replaced", "net")).to_have_text([f"{MINUS}20.00"])
    expect(page.locator("[data-section=timeline]")).to_contain_text("The table is away.")
    assert_plain_and_within_the_screen(page)

    go(page, "Journals")
    journal("verify", archived.dollars, "--anchor", page.locator("code.anchor").first.inner_text())
    expect(column(page, "breaks", "cause")).to_have_text(["Restored from a backup"])
    go(page, "What the journal lacks")
    expect(column(page, "seats", "net")).to_have_text([f"{MINUS}700"])
    column(page, "records", "time").get_by_role("link").click()
    expect(page.locator("[data-section=timeline]")).to_contain_text("no longer has this coup")

    for language, title in {
        "fr": "Salle",
        "ko": "피트",
        "zh-Hans": "区域",
        "zh-Hant": "區域",
    }.items():
        page.goto(f"{archived.addresses['office']}?lang={language}")
        expect(page.locator("nav [aria-current]")).to_have_text(title)
