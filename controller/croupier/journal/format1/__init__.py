"""Reads format-1 rows as data, and tells them again as today's events and table.

Format 1 knew a card only as a face in a list, so its cards get their numbers here. Nothing here
decides anything: each row already says what was decided.
"""
