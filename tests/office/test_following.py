"""The office as a process, on a real broker."""

import pytest

from tests.end_to_end.floor import until
from tests.office.helpers import LISTED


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
