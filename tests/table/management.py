"""A supervisor's and an office's management of a tabletop."""

from tests.tabletop import refusal

MANAGER = {"staff": "Maya", "reason": "demand"}


def tries(table, kind, **fields):
    """Gives the code of the refusal, if there is one."""
    return refusal(table.command(kind, **table.signature() | fields))


def signs(table, kind, **fields):
    reply = table.command(kind, **table.signature(), **fields)
    assert reply["ok"], reply


def sets(table, notice_seconds=None, **wagers):
    wagers = {name: {"min": least, "max": most} for name, (least, most) in wagers.items()}
    signs(table, "set_limits", wagers=wagers, notice_seconds=notice_seconds)


def limits(table, wager="banker"):
    return table.board["wagers"][wager]["min"], table.board["wagers"][wager]["max"]


def time_left(table):
    return [notice["seconds_left"] for notice in table.state["notices"]]


def period(table):
    return table.command("period")["period"]


def with_an_office(table):
    table.document["clients"]["offices"] = ["office"]
    table.power_cycle()
    return table
