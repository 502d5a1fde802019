"""A game's rules as a person reads them: a few pages, each with a picture."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    """One rule. Its picture is a real position, so that what it shows can be checked."""

    title: str
    text: str
    position: str = ""
    """The text of the position to draw. By default it is the start."""
    moves: str = ""
    """Moves, with spaces between, to play first."""
    shows: str = ""
    """A legal move to draw, with a second picture of the position after it."""
    forbids: tuple[tuple[int, int], ...] = ()
    """Or the clicks of a move that is not allowed, to draw with the game's reason."""
    reach_of: tuple[int, int] | None = None
    """Or a cell, to mark each place to which its piece can go."""
    is_counted: bool = False
    """Whether to mark each side's territory."""
    game: str = ""
    """The spec of the game to draw, if a smaller board is clearer."""
