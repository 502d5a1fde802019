"""Assignment: write a program that plays Othello.

`choose` returns one of `position.legal_moves()` within `limits.seconds`. A crash, an illegal move
or a late answer loses the game.

    position.legal_moves()  such as ["d3", "c4"]; ["pass"] if there is no other; [] at the end
    position.play(move)     the next position, in which the other player is to move
    position.outcome()      None until the end, and then its `winner` is 0, 1, or None for a draw
    position.player         who is to move: 0 or 1
    position.grid           8 by 8 integers: 1 for the mover's disc, -1 for the other's, 0 for none

This file looks one move ahead. Make it a minimax search, add alpha-beta pruning, and then deepen
it one ply at a time until `time.perf_counter()` says that the time is nearly up.

Check your work, and then see whether it beats this file as it was:

    arena check othello mine.py --movetime 0.1 --forbid-built-in
    arena tournament othello mine.py --against starter.py --movetime 0.1 --games 20
"""


def evaluate(position):
    """Say how well the player to move stands."""
    return position.grid.sum()


def choose(position, limits):
    return max(position.legal_moves(), key=lambda move: -evaluate(position.play(move)))
