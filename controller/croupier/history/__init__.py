"""What a table tells an office of its journal. None of it runs on the table's thread."""
