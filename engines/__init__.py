"""How to search. Each algorithm is written once, and none names a game."""
