"""What the tests of rulings say and look at."""

from contextlib import contextmanager

from tests.tabletop import layout


@contextmanager
def lost(table):
    table.plugged_in = False
    yield
    table.plugged_in = True


def card(hand, index, face):
    return {"hand": hand, "index": index, "card": face}


def layouts(table):
    return [layout(result) for result in table.results if result["status"] == "final"]


def nets(table):
    return [s["net"] for s in table.settlements()]


def resumes(table, *cards):
    return table.command("resume", coup=table.state["coup"], cards=cards, **table.signature())


def correction(table, coup, player, banker):
    """Gives the reply to a correction of that coup's latest revision."""
    hands = {"player": player.split(), "banker": banker.split()}
    revision = latest_results(table)[coup]["revision"]
    return table.command("correct", coup=coup, revision=revision, hands=hands, **table.signature())


def latest_results(table):
    """Each coup's latest result."""
    return {result["coup"]: result for result in table.results}


def valid_layouts(table):
    return [
        layout(result) for result in latest_results(table).values() if result["status"] != "void"
    ]
