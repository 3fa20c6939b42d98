"""What the office has read from the tables, in SQLite or PostgreSQL. It can be read again."""
