"""The office as a process, on a real broker."""

import asyncio
from types import SimpleNamespace

import pytest

from croupier.history.replies import HistoryPage
from croupier.office.following import Follower
from croupier.office.tables import Unanswered
from tests.end_to_end.floor import until
from tests.office.helpers import LISTED
from tests.postgres import Postgres


@pytest.mark.slow
def test_it_reads_play_from_before_it_started_and_then_keeps_up(
    croupier_tables, offices, archive_url
):
    table = croupier_tables(money="cashier", broker="mosquitto", settings=LISTED)

    def banker_wins():
        table.dealer.opens_betting()
        table.terminals[0].bet("banker", 1000)
        table.dealer.deals("banker")

    table.buy_in("seat-1", 5000)
    banker_wins()
    office = offices(table.addresses["mqtt"], archive={"url": archive_url})
    until(office.report, "the first coup")
    banker_wins()
    until(lambda: office.report()["sim"]["coups"] == 2, "the second coup")

    row = office.report("seat")["seat-1"]
    assert (row["staked"], row["returned"], row["win"]) == (2000, 3900, -1900)
    assert (row["commission"], row["drop"], row["credit_outstanding"]) == (100, 5000, 6900)


@pytest.mark.slow
def test_a_table_that_does_not_list_it_is_named_and_read_whole_once_it_does(
    croupier_tables, offices
):
    table = croupier_tables(broker="standalone")
    table.dealer.deals_coups(2)
    office = offices(table.addresses["mqtt"])
    until(lambda: 'Add "office" to clients.offices' in office.log, "the advice")
    assert office.report() == {}

    table.stop_controller()
    text = table.table_file.read_text().replace("[clients]", '[clients]\noffices = ["office"]')
    table.table_file.write_text(text)
    table.start_controller()
    assert until(office.report, "the history")["sim"]["coups"] == 2


@pytest.mark.slow
def test_it_outlasts_its_database_server(croupier_tables, offices):
    table = croupier_tables(broker="standalone", settings=LISTED)
    with Postgres() as server:
        office = offices(table.addresses["mqtt"], archive={"url": server.new_database()})
        table.dealer.deals()
        until(office.report, "the first coup")
        server.stop()
        table.dealer.deals()
        until(lambda: "Cannot use the archive" in office.log, "the fault")
        server.start()
        until(lambda: office.report()["sim"]["coups"] == 2, "the second coup")
    assert "Traceback" not in office.log


def test_a_table_that_never_answers_is_named_and_keeps_no_other_waiting(bookkeeper):
    turns, turns_free = asyncio.Semaphore(), []

    async def ask(*_, **__):
        turns_free.append(not turns.locked())
        raise Unanswered

    async def tries():
        tables = SimpleNamespace(ask=ask)
        follower = Follower("t1", None, tables, bookkeeper.archive, bookkeeper.calendar, turns)
        return [await follower.catch_up() or follower.trouble for _ in range(3)]

    *first, last = asyncio.run(tries())
    assert first == [None, None]
    assert "access rules" in last
    assert turns_free == [False, True, True]


@pytest.mark.slow
@pytest.mark.parametrize("broker", ["embedded", "mosquitto"])
def test_a_table_that_is_stopped_first_gives_its_last_records(croupier_tables, offices, broker):
    table = croupier_tables(money="cashier", broker=broker, settings=LISTED)
    office = offices(table.addresses["mqtt"])
    table.buy_in("seat-1", 5000)
    until(office.report, "the buy-in")
    table.dealer.deals()
    until(lambda: office.report()["sim"]["coups"], "the coup")
    table.command("cash_out", seat="seat-1")  # which is in no public message
    table.stop_controller()
    until(lambda: office.report()["sim"]["cash_outs"] == 5000, "the cash-out")


def test_a_table_whose_pages_never_arrive_is_named_though_it_answers_briefly(bookkeeper):
    async def ask(*_, since, **__):
        if since >= 0:
            raise Unanswered
        return {
            "at": "2027-01-15T08:00:00.000Z",
            **vars(HistoryPage("", False, 0, "", False, "USD", 2, ())),
        }

    async def tries():
        tables, turns = SimpleNamespace(ask=ask), asyncio.Semaphore()
        follower = Follower("t1", None, tables, bookkeeper.archive, bookkeeper.calendar, turns)
        return [await follower.catch_up() or follower.trouble for _ in range(3)]

    assert "does not answer" in asyncio.run(tries())[-1]
