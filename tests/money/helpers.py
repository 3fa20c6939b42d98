from tests.tabletop import refusal

PLAYER_WINS = {"player": ["9S", "KH"], "banker": ["3D", "4C"]}
BANKER_WINS = {"player": ["2S", "3H"], "banker": ["8D", "KC"]}


def plays(table, cards, client="seat-1", **stakes):
    table.does("open_betting")
    assert table.slip(client, **stakes)["ok"]
    table.deals(cards)


def rules(table, kind, **fields):
    """The refusal, if any."""
    return refusal(table.command(kind, **fields, **table.signature()))


def corrects(table, hands, coup=1, revision=1):
    assert rules(table, "correct", coup=coup, revision=revision, hands=hands) is None


def balances(table, seat="seat-1"):
    sent = table.on(f"client/{seat}")
    return [(m["cause"], m["available"]) for m in sent if m["type"] == "balance"]


def books(table):
    """As a restart would find them."""
    return dict(table.journal.recover().books.balances)


def items(table):
    return [(i["cause"], i["seat"], i["amount"]) for i in table.command("accounts")["items"]]


def coups(table, *fields, seat="seat-1"):
    """Those fields of each line of the seat's statement."""
    lines = table.command("statement", seat)["coups"]
    return [tuple(line[field] for field in fields) for line in lines]
