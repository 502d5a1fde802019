"""Assignment: write a heuristic for the 8-puzzle.

A* calls `heuristic` to estimate how many moves a position still needs. The higher your estimates,
the fewer nodes it expands. But they must be admissible: never more than the true number of moves.

    position.grid  3 by 3 integers: the tiles, with 0 for the blank
    position.goal  the grid to reach

A tile that is not home needs at least one move. Can you prove that some need more? And what of
two tiles that are in their home row, but in the wrong order?

Check your work, which also says whether it is admissible, and then compare it with this file:

    arena check puzzle8 mine.py --as astar --nodes 200000 --forbid-built-in
    arena tournament puzzle8 mine.py --as astar --against starter.py --nodes 200000
"""


def heuristic(position):
    return ((position.grid != position.goal) & (position.grid != 0)).sum()
