"""Plays the moves that a test names."""

from tests.oracle import dealer, departures, forks, shoe
from tests.oracle.world import Move, World

COUP = "deal on"


def play(house, script, tap=None):
    """Then a dealer and a supervisor play two more coups, and void only if they must."""
    world = World(house, *house.cards, tap=tap)
    world.play(Move("new shoe", shoe.start))
    for step in (*script.split("; "), COUP, COUP):
        _deal_on(world) if step == COUP else world.play(_moves(world)[step])
    return world


def _moves(world):
    normal = dealer.moves(world)
    saves = [Move(f"save to be {cause}", forks.save, (cause,)) for cause in forks.CAUSES]
    money = [*departures.of_money(world), *departures.upsetting_money(world)]
    every = [*normal, *departures.moves(world, normal), *saves, Move("go back", forks.go_back)]
    return {str(move): move for move in (*money, *every)}


def _deal_on(world):
    ended = world.ended
    while world.ended == ended:
        last_resorts = ("close betting", "void", "void and discard")
        world.play(min(dealer.moves(world), key=lambda move: move.name in last_resorts))
