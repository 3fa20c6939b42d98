"""The games that a table can play."""

from collections.abc import Mapping

from croupier_core.games.base import Game
from croupier_core.games.punto_banco import PuntoBanco
from croupier_core.state import Table

GAMES: Mapping[str, Game] = {"punto-banco": PuntoBanco()}


def game_of(table: Table) -> Game:
    return GAMES[table.rules.game]
