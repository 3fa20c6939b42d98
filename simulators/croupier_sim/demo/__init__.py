"""What `croupier demo` shows: a dealer or a visitor at work, a page, and a live terminal view."""
