"""Several simulated tables on one broker, for `croupier sim floor` and the demo."""
