"""A whole table file: the checks that span sections, and the rules that it comes to."""

from pathlib import Path
from typing import Self

from pydantic import PrivateAttr, ValidationInfo, model_validator

from croupier.settings.games import with_game
from croupier.settings.house import HouseSection
from croupier.settings.money import MoneySection
from croupier.settings.sections import (
    CameraSection,
    ClientsSection,
    MqttSection,
    PathSection,
    ShoeSection,
    TableSection,
    WagerSection,
    WebSection,
)
from croupier.settings.values import Section, Zone, folder_of
from croupier_core.games import GAMES
from croupier_core.rules import Remedy, Rules
from croupier_core.wagers import BANKER_RULES, Offer, offer

_STANDARD_WAGERS = ("player", "banker", "tie")
_REMEDIES: dict[str, Remedy] = {
    "burn-one": "burn",
    "discard": "burn",
    "burn-by-value": "burn-by-value",
    "free-hand": "free-hand",
}


class Settings(Section):
    table: TableSection
    shoe: ShoeSection
    camera: CameraSection | None = None
    mqtt: MqttSection = MqttSection()
    journal: PathSection = PathSection()
    staff: PathSection = PathSection()
    web: WebSection = WebSection()
    clients: ClientsSection = ClientsSection()
    money: MoneySection = MoneySection()
    house: HouseSection = HouseSection()
    wagers: dict[str, WagerSection] | None = None
    _folder: Path = PrivateAttr(Path())

    @model_validator(mode="after")
    def _sections_agree(self, info: ValidationInfo) -> Self:
        self._folder = folder_of(info)
        table, hands = self.table, GAMES[self.table.game].hands
        if self.shoe.source == "results" and (table.betting == "terminals" or self.camera):
            raise ValueError(
                'shoe.protocol = "results" knows no cards, so it cannot settle bets or use a '
                'camera. Use "manual", or remove table.betting and [camera].'
            )
        if "timing_checks" in table.model_fields_set and not table.simulated:
            raise ValueError(
                "table.timing_checks is for a simulated table, as a real one always has them. "
                "Remove it."
            )
        if table.auto_open and table.betting != "terminals":
            raise ValueError('table.auto_open needs table.betting = "terminals". Set both.')
        if self.money.source and table.betting != "terminals":
            raise ValueError('money.source needs table.betting = "terminals". Set both.')
        if self.money.source == "cashier" and table.bank_limit == "open":
            raise ValueError(
                'table.bank_limit cannot be "open" with seat credit, as the banker could lose more '
                'than the seat has. Use "limited".'
            )
        if table.early_card == "discard" and self.shoe.source == "leading-shoe":
            raise ValueError('table.early_card cannot be "discard": this shoe deals the card.')
        if self.camera and self.camera.zones and set(self.camera.zones) != set(hands):
            raise ValueError(f"camera.zones needs exactly one zone for each of {', '.join(hands)}.")
        if self.rules().seats and self.wagers:
            raise ValueError(f"[wagers] means nothing in {table.game}. See table.min_stake.")
        return self

    @property
    def journal_path(self) -> Path:
        return self.journal.path or self._folder / f"{self.table.id}.db"

    @property
    def felt_path(self) -> Path:
        """Where the camera keeps its picture of the bare felt."""
        return self.journal_path.with_name(f"{self.journal_path.stem}-felt.png")

    @property
    def staff_path(self) -> Path:
        return self.staff.path or self._folder / "staff.db"

    @property
    def named_files(self) -> list[Path]:
        """Those that the table file names, beside the journal and the staff."""
        codes = self._folder / self.shoe.codes if self.shoe.codes else None
        camera = (self.camera.source_file, self.camera.deck) if self.camera else ()
        logo = self.house.logo.path if self.house.logo else None
        broker = (self.mqtt.password_file, self.mqtt.ca_file)
        wallet = (self.money.secret_file, self.money.ca_file)
        pages = (self.web.cert_file, self.web.key_file)
        return list(filter(None, (codes, *camera, *broker, *wallet, *pages, logo)))

    @property
    def checks_timing(self) -> bool:
        """A simulated dealer may draw faster than any hand."""
        return self.table.timing_checks or not self.table.simulated

    @property
    def zones(self) -> dict[str, Zone]:
        """By default, equal strips of the frame from left to right."""
        if self.camera and self.camera.zones:
            return self.camera.zones
        hands = GAMES[self.table.game].hands
        return {h: (i / len(hands), 0, (i + 1) / len(hands), 1) for i, h in enumerate(hands)}

    def rules(self) -> Rules:
        table, source = self.table, self.shoe.source
        decks = table.decks or GAMES[table.game].decks
        rules = Rules(
            game=table.game,
            decks=decks,
            deal=table.deal,
            burn=self._burn(decks),
            tail=table.tail,
            free_hand_on_roads=table.free_hand_on_roads,
            surplus_card=table.surplus_card,
            exposed_card=_REMEDIES[table.exposed_card],
            face_up_card=_REMEDIES[table.face_up_card],
            early_card=table.early_card,
            wrong_hand=table.wrong_hand,
            two_cards=table.two_cards,
            betting=table.betting,
            money=self.money.source,
            offers=self._offers(),
            differential=table.differential,
            commission_step=table.commission_step,
            commission_timing=table.commission_timing,
            source=source,
            camera=self.camera is not None,
            camera_wait_ms=round(self.camera.wait_seconds * 1000) if self.camera else 0,
            confirm=table.confirm or ("auto" if source == "leading-shoe" else "dealer"),
            betting_seconds=table.betting_seconds,
            auto_open=table.auto_open,
            notice_seconds=table.notice_seconds,
        )
        return with_game(rules, table, self.clients)

    def _burn(self, decks: int) -> int | None:
        if self.shoe.source == "results":
            return 0
        unburned = self.shoe.protocol in ("lines", "manual")
        burn = self.table.burn or ("none" if unburned else "by-value")
        counts: dict[str, int | None] = {"by-value": None, "by-decks": decks, "none": 0}
        return burn if isinstance(burn, int) else counts[burn]

    def _offers(self) -> dict[str, Offer]:
        wagers = self.wagers or dict.fromkeys(_STANDARD_WAGERS, WagerSection())
        if len(bankers := [name for name in wagers if name in BANKER_RULES.values()]) > 1:
            raise ValueError(f"wagers has {' and '.join(bankers)}. Offer one Banker pay rule.")
        try:
            return {name: offer(name, **dict(wager)) for name, wager in wagers.items()}
        except ValueError as error:
            raise ValueError(f"in [wagers], {error}") from None
