"""How a search judges a position: by the game's own terms, or by learned weights."""
