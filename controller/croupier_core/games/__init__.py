"""The games that a table can play."""

from collections.abc import Mapping

from croupier_core.games.banque import Banque
from croupier_core.games.base import Game
from croupier_core.games.chemin_de_fer import CheminDeFer
from croupier_core.games.punto_banco import PuntoBanco
from croupier_core.state import Table

GAMES: Mapping[str, Game] = {
    "punto-banco": PuntoBanco(),
    "chemin-de-fer": CheminDeFer(),
    "banque": Banque(),
}


def game_of(table: Table) -> Game:
    return GAMES[table.rules.game]
