"""What a best-first search tells of its work, so that its tree can be drawn."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Expansion:
    """One node of a search. `parent` is an index into the same list, and None at the start."""

    parent: int | None
    move: str | None
    g: int
    h: float
    is_goal: bool
