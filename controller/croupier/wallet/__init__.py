"""The casino's wallet: what is said to it, and when."""
