"""The casino's wallet, simulated."""
