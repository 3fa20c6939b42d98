"""All that may be shown or published. Nothing here reads a card that is not exposed."""
