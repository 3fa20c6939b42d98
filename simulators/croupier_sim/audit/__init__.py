"""Holds what a table did with every seat's money to the simulators' own ledger."""
