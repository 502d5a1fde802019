"""Finds a place for a tooltip where it hides nothing."""

from functools import cache, lru_cache

from pygame import Rect

REACH, STEP = (420, 160), (12, 4)
"""How far from its widget a tooltip may go, across and down, and in what steps. In points."""

Edges = tuple[int, int, int, int]


@cache
def _offsets() -> list[tuple[int, int]]:
    """Nearest first. Moving sideways counts for less, as the eye follows a row easily."""
    across, down = (range(-most, most + 1, step) for most, step in zip(REACH, STEP, strict=True))
    offsets = [(x, y) for x in across for y in down]
    return sorted(offsets, key=lambda offset: (offset[0] / 3) ** 2 + offset[1] ** 2)


@lru_cache(1)
def free_place(
    size: tuple[int, int], about: Edges, window: Edges, needed: tuple[Edges, ...], scale: float
) -> Rect:
    """Return the nearest place to `about` that is clear of it and of all that is `needed`.

    If there is none within reach, return the place above it.
    """
    widget, bounds, tip = Rect(about), Rect(window), Rect((0, 0), size)
    obstacles = [widget, *map(Rect, needed)]
    tip.center = widget.center
    for x, y in _offsets():
        place = tip.move(x * scale, y * scale).clamp(bounds)
        if place.collidelist(obstacles) < 0:
            return place
    return tip.move_to(bottom=widget.top).clamp(bounds)
