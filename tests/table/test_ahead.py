"""A card's `state` is built during its commit, and must still not leave before it."""

import threading
from unittest import mock

import pytest

from croupier.journal.records import JournalFault
from croupier.table.ahead import Once, WorkAhead
from croupier_core.phrases import phrase
from croupier_core.public.offers import offers


def test_work_is_done_once_on_the_other_thread():
    threads, begun = [], threading.Event()

    def work():
        threads.append(threading.current_thread().name)
        begun.set()
        return "state"

    once = Once(work)
    with WorkAhead() as ahead:
        ahead.begin(once)
        assert begun.wait(30)
        assert once.result() == "state"
    assert threads == ["work-ahead"]


def test_a_fault_in_the_work_reaches_the_asker_and_the_thread_goes_on():
    faulty, went_on = Once(lambda: 1 / 0), threading.Event()
    with WorkAhead() as ahead:
        ahead.begin(faulty)
        ahead.begin(Once(went_on.set))
        assert went_on.wait(30)
    with pytest.raises(ZeroDivisionError):
        faulty.result()


def test_a_state_that_was_built_for_a_failed_commit_is_never_sent(tabletop):
    table = tabletop()
    table.draws("9S")
    table.heard.clear()

    def fails_in_the_sync(*given):
        given[-1]()
        raise JournalFault(phrase("journal-gone"))

    with (
        mock.patch.object(WorkAhead, "begin", side_effect=Once.result) as begin,
        mock.patch.object(table.journal, "append", fails_in_the_sync),
    ):
        table.draws("3D")
    assert begin.called
    assert table.state["phase"] == "held"
    assert "3D" not in str(table.heard)

    table.wait(1)
    assert table.state["hands"]["banker"]["cards"] == ["3D"]


@pytest.mark.parametrize(
    ("act", "unshowable"),
    [
        (lambda table: table.does("new_shoe"), lambda table: table.shoe.number),
        (
            lambda table: table.shoe.draw_unreadable("3D", "player", 0),
            lambda table: table.hold,
        ),
    ],
    ids=["command", "hold"],
)
def test_a_table_that_cannot_be_shown_is_not_committed(reader, act, unshowable):
    def faulty_offers(table):
        if unshowable(table):
            raise IndexError
        return offers(table)

    table = reader()
    committed = table.journal.length
    with mock.patch("croupier_core.public.views.offers", faulty_offers), pytest.raises(IndexError):
        act(table)
    assert table.journal.length == committed
