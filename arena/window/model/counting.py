"""Counts a finished game of Go, given the dead stones, and estimates one that is under way."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arena.window.model.cells import EMPTY, Cell, occupied
from arena.wording.numbers import counted
from games.position import Position

SYMBOLS = ("X", "O")


class Points(NamedTuple):
    """What one player's score is made of. Dead stones count as the territory that they lie in."""

    stones: int
    territory: int
    komi: float

    @property
    def total(self) -> float:
        return self.stones + self.territory + self.komi

    def __str__(self) -> str:
        komi = f" {'-' if self.komi < 0 else '+'} {abs(self.komi):g} komi" if self.komi else ""
        stones = counted(self.stones, "stone")
        return f"{stones} + {self.territory} territory{komi} = {self.total:g}"


class Estimate:
    """Who will get each cell if play goes on. Playouts find that, so make it on a worker."""

    def __init__(self, position: Position, forecast: list[list[float]] | None = None) -> None:
        """A `forecast` is a search's `Choice.ownership`, which takes the place of the playouts."""
        scoring = position.game.scoring
        assert scoring is not None
        sign = -1 if position.player else 1
        owners = sign * np.array(forecast) if forecast else scoring.ownership(position)
        self.position = position
        self.ownership = {(row, column): float(at) for (row, column), at in np.ndenumerate(owners)}
        """From 1 for player 0 to -1 for player 1."""
        self.margin = float(owners.sum()) - scoring.komi
        """Player 0's lead."""


class Count:
    """The score and the territory for one choice of dead stones."""

    def __init__(self, position: Position, dead: Iterable[Cell]) -> None:
        scoring = position.game.scoring
        assert scoring is not None
        self.position = position
        self.dead = frozenset(dead)
        self.outcome = scoring.score(position, self.dead)
        self.territory = dict(occupied(scoring.territory(position, self.dead).tolist()))
        self.open_cells = scoring.open_cells(position, self.dead)
        """The cells that count for nobody because a border is still open."""
        stones = occupied(position.board.tolist())
        living = [symbol for cell, symbol in stones if cell not in self.dead]
        area = [*self.territory.values()]
        self.points = tuple(
            Points(living.count(symbol), area.count(symbol) - living.count(symbol), komi)
            for symbol, komi in zip(SYMBOLS, (0, scoring.komi), strict=True)
        )
        """Each player's."""

    @property
    def warning(self) -> str:
        """Say so if the players passed too soon."""
        if not self.open_cells:
            return ""
        nobodys = counted(len(self.open_cells), "point")
        return f"The borders are still open, so nobody gets {nobodys}. Take back to play on."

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
