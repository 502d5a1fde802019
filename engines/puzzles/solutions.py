"""Plays through a puzzle's solution, which from a depth-first search may have 100,000 moves."""

from collections import deque
from collections.abc import Iterable, Iterator

from games.errors import InputError
from games.position import Position

LONGEST_HISTORY = 256
"""A position keeps all of its past, so now and then one is made afresh from its text."""


def steps(position: Position, moves: Iterable[str]) -> Iterator[Position]:
    """Yield the position after each move."""
    for count, move in enumerate(moves, 1):
        position = position.play(move)
        if count % LONGEST_HISTORY == 0:
            position = position.game.parse(str(position))
        yield position


def end_of(position: Position, moves: Iterable[str]) -> Position:
    """Return the position after the last move."""
    last = deque(steps(position, moves), maxlen=1)
    return last.pop() if last else position


def solves(position: Position, moves: Iterable[str]) -> bool:
    """Say whether the moves are legal and end the puzzle."""
    try:
        return end_of(position, moves).outcome() is not None
    except InputError:
        return False
