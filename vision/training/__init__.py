"""Makes the recogniser's three networks from generated scenes. See docs/recogniser.md."""
