"""The house's choices and the table's equipment. The journal records the rules in force."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, Self

from croupier_core.wagers import Offer

# How cards reach the table: a shoe that leads (it sends positions, burn and result), a reader
# that sends only faces, a person keying in cards, or a person keying in outcomes.
Source = Literal["leading-shoe", "reader", "manual", "results"]
Remedy = Literal["keep", "burn", "burn-by-value", "free-hand"]
LastHand = Literal["one-more", "finish", "finish-unless-tie"]
MoneySource = Literal["cashier", "wallet"]


@dataclass(frozen=True)
class Rules:
    game: str = "punto-banco"
    decks: int = 8
    deal: Literal["face-up", "squeeze"] = "face-up"
    burn: int | None = None  # None: by the value of the first card
    last_hand: LastHand = "one-more"
    tail: str = "keep-right"
    free_hand_on_roads: bool = True

    surplus_card: Remedy = "keep"
    exposed_card: Remedy = "free-hand"
    face_up_card: Remedy = "burn"
    early_card: Literal["keep", "discard"] = "keep"
    wrong_hand: Literal["rebuild", "void"] = "rebuild"
    two_cards: Literal["fix-order", "void"] = "fix-order"

    betting: Literal["chips", "terminals"] = "chips"
    money: MoneySource | None = None  # None: each terminal has a wallet of its own
    offers: Mapping[str, Offer] = field(default_factory=dict)
    differential: int | None = None
    commission_step: int = 1
    commission_timing: Literal["immediate", "deferred"] = "immediate"

    seats: tuple[str, ...] = ()
    standing: tuple[str, ...] = ()
    min_bank: int = 100
    min_stake: int = 100
    cagnotte: Fraction = Fraction(5)  # percent of the banker's gain
    cagnotte_step: int = 1
    banker_draw: Literal["table", "free"] = "table"
    tie_stakes: Literal["stay", "released"] = "stay"
    uncovered_bank: Literal["returned", "stays"] = "returned"
    bank_limit: Literal["limited", "open"] = "limited"
    banco_takes_bank: bool = True

    source: Source = "leading-shoe"
    camera: bool = False
    camera_wait_ms: int = 2000
    confirm: Literal["auto", "dealer"] = "auto"
    betting_seconds: int = 20
    auto_open: bool = False
    notice_seconds: int = 0  # the least that players are given of new limits

    @property
    def shoe_leads(self) -> bool:
        return self.source == "leading-shoe"

    @property
    def has_reader(self) -> bool:
        return self.source in ("leading-shoe", "reader")

    def with_equipment_of(self, other: Self) -> Self:
        """Takes what cannot wait for the next shoe and changes nobody's odds."""
        return replace(
            self,
            source=other.source,
            camera=other.camera,
            camera_wait_ms=other.camera_wait_ms,
            confirm=other.confirm,
            betting_seconds=other.betting_seconds,
            auto_open=other.auto_open,
            notice_seconds=other.notice_seconds,
        )
