"""A vendor's wallet, which follows the Money table of docs/mqtt.md and knows nothing else."""


class Cashier:
    """It debits a stake or a bank before sending it, so only what comes back is booked here."""

    def __init__(self):
        self.paid_out = 0
        self._settled = {}  # (revision, returned), by bet
        self._payments = set()

    def take(self, message):
        if message["type"] == "settlement":
            for bet in message["bets"]:
                self._settle(bet["id"], message["revision"], bet["returned"])
        elif sign := {"transfer": 1, "commission_due": -1}.get(message["type"]):
            self._pay(message["id"], sign * message["amount"])

    def _settle(self, bet, revision, returned):
        applied, credited = self._settled.get(bet, (0, 0))
        if revision > applied:
            self._settled[bet] = (revision, returned)
            self.paid_out += returned - credited

    def _pay(self, payment, amount):
        if payment not in self._payments:
            self._payments.add(payment)
            self.paid_out += amount
