"""Assignment: write an evaluation function for Othello.

Alpha-beta searches three plies ahead, and calls `evaluate` for each position that it reaches.
Return any number: the higher it is, the better for the player who is to move.

    position.grid           8 by 8 integers: 1 for the mover's disc, -1 for the other's, 0 for none
    position.legal_moves()  such as ["d3", "c4"], or ["pass"]
    position.play(move)     the next position, in which the other player is to move

Counting discs is a poor guide until the very end. Think about corners, which can never be turned
over, about the cells beside them, and about how many moves each player has.

Check your work, and then see whether it beats this file as it was:

    arena check othello mine.py --as "alphabeta(depth=3)" --forbid-built-in
    arena tournament othello mine.py --as "alphabeta(depth=3)" --against starter.py --games 20
"""


def evaluate(position):
    return position.grid.sum()
