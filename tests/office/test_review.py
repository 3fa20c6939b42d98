from croupier.office import review
from croupier.office.review import ANY, Search
from tests.audit.helpers import TIE, an_evening


def found(bookkeeper, **search):
    return [
        (each.match.table, each.match.record.coup)
        for each in bookkeeper.query(review.find, Search(**search))
    ]


def test_a_coup_is_found_by_table_time_dealer_or_ruling(tabletop, bookkeeper):
    bookkeeper.reads(an_evening(tabletop(betting="terminals")))
    other = tabletop()
    other.clock_offset += 3600
    other.deals(TIE)
    bookkeeper.reads(other, "t2")

    assert found(bookkeeper, table="t2") == [("t2", 1)]
    assert found(bookkeeper, dealer="Mei") == [("t1", coup) for coup in (4, 3, 2, 1)]
    assert found(bookkeeper, ruling="void") == [("t1", 2)]
    assert found(bookkeeper, ruling=ANY) == [("t1", 3), ("t1", 2)]
    period = {"since": "2027-01-15T08:17:00.000Z", "until": "2027-01-15T09:00:00.000Z"}
    assert found(bookkeeper, **period) == [("t1", 4)]
    assert found(bookkeeper, dealer="%") == found(bookkeeper, table="t1' OR ''='\0") == []
    (corrected,) = bookkeeper.query(review.find, Search(ruling="correct"))
    assert [each.record.type for each in corrected.records] == ["coup", "ruling", "coup"]


def test_pages_of_coups_with_one_time_neither_miss_nor_repeat(tabletop, bookkeeper, monkeypatch):
    monkeypatch.setattr(review, "FOUND_MAX", 2)
    table = tabletop()
    for _ in range(5):
        table.deals(TIE)
    bookkeeper.reads(table)
    coups, before = [], None
    while page := bookkeeper.query(review.find, Search(before=before)):
        coups += [each.match.record.coup for each in page]
        before = page[-1].match.id
    assert coups == [5, 4, 3, 2, 1]
