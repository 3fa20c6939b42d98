"""The scenario language, its verbs, and `SimTable`, the table that plays them."""
