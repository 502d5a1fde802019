"""Works out what to animate, by comparing the cells before a move with those after it."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

from arena.window.model.cells import Cell, Grid, Route, occupied


@dataclass
class Motion:
    """One animation: pieces that slide along a route, fade out (`gone`) or fade in (`new`)."""

    gone: dict[Cell, str]
    new: dict[Cell, str]
    slides: list[tuple[str, Route]] = field(default_factory=list)
    progress: float = 0.0

    @classmethod
    def between(cls, before: Grid, after: Grid, route: Route, pieces_slide: bool) -> "Motion":
        """Follow `route` if there is one. Other pieces slide to the nearest of their kind."""
        old, new = dict(occupied(before)), dict(occupied(after))
        motion = cls(
            {cell: symbol for cell, symbol in old.items() if new.get(cell) != symbol},
            {cell: symbol for cell, symbol in new.items() if old.get(cell) != symbol},
        )
        if len(route) > 1 and (mover := old.get(route[0])):
            # A king that castles onto its rook ends somewhere else, or stays where it is.
            ends_elsewhere = mover in (new.get(route[0]), *motion.new.values())
            if new.get(route[-1]) == mover or not ends_elsewhere:
                motion._slide(mover, route)
        for target, symbol in list(motion.new.items()) if pieces_slide else ():
            sources = [cell for cell, other in motion.gone.items() if other == symbol]
            if sources:
                nearest = min((math.dist(cell, target), cell) for cell in sources)[1]
                motion._slide(symbol, (nearest, target))
        return motion

    @property
    def hops(self) -> int:
        return max((len(route) - 1 for _, route in self.slides), default=1)

    @property
    def arrivals(self) -> set[Cell]:
        """The cells whose pieces are still on their way."""
        return {*self.new, *(route[-1] for _, route in self.slides)}

    def faded(self, cell: Cell) -> float:
        """Say how far a piece has gone, from 0 to 1. One that is jumped waits for its hop."""
        if self.hops == 1:
            return self.progress
        hops = pairwise(self.slides[0][1])
        detours = [math.dist(cell, start) + math.dist(cell, end) for start, end in hops]
        return min(max(2 * (self.progress * self.hops - detours.index(min(detours))) - 1, 0), 1)

    def _slide(self, symbol: str, route: Route) -> None:
        self.gone.pop(route[0], None)
        self.new.pop(route[-1], None)
        self.slides.append((symbol, route))
