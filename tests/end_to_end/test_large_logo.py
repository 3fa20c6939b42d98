"""A broker hangs up on a packet that is over its limit."""

import pytest

from tests.end_to_end.floor import FloorTable, Mosquitto

pytestmark = pytest.mark.slow


class Limited(Mosquitto):
    def _configure(self):
        commands = super()._configure()
        with (self.folder / "floor.conf").open("a") as settings:
            settings.write("max_packet_size 262144\n")
        return commands


@pytest.mark.parametrize(("size", "left_out"), [(100_000, False), (300_000, True)])
def test_a_logo_that_the_broker_will_not_take_costs_only_the_look(tmp_path, size, left_out):
    (logo := tmp_path / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"/>'.ljust(size)
    )
    with Limited() as broker, FloorTable(broker, "t1") as table:
        table.table_file.write_text(f"{table.table_file.read_text()}\n[house]\nlogo = '{logo}'\n")
        table.restart_controller()
        assert table.dealer.deals("tie")["winner"] == "tie"
        assert ("Use a smaller house.logo" in table.log) == left_out
