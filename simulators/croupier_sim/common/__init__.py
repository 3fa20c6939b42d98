"""What every simulator shares: a table's options, the designs of card, and the errors."""
