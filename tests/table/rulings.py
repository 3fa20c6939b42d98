"""What the tests of rulings say and look at."""

from tests.tabletop import layout


def card(hand, index, face):
    return {"hand": hand, "index": index, "card": face}


def layouts(table):
    return [layout(result) for result in table.results if result["status"] == "final"]


def nets(table):
    return [s["net"] for s in table.settlements()]


def resumes(table, *cards):
    return table.command("resume", coup=table.state["coup"], cards=cards, **table.signature())
