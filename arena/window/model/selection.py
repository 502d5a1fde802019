"""Turns clicks into a move in any game, by narrowing the legal moves to those that still fit."""

from functools import cached_property

from arena.window.model.cells import Cell, Route
from games.position import Position


class Selection:
    """`path` has the cells clicked so far, and `routes` those that each legal move needs."""

    def __init__(self, position: Position, *, is_premove: bool = False) -> None:
        """A premove is any move that some reply of the player to move would make legal."""
        self.position, self.is_premove = position, is_premove
        self.path: Route = ()

    @cached_property
    def routes(self) -> dict[str, Route]:
        position, routes = self.position, {}
        for each in map(position.play, position.legal_moves()) if self.is_premove else [position]:
            for move in each.legal_moves():
                if move not in routes:
                    routes[move] = position.game.clicks(each, move)
        return routes

    @property
    def targets(self) -> set[Cell]:
        """The cells that can be clicked next."""
        depth = len(self.path)
        return {route[depth] for route in self._matching(self.path) if len(route) > depth}

    @property
    def moves(self) -> list[str]:
        """The moves that the clicks complete. Several, such as promotions, leave a choice."""
        return (
            [move for move, route in self.routes.items() if route == self.path] if self.path else []
        )

    @property
    def passes(self) -> list[str]:
        return [move for move, route in self.routes.items() if not route]

    def continued(self, cell: Cell) -> Route | None:
        """Return the path after going on to `cell`, if a move does.

        A jump needs no more clicks once only one route fits, and its end alone may tell which.
        """
        path = (*self.path, cell)
        if not self.path:
            return path if self._matching(path) else None
        ending_there = {route for route in self._matching(self.path) if route[-1] == cell}
        matching = self._matching(path)
        if len(matching or ending_there) == 1:
            return (matching or ending_there).pop()
        return path if matching else None

    def click(self, cell: Cell) -> None:
        """Go on to a cell, or else start afresh from it, or else drop the selection."""
        path = self.continued(cell)
        self.path = ()
        self.path = path or self.continued(cell) or ()

    def _matching(self, path: Route) -> set[Route]:
        return {route for route in self.routes.values() if route[: len(path)] == path}
