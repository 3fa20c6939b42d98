import pytest
from playwright.sync_api import expect

from tests.web.helpers import shows_cards
from tests.web.screens import pixels, running_display

pytestmark = pytest.mark.slow
DELAY_MS = 1500
# By the page's own clock: when each thing first came over the socket, and when it was first drawn.
STOPWATCH = """(() => {
  window.heard = {};
  window.shown = {};
  const note = (log, name) => { log[name] ??= performance.now(); };
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        const { payload } = JSON.parse(data);
        const hands = [payload, payload.last_result].flatMap((o) => Object.values(o?.hands ?? {}));
        for (const { cards } of hands) for (const card of cards) note(heard, card);
        if (payload.last_result) note(heard, "result");
        if (payload.results?.length) note(heard, "road");
      });
    }
  };
  new MutationObserver(() => {
    for (const card of document.querySelectorAll("[data-card]")) note(shown, card.dataset.card);
    if (document.querySelector(".winner")) note(shown, "result");
    if (document.querySelector("[data-cell]")) note(shown, "road");
  }).observe(document, { childList: true, subtree: true });
})()"""


def lags(page):
    heard, shown = page.evaluate("[heard, shown]")
    return {name: at - heard[name] for name, at in shown.items()}


@pytest.mark.croupier(protocol="bee-tek")
def test_nothing_is_shown_ahead_of_the_video(croupier_table, visit):
    table, dealer = croupier_table, croupier_table.dealer
    dealer.draws("9S")
    url = f"{table.addresses['overlay']}?delay={DELAY_MS / 1000}&road=Bead-Plate"
    page = visit(url, lambda page: page.add_init_script(STOPWATCH))
    shows_cards(page, "player", ["9S"])
    dealer.draws("3D KH 4C")
    dealer.finishes_coup()
    for _ in ("as it happens", "after a reload"):
        expect(page.locator("[data-road=bead_plate] [data-cell]")).to_have_count(1)
        expect(page.locator(".winner")).to_have_text("Player wins")
        assert lags(page).keys() == {"9S", "3D", "KH", "4C", "result", "road"}
        assert all(DELAY_MS - 1 <= lag < DELAY_MS + 3000 for lag in lags(page).values())
        page.reload()

    # What the video has yet to show is still shown after the table has gone.
    page.locator(".winner").wait_for()
    dealer.draws("7H")
    page.wait_for_function("() => heard['7H']")
    table.kill_controller()
    page.wait_for_function("() => shown['7H']")
    expect(page.locator("main")).to_be_hidden()
    below_the_mark = pixels(page)[30:]
    assert not below_the_mark[..., 3].any()
    expect(page.locator(".banner")).to_contain_text("Simulation")
    table.start_controller()
    expect(page.locator("main")).to_be_visible()


def test_it_is_clear_before_any_script_runs_and_in_a_frame(croupier_tables, visit):
    table = croupier_tables(settings={"table": {"simulated": False}})
    url = table.addresses["overlay"]
    page = visit(url, lambda page: page.route("**/*.js", lambda route: route.abort()))
    assert not pixels(page)[..., 3].any()

    page = visit("about:blank")
    mixer = f'<iframe src="{url}" style="position:fixed;inset:0;width:100%;height:100%;border:0">'
    page.route("**/mixer", lambda route: route.fulfill(content_type="text/html", body=mixer))
    page.goto(url.replace("overlay", "mixer"))
    page.frame_locator("iframe").locator(".stage").wait_for()
    alpha = pixels(page)[..., 3]
    assert not alpha[:270].any()
    assert alpha[-40, 200] == 255


def test_a_bad_address_is_explained_and_shows_no_card(croupier_table, visit):
    croupier_table.dealer.deals()
    sockets = []
    page = visit("about:blank", lambda page: page.on("websocket", lambda s: sockets.append(s)))
    delays = ["delay=-1", "delay=abc", "delay=", "delay=601", "delay=1e1", "delay=5&delay=0"]
    delays += ["Delay=5", "lang=en?delay=5", "road=none&amp;delay=5", "#delay=5"]
    delays += ["dealy=5", "road=none&lag=5"]
    for query, said in [
        *((delay, "Give the delay once, in seconds from 0 to 600") for delay in delays),
        ("road=<b>big", "There is no road “<b>big”. Use bead_plate, big_road,"),
        ("road=constructor", "There is no road"),
    ]:
        page.goto(f"{croupier_table.addresses['overlay']}?{query}")
        expect(page.get_by_role("alert")).to_contain_text(said)
        expect(page.locator("[data-card]")).to_have_count(0)
    assert sockets == []
    page.goto(f"{croupier_table.addresses['overlay']}?road=none&delay=0,1")
    page.locator(".winner").wait_for()
    expect(page.locator(".road")).to_have_count(0)


def test_a_full_queue_starts_again_and_lets_nothing_out_early(croupier_table, visit):
    page = visit(croupier_table.addresses["overlay"])
    flood = """async () => {
      const { delay } = await import("/static/overlay/delay.js");
      const told = [];
      const hooks = { heard: ({ payload }) => told.push(payload), lost: () => told.push("lost") };
      const socket = { hooks, drop: () => told.push("dropped") };
      delay({ socket }, 1000);
      for (let n = 0; n < 5003; n++) socket.hooks.heard({ topic: "state", payload: n });
      const atOnce = [...told];
      while (!told.includes(5002)) await new Promise((go) => setTimeout(go, 50));
      return [atOnce, told];
    }"""
    assert page.evaluate(flood) == [["lost", "dropped"], ["lost", "dropped", 5001, 5002]]


@pytest.mark.croupier(game="banque", terminals=3, auto_bet=True, betting="terminals", relay=False)
def test_a_display_serves_it_with_a_road_for_each_tableau(croupier_table, visit, tmp_path):
    table = croupier_table
    result = table.dealer.deals()
    with running_display(tmp_path, "--mqtt", table.addresses["mqtt"]) as display:
        page = visit(f"{display}/tables/sim/overlay?road=bead_plate&delay=.2")
        for hand, held in result["hands"].items():
            shows_cards(page, hand, held["cards"])
        expect(page.locator(".road h3")).to_have_text(["Left", "Right"])
        letters = {"win": "P", "lose": "B", "tie": "T"}
        marks = [letters[result["outcomes"][side]] for side in ("left", "right")]
        expect(page.locator("[data-cell] text")).to_have_text(marks)


@pytest.mark.croupier(game="banque")
def test_a_long_name_of_the_game_is_whole_beside_a_short_id(croupier_table, visit):
    page = visit(f"{croupier_table.addresses['overlay']}?lang=fr")
    caption = page.locator(".brand .caption")
    expect(caption).to_have_text("Baccara à deux tableaux")
    assert caption.evaluate("(node) => node.scrollWidth <= node.clientWidth")
