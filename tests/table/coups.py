"""Coups that the tests deal, in shoe order."""

PLAYER_NATURAL = "9S 3D KH 4C"  # 9 to 7
BANKER_NATURAL = "2S 8D 3H KC"  # 5 to 8
BOTH_STAND = "7S 6D QH JC"  # Player wins, 7 to 6
PLAYER_DRAWS = "2S 7D 3H KC 4D"  # Player wins, 9 to 7
BANKER_DRAWS = "6S 2D TH 3C 2H"  # Banker wins, 7 to 6
BOTH_DRAW = "AS 2D 2H AC 4S 5H"  # Banker wins, 8 to 7
TIE = "4S 8D 4H QC"  # 8 all, with a Player pair


def with_a_bet(table):
    table.does("open_betting")
    table.bets("player", 1000)
    table.does("close_betting")
    return table
