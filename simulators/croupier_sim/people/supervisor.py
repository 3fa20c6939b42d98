"""A simulated supervisor's rulings."""

from collections.abc import Mapping
from typing import Any

from croupier_sim.network.client import Body, Client
from croupier_sim.people.dealer import Dealer

REASON = "Simulated ruling"


class Supervisor:
    def __init__(self, name: str, pin: str, client: Client, dealer: Dealer) -> None:
        self.name = name
        self.pin = pin
        self._client = client
        self._dealer = dealer

    def rules(self, ruling: str, /, *, reason: str = REASON, **fields: Any) -> Body:
        """Signs and sends any ruling, about the present coup unless `coup` is given."""
        fields = {"coup": self._client.state["coup"], **fields}
        return self._client.command(ruling, staff=self.name, pin=self.pin, reason=reason, **fields)

    def voids(self, reason: str = REASON) -> Body:
        """Voids the coup in progress or, if there is none, the last. Gives the result."""
        if not (coup := self._client.state["coup"]):
            return self.voids_last(reason)
        self.rules("void", reason=reason, coup=coup, discard_waiting=True)
        self._dealer.coup = coup
        self._dealer.abandons_coup()
        return self._result(coup, 1)

    def voids_last(self, reason: str = REASON) -> Body:
        coup, revision = self._last()
        self._dealer.annuls(coup)
        self.rules("void", reason=reason, coup=coup, revision=revision)
        return self._result(coup, revision + 1)

    def corrects(self, cards: str, reason: str = REASON) -> Body:
        """Replaces the last coup's cards with these, in shoe order. Gives the new result."""
        coup, revision = self._last()
        hands = self._dealer.corrects(coup, cards)
        self.rules("correct", reason=reason, coup=coup, revision=revision, hands=hands)
        return self._result(coup, revision + 1)

    def resumes(self, reason: str = REASON) -> Body:
        """Ends a hold by vouching for the layout."""
        return self.rules("resume", reason=reason)

    def adjusts(self, seat: str, amount: int, reason: str = REASON) -> Body:
        return self.rules("adjust_credit", reason=reason, seat=seat, amount=amount)

    def reconciles(
        self, seat: str | None = None, credit: int | None = None, reason: str = REASON
    ) -> Body:
        """Unlocks one seat after a fork, or all."""
        return self.rules("reconcile", reason=reason, seat=seat, credit=credit)

    def clears_items(self, outcome: str, reason: str = REASON) -> list[Body]:
        """Clears all that allow this outcome from the staff's list, and gives them."""
        listed = self._client.command("accounts")["items"]
        items = [item for item in listed if outcome in item["outcomes"]]
        for item in items:
            self.rules("clear_item", reason=reason, item=item["id"], outcome=outcome)
        return items

    def sets_limits(
        self,
        wagers: Mapping[str, Mapping[str, int]],
        notice_seconds: int | None = None,
        reason: str = REASON,
    ) -> Body:
        """`wagers` is as `{"banker": {"min": 500, "max": 90_000}}`."""
        return self.rules("set_limits", reason=reason, wagers=wagers, notice_seconds=notice_seconds)

    def closes(
        self, chips: int | None = None, drop: int | None = None, reason: str = REASON
    ) -> Body:
        """Closes the table, and gives the period that has ended."""
        self.rules("close_table", reason=reason, chips=chips, drop=drop)
        return self.period

    def opens(self, chips: int | None = None, reason: str = REASON) -> Body:
        """Opens the table, and gives the new period."""
        self.rules("open_table", reason=reason, chips=chips)
        return self.period

    def fills(self, amount: int, reason: str = REASON) -> Body:
        return self.rules("chip_fill", reason=reason, amount=amount)

    def credits(self, amount: int, reason: str = REASON) -> Body:
        """Sends chips from the tray back to the cage."""
        return self.rules("chip_credit", reason=reason, amount=amount)

    @property
    def period(self) -> Body:
        period: Body = self._client.command("period")["period"]
        return period

    def _last(self) -> tuple[int, int]:
        if not (last := self._client.state["last_result"]):
            raise ValueError("No coup has been dealt yet.")
        return last["coup"], last["revision"]

    def _result(self, coup: int, revision: int) -> Body:
        def find() -> Body | None:
            results = {(r["coup"], r["revision"]): r for r in self._client.results}
            return results.get((coup, revision))

        return self._client.wait(find, f"revision {revision} of coup {coup}")
