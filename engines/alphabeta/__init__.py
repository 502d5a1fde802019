"""Alpha-beta search. Read `tree.py` first; `engine.py` drives it, and the rest refine it."""
