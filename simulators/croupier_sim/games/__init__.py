"""One dealer for each game."""

from croupier_sim.common.options import check_choice
from croupier_sim.games.french_dealers import BanqueDealer, CheminDeFerDealer
from croupier_sim.games.punto_banco import PuntoBancoDealer
from croupier_sim.people.dealer import Dealer

DEALERS: dict[str, type[Dealer]] = {
    "punto-banco": PuntoBancoDealer,
    "chemin-de-fer": CheminDeFerDealer,
    "banque": BanqueDealer,
}


def dealer_of(game: str) -> type[Dealer]:
    check_choice("game", game, DEALERS)
    return DEALERS[game]
