import base64
import codecs
from html.parser import HTMLParser

import pytest

from croupier.journal.evidence import evidence_folder
from tests.audit.helpers import PLAYER_WINS, columns, journal, refused, sheet


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_results_keep_every_revision(evening):
    assert columns(sheet(evening, "results"), "coup", "status", "winner", "latest", "dealer") == [
        ("1", "final", "banker", "yes", "Mei"),
        ("2", "void", "", "yes", "Mei"),
        ("3", "final", "player", "no", "Mei"),
        ("3", "corrected", "banker", "yes", "Mei"),
        ("4", "final", "tie", "yes", "Mei"),
    ]


def test_bets_stand_as_last_settled(evening):
    assert columns(sheet(evening, "bets"), "coup", "client", "status", "stake", "net") == [
        ("1", "seat-1", "final", "1000", "950"),
        ("1", "seat-2", "final", "300", "-300"),
        ("2", "seat-1", "void", "100", "0"),
        ("3", "seat-1", "corrected", "2000", "1900"),
        ("4", "seat-1", "final", "200", "1600"),
    ]


def test_cancelled_and_open_bets_are_listed(tabletop):
    table = tabletop(betting="terminals")
    table.does("open_betting")
    table.bets("player", 100, id="=1+1")
    table.bets("tie", 200, id="b")
    assert table.command("cancel_bet", "seat-1", coup=1, bet="b")["ok"]
    assert columns(sheet(table, "bets"), "bet", "status", "returned") == [
        ("'=1+1", "open", ""),
        ("b", "cancelled", "200"),
    ]


def test_rulings_include_wrong_pins(evening):
    assert columns(sheet(evening, "rulings"), "coup", "ruling", "staff", "reason") == [
        ("2", "void", "Supervisor", "spilled drink"),
        ("", "wrong_pin", "Supervisor", ""),
        ("3", "correct", "Supervisor", "misread"),
    ]


def test_a_shoe_or_a_period_narrows_the_rows_but_keeps_later_corrections(evening):
    def coups(*options):
        return [row["coup"] for row in sheet(evening, "results", *options)]

    assert coups("--shoe", 1) == coups("--until", "2027-01-15T08:17") == ["1", "2", "3", "3"]
    assert coups("--shoe", 2) == coups("--since", "2027-01-15T08:17") == ["4"]
    assert coups("--since", "2030-01-01") == coups("--until", "2001-01-01") == []


def test_no_coup_is_lost_or_repeated_over_many_shoes(tabletop):
    table = tabletop("results")
    for _ in range(3):
        for _ in range(12):
            table.does("enter_result", winner="banker")
        table.does("new_shoe")
    assert [int(row["coup"]) for row in sheet(table, "results")] == list(range(1, 37))
    assert [int(row["coup"]) for row in sheet(table, "results", "--shoe", 2)] == list(range(13, 25))


def test_a_reason_stays_text_in_both_exports(tabletop):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "\uff1d1", "\x07bell"]
    plain = ['say "no", twice\nover', "<script>alert(1)</script>", "莊家"]
    table = tabletop("manual")
    for reason in formulas + plain:
        table.keys_in("9S")
        table.rules("void", reason=reason)
        table.does("new_shoe")
    reasons = [row["reason"] for row in sheet(table, "rulings")]
    assert reasons == [f"'{formula}" for formula in formulas] + plain
    page = Page(journal("export", table, "--coup", 11))
    assert "<script>alert(1)</script>" in page.text
    assert "script" not in dict(page.tags)


def test_the_page_holds_the_picture_unless_it_was_altered(filmed):
    table = filmed()
    table.deals(PLAYER_WINS)
    table.camera_sees(player="9S KH", banker="3D 4C")
    table.stop_filming()
    page = Page(journal("export", table, "--coup", 1))
    links = [tag.get("src") or tag.get("href") for _, tag in page.tags]
    assert [*filter(None, links)] == [
        "data:image/jpeg;base64," + base64.b64encode(table.picture).decode()
    ]
    (file,) = evidence_folder(table.settings.journal_path).glob("*.jpg")
    file.write_bytes(table.picture + b"!")
    assert "no longer has this hash" in journal("export", table, "--coup", 1)


def test_a_file_is_private_marked_for_excel_and_never_overwritten(evening, tmp_path):
    file = tmp_path / "results.csv"
    journal("export", evening, "-o", file)
    assert file.read_bytes() == codecs.BOM_UTF8 + journal("export", evening).encode()
    assert file.stat().st_mode & 0o777 == 0o600
    path = evening.settings.journal_path
    assert "already exists" in refused("journal", "export", path, "-o", path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["-o", "x.html"], "Add --coup"), (["--coup", 1, "--sheet", "bets"], "exported as HTML")],
)
def test_a_mixed_request_is_refused(evening, options, cause):
    assert cause in refused("journal", "export", evening.settings.journal_path, *options)
