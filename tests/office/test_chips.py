"""A table's chips, limits and periods, as the office keeps them."""

from croupier.office import review
from tests.office.helpers import figures
from tests.table.management import MANAGER, sets, signs, with_an_office

CHIPS = ("drop", "fills", "credits", "chip_win")


def test_fills_count_on_their_day_and_the_win_on_the_day_of_closing(tabletop, bookkeeper):
    table = tabletop()
    table.hands_over("Mei")
    signs(table, "close_table")
    signs(table, "open_table", chips=10_000)
    signs(table, "chip_fill", amount=3000)
    table.clock_offset += 24 * 3600
    signs(table, "chip_credit", amount=500)
    signs(table, "close_table", chips=4000, drop=7000)
    signs(table, "open_table", chips=4000)
    bookkeeper.reads(table)

    assert figures(bookkeeper.report(), *CHIPS) == {"t1": (0, 3000, 0, 0)}
    assert figures(bookkeeper.report(day="2027-01-16"), *CHIPS) == {"t1": (7000, 0, 500, -1500)}
    assert bookkeeper.report("dealer", "2027-01-16") == {}


def test_the_review_tells_an_offices_rulings_from_the_tables(tabletop, bookkeeper):
    table = with_an_office(tabletop())
    sets(table, banker=(500, 900))
    assert table.command("close_table", "office", **MANAGER)["ok"]
    bookkeeper.reads(table)

    found = bookkeeper.query(review.find, review.Search(ruling=review.ANY))
    rulings = [each.match.record for each in found]
    assert [(each.ruling, each.staff, each.office) for each in rulings] == [
        ("close_table", "Maya", "office"),
        ("set_limits", "Supervisor", None),
    ]
