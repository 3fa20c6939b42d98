"""Setting a table up, and finding out what is wrong with one. See docs/installation.md."""
