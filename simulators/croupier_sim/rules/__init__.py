"""The simulators' own tableau and ledger, which share no code with the controller's."""
