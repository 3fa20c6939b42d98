"""Every kind of hold: what the room is told, and what a ruling on it means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Kind:
    text: str
    resume: Literal["as-it-lies", "with-cards", "never"] = "as-it-lies"
    lost_draws: bool = False  # resuming vouches for cards that the shoe never reported
    loses_shoe: bool = False  # the shoe cannot finish the coup, so people do
    overrules_camera: bool = False
    ends_shoe: bool = False  # a void also withdraws the shoe
    about_bets: bool = False  # only when they were taken is in doubt
    discards_waiting: bool = False  # the cards that wait are this coup's, so a void takes them too


KINDS: Mapping[str, Kind] = {
    "mismatch": Kind("The camera and the shoe disagree about a card.", overrules_camera=True),
    "misplaced-card": Kind("The camera sees a card in the wrong hand.", overrules_camera=True),
    "card-on-felt": Kind("The camera sees a card that was not dealt.", overrules_camera=True),
    "wrong-draw": Kind("The cards were not drawn as the rules require.", "with-cards"),
    "wrong-result": Kind("The shoe's result does not match its cards.", loses_shoe=True),
    "face-changed": Kind("The shoe gave two readings of one card."),
    "ruling-contradicted": Kind("The shoe contradicts a card that was ruled on."),
    "entry-contradicted": Kind("The card keyed in is not the one that the shoe read."),
    "entry-unchecked": Kind("The shoe has an extra card, and cannot check those keyed in."),
    "impossible-card": Kind(
        "More copies of a card have come out than the shoe holds.", ends_shoe=True
    ),
    "out-of-cards": Kind("The shoe has too few cards to finish the coup.", ends_shoe=True),
    "extra-card": Kind("Extra card.", "with-cards"),
    "unreadable-card": Kind("The shoe could not read a card."),
    "shoe-restarted": Kind("The shoe restarted during the coup.", loses_shoe=True),
    "sequence-gap": Kind("Messages from the shoe were lost.", lost_draws=True),
    "shoe-unheard": Kind("The shoe went unheard, and cards may have left it.", lost_draws=True),
    "out-of-order": Kind("The shoe reported a card that does not fit this coup.", loses_shoe=True),
    "unfinished-coup": Kind("The shoe left this coup before it was complete.", loses_shoe=True),
    "ended-by-force": Kind("The coup was ended by force on the shoe.", loses_shoe=True),
    "cards-waiting": Kind("Cards are waiting that may have been played in the last coup."),
    "dealt-twice": Kind(
        "A card that was keyed in may have come from the shoe as well.", discards_waiting=True
    ),
    "link-stalled": Kind(
        "The shoe's messages came late. Bets may have followed a card.",
        about_bets=True,
        discards_waiting=True,
    ),
    "shoe-adrift": Kind(
        "These cards may belong to a coup or a burn that the journal has lost.",
        discards_waiting=True,
    ),
    "drawn-while-closed": Kind(
        "A card was drawn while the table was closed.", "never", discards_waiting=True
    ),
    "card-pulled": Kind(
        "A card was pulled during betting. Bets may have followed a card.", about_bets=True
    ),
    "card-in-sight": Kind(
        "The camera saw a card during betting. Bets may have followed a card.", about_bets=True
    ),
    "twin": Kind(
        "Another controller has this table's id. It may have taken these bets too.", about_bets=True
    ),
    "card-reassigned": Kind("A correction has given this coup's first card to the last.", "never"),
    "face-up-card": Kind("A card is face up in the shoe. Draw it and set it aside.", "never"),
    "early-card": Kind("A card was exposed while betting was open.", "never"),
    "two-cards": Kind("Two cards came out together."),
    "wrong-hand": Kind("A card was put on the wrong hand."),
    "dropped-card": Kind("A card was dropped."),
    "equipment": Kind("The dealer reports an equipment fault."),
    "equipment-changed": Kind("The new settings cannot finish this coup.", ends_shoe=True),
    "dispute": Kind("The dealer asks for a ruling."),
}
