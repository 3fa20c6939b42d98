from croupier_core.state import Table


class Event:
    def apply(self, table: Table) -> Table:
        """Events that are only for the record leave the table as it is."""
        return table
