"""The scoreboard, the dealer's console and the bet terminal, and the server behind them."""
