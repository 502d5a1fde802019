"""Counts a finished game of Go, given the stones that the players mark as dead."""

from collections.abc import Iterable

from arena.window.model.cells import EMPTY, Cell, occupied
from games.position import Position


class Count:
    """The score and the territory for one choice of dead stones."""

    def __init__(self, position: Position, dead: Iterable[Cell]) -> None:
        scoring = position.game.scoring
        assert scoring is not None
        self.position = position
        self.dead = frozenset(dead)
        self.outcome = scoring.score(position, self.dead)
        self.territory = dict(occupied(scoring.territory(position, self.dead).tolist()))

    def toggled(self, cell: Cell) -> "Count":
        """Return the count with the group on `cell` brought to life, or marked dead."""
        stones = dict(occupied(self.position.board.tolist()))
        colour, group, frontier = stones.get(cell, EMPTY), set(), [cell]
        while frontier:
            row, column = stone = frontier.pop()
            if stones.get(stone) == colour and stone not in group:
                group.add(stone)
                frontier += [(row + 1, column), (row - 1, column)]
                frontier += [(row, column + 1), (row, column - 1)]
        return Count(self.position, self.dead - group if cell in self.dead else self.dead | group)
