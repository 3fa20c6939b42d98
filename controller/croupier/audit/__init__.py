"""Reads a journal for people: timelines, reports, exports, checks and backups."""
