"""The verbs of the French games, on top of a tabletop's."""

from tests.tabletop import SEATS, refusal


class French:
    def __init__(self, table):
        self._table = table

    def __getattr__(self, name):
        return getattr(self._table, name)

    @property
    def bank(self):
        return self.state["bank"]

    def refusal(self, kind, seat, **fields):
        return refusal(self.command(kind, seat, **{"turn": self.bank["turn"]} | fields))

    def says(self, kind, seat, **fields):
        assert self.refusal(kind, seat, **fields) is None

    def stakes(self, *stakes):
        self.does("open_betting")
        for seat, wager, stake in stakes:
            reply = self.bets(wager, stake, seat)
            assert reply["ok"], reply
        self.does("close_betting")

    def plays(self, cards, answers):
        """Follows the prompts until the cards and the answers are used up."""
        cards, answers = cards.split(), answers.split()
        while True:
            action = self.state["prompt"]["action"]
            if action == "reveal":
                self.does("reveal")
            elif self.state["prompt"]["code"] == "choose":
                self.does("choose", choice=answers.pop(0))
            elif cards and not self.hold:
                self.draws(cards.pop(0))
            else:
                break
        assert (cards, answers) == ([], [])

    def corrects(self, coup, **hands):
        hands = {hand: cards.split() for hand, cards in hands.items()}
        reply = self.command("correct", coup=coup, revision=1, hands=hands, **self.signature())
        assert reply["ok"], reply

    def covered(self):
        found = {}
        for stake in self.bank["stakes"]:
            found[stake["seat"]] = found.get(stake["seat"], 0) + sum(stake["covered"].values())
        return found

    def nets(self):
        """Each seat's latest settlement."""
        return {seat: paid[-1]["net"] for seat in SEATS if (paid := self.settlements(seat))}

    def transfers(self, seat):
        sent = self.on(f"client/{seat}")
        return [(m["cause"], m["amount"]) for m in sent if m["type"] == "transfer"]
