"""Amounts by name, as a value that states can share and be told apart by."""


class Tally(dict):
    """It never changes, and holds no zero."""

    def __missing__(self, name):
        return 0

    def __hash__(self):
        return hash(frozenset(self.items()))

    def plus(self, name, amount):
        other = Tally(self)
        other[name] += amount
        if not other[name]:
            del other[name]
        return other
