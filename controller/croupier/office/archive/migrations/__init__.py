"""Alembic's scripts, which bring any earlier archive up to date."""
