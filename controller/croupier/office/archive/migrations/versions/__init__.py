"""One module for each version of the archive."""
