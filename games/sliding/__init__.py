"""The sliding-tile puzzles: the eight-puzzle and the fifteen-puzzle."""
