"""The dealer, the supervisor and the terminals, as they behave in every game."""
