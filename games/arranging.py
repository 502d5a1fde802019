"""Writes a position's text from its cells, for a game that has no method of its own for that.

Most games write the cells in order and then the mover. Which separators and marks they take is
found by trying each way on the game's first few positions.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from games.errors import InputError
from games.position import Position

if TYPE_CHECKING:
    from games.game import Game

EMPTY = "."
SAMPLE_PLIES = 3

Cells = Sequence[Sequence[str]]
"""`Position.board` as text, with `EMPTY` for an empty cell."""


class Layout(NamedTuple):
    """One way to write a position."""

    between_cells: str
    between_rows: str
    empty: str
    movers: Sequence[str]
    """The mark of each player, or none if the board shows whose move it is."""

    def text(self, cells: Cells, player: int) -> str:
        rows = [[self.empty if each == EMPTY else each for each in row] for row in cells]
        board = self.between_rows.join(map(self.between_cells.join, rows))
        return " ".join([board, *self.movers[player : player + 1]])


def cells_of(position: Position) -> tuple[tuple[str, ...], ...]:
    rows = position.board.tolist()
    return tuple(tuple(EMPTY if each == 0 else str(each) for each in row) for row in rows)


@cache
def layout_of(game: "Game") -> Layout:
    samples = [game.start()]
    while len(samples) <= SAMPLE_PLIES and (moves := samples[-1].legal_moves()):
        samples.append(samples[-1].play(moves[0]))
    initials = [side[0] for side in game.sides]
    marks = ("XO", game.sides, initials, "".join(initials).lower(), "01", "12", ())
    for parts in product((" ", "", ","), ("/", " ", "", ","), (EMPTY, "0", "-"), marks):
        layout = Layout(*parts)
        if all(_reads_back(layout, each) for each in samples):
            return layout
    raise InputError(f"a position of {game.name} can be set up only from its text")


def _reads_back(layout: Layout, position: Position) -> bool:
    cells = cells_of(position)
    try:
        found = position.game.parse(layout.text(cells, position.player))
    except (ValueError, LookupError):  # A user's game may refuse text in any way.
        return False
    return (cells_of(found), found.player) == (cells, position.player)
