"""Learning through a simulated shoe's line and the simulated camera's stream."""

import json
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from croupier.calibration.learning import Learning
from croupier.calibration.preview import Preview
from croupier.calibration.server import Calibration
from croupier.journal.records import JournalError
from croupier.journal.writing import lock
from croupier.listening import ServerThread
from croupier.settings import load_settings
from croupier_core.cards import DECK, Card
from croupier_sim.camera import Felt, SimCamera
from croupier_sim.network.serial_ports import PseudoTerminal, SerialServer
from croupier_sim.shoes import make_shoe
from croupier_vision.house import CUTTINGS_A_CARD, HouseDeck
from croupier_vision.learning import Marks, Outcome
from croupier_vision.styles import Style
from tests.audit.helpers import croupier
from tests.setup.helpers import doctor

FILE = Path("t1.toml")
TWO = (Card("9H"), Card("KS"))
BLANK = HouseDeck(
    Style.CLASSIC, dict.fromkeys(DECK, [np.zeros((64, 64, 3), np.uint8)] * CUTTINGS_A_CARD)
)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


class Room:
    def __init__(self, parts, line=None, protocol="bee-tek", more=""):
        self.felt, self.line = Felt(), line and parts.enter_context(line)
        self.camera = parts.enter_context(SimCamera(self.felt, fps=15))
        self.shoe = make_shoe(protocol, line.write if line else self._scan)
        FILE.write_text(
            f"table.id = 't1'\n[shoe]\nprotocol = '{protocol}'\n"
            f"port = '{line.port if line else 'keyboard'}'\n"
            f"[camera]\nsource = '{self.camera.url}'\n{more}"
        )
        settings, servers = load_settings(FILE), ServerThread()
        parts.callback(servers.stop)
        preview = Preview(settings.camera.device, settings)
        preview.start()
        parts.callback(preview.stop)
        learning = Learning(FILE, preview)
        parts.callback(learning.stop)
        page = Calibration(FILE, settings, preview, learning)
        self.url = servers.run(page.start(0))
        parts.callback(lambda: servers.wind_up(page.stop()))

    def ask(self, method="GET", path="learning", body=None):
        request = urllib.request.Request(self.url + path, body, method=method)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as r:
                return json.load(r)
        except urllib.error.HTTPError as error:
            with error:
                return error.read().decode()

    def _scan(self, code):
        self.ask("POST", "learning/scan", code.strip())

    def says(self, text):
        assert until(lambda: text in str(self.ask())), self.ask()

    def starts(self):
        self.ask("POST")
        self.says("Draw a card")

    def deals(self, card):
        """Waits for the card to be seen, but as a dealer would, not for ever."""
        matched = self.ask()["matched"]
        hand = ("player", "banker")[DECK.index(card) % 2]
        self.shoe.draw(card, hand, 0)
        self.felt.sweep()
        self.felt.place(hand, card)
        until(lambda: (now := self.ask())["matched"] > matched and card not in now["missing"], 5)

    def deals_until(self, done):
        def finished():
            for card in self.ask()["missing"][:1]:
                self.deals(Card(card))
            return done(self.ask())

        assert until(finished, 30 + 5 * len(self.ask()["missing"])), self.ask()


@pytest.fixture
def room():
    with ExitStack() as parts:
        yield lambda *how, **options: Room(parts, *how, **options)


@pytest.fixture
def verdicts(monkeypatch):
    """A deck of two cards, of which `learn` says what the test has put in this list."""
    outcomes = []
    monkeypatch.setattr("croupier.calibration.lesson.DECK", TWO)
    monkeypatch.setattr("croupier.calibration.lesson.PAUSE_SECONDS", 0.5)
    monkeypatch.setattr("croupier.calibration.learning.learn", lambda *_: outcomes.pop(0))
    return outcomes


def outcome(deck=None, refusal=None, suspects=()):
    return Outcome(deck, Marks(4, 1, 0), Marks(4, 4, 0), refusal, suspects)


@pytest.mark.slow
def test_a_dealer_replaces_a_damaged_deck(room, browser):
    Path("t1.deck").write_text("damaged")
    room = room(SerialServer(), more="deck = 't1.deck'")
    page, errors = browser.new_page(viewport={"width": 1400, "height": 800}), []
    page.on("pageerror", errors.append)
    page.goto(room.url)
    expect(page.locator("#advice")).to_contain_text("t1.deck is damaged")
    assert not room.line.connected
    page.get_by_role("button", name="Learn the deck").click()
    expect(page.locator("#shoe")).to_contain_text("is open")
    assert room.line.wait_connected()
    room.deals_until(lambda status: len(status["missing"]) <= 49)
    page.reload()
    expect(page.locator("#deck .missing")).to_have_count(49)
    expect(page.get_by_label("A♠ seen")).to_be_visible()

    page.goto("about:blank")
    room.deals_until(lambda status: status["stage"] not in ("dealing", "studying"))
    page.goto(room.url)
    expect(page.locator("#next")).to_contain_text("saved it as t1.deck")
    marks = room.ask()["scores"][1]
    assert marks["read"] > 0.95 * marks["looks"]
    expect(page.locator("#scores")).to_contain_text(f"After{marks['read']} of {marks['looks']}0")
    room.felt.sweep()
    room.felt.place("player", "QH")
    expect(page.locator("dd[data-hand=player]")).to_have_text("Q♥")
    expect(page.locator("#advice")).to_have_text("The picture is good.")
    page.close()
    assert errors == []

    assert until(lambda: not room.line.connected)
    assert not room.line.host_transmitted
    assert sorted(file.name for file in Path().iterdir()) == ["t1.deck", "t1.toml"]
    assert "a camera with a house deck" in croupier("check", FILE).out
    assert "read: 1. It reads with the house deck" in doctor(FILE, "--seconds=0")["Camera"]


def test_the_table_and_learning_never_run_together(room):
    room = room(SerialServer())
    with closing(lock(Path("t1.db"))):
        assert "Stop the table" in room.ask("POST")
        assert not room.line.connected
    room.starts()
    with pytest.raises(JournalError, match="learning a deck"):
        lock(Path("t1.db"))
    assert room.ask("DELETE")["stage"] == "ready"
    lock(Path("t1.db")).close()
    assert until(lambda: not room.line.connected)


def test_a_tables_very_first_start_ends_learning(room):
    room = room(SerialServer())
    room.starts()
    with closing(lock(Path("other.db"))):
        Path("t1.db.lock").symlink_to("other.db.lock")  # so that it is held from the first
        room.says("The table is running")
    assert room.ask()["stage"] == "failed"
    assert until(lambda: not room.line.connected)


@pytest.mark.slow
def test_the_page_tells_of_the_devices_and_never_of_a_card_left_face_down(room):
    room = room(PseudoTerminal(), "bee-tek-star")
    room.starts()
    room.shoe.draw(Card("9H"), "player", 0)
    room.felt.place("player", "9H", face_up=False)
    room.says("'drawn': 1")
    assert room.ask()["missing"] == list(DECK)
    assert json.dumps(room.ask()).count("9H") == 1
    room.line.unplug()
    room.says("until the shoe can be heard")
    room.camera.unplug()
    room.says("until the camera sends a picture")


@pytest.mark.slow
def test_suspects_are_dealt_again_and_a_deck_outlasts_a_failed_write(room, verdicts):
    verdicts += [outcome(refusal="Deal KS again.", suspects=TWO[1:]), outcome(BLANK)]
    room = room(protocol="lines")
    before = FILE.read_bytes()
    Path("t1.deck").mkdir()
    room.starts()
    room.deals_until(lambda status: status["refusal"])
    room.says("'missing': ['KS']")
    room.deals_until(lambda status: status["stage"] == "unsaved")
    assert "Cannot write t1.deck" in room.ask()["advice"]
    assert FILE.read_bytes() == before
    Path("t1.deck").rmdir()
    assert room.ask("POST", "learning/deck")["stage"] == "learned"
    assert HouseDeck.load(load_settings(FILE).camera.deck).style is Style.CLASSIC


@pytest.mark.slow
def test_a_refusal_changes_nothing(room, verdicts):
    verdicts.append(outcome(refusal="It is worse."))
    Path("t1.deck").write_bytes(BLANK.to_bytes())
    room = room(SerialServer(), more="deck = 't1.deck'")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    room.starts()
    room.deals_until(lambda status: status["stage"] == "failed")
    assert room.ask()["refusal"] == "It is worse."
    assert {file: file.read_bytes() for file in Path().iterdir()} == before
