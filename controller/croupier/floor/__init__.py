"""Writes the folder that sets a whole floor up. See docs/installation.md."""
