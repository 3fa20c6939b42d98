"""The rules of the table. Pure: no port, file, clock or thread."""
