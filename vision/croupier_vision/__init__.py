"""Reading cards from a camera."""
