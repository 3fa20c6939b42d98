"""The deck that a table file names."""

from typing import TYPE_CHECKING

from croupier.errors import UserError
from croupier.settings import Settings

if TYPE_CHECKING:
    from croupier_vision.house import HouseDeck


def house_deck(settings: Settings) -> "HouseDeck | None":
    if settings.camera is None or settings.camera.deck is None:
        return None
    from croupier_vision.house import BadDeck, HouseDeck  # OpenCV is slow to import.

    try:
        return HouseDeck.load(settings.camera.deck)
    except BadDeck as error:
        raise UserError(str(error)) from None
