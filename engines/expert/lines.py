"""Named lines of moves, recognised by position, however it was reached or the board is turned."""

from collections.abc import Iterable, Iterator

from engines.expert.reading import Line
from engines.expert.sentences import ANY, Sentence, Word, at_line, word
from games.errors import InputError, quoted, unknown
from games.game import Cell, Game
from games.position import Position

CONTINUES = (ANY, "continues", ANY)
REACHED = ("game", "reached", ANY)
MOST_MOVES = 20_000

Symmetry = dict[Cell, Cell]
"""Where each cell goes when the board is turned or flipped."""


class Lines:
    """For each position on a line, the line's next move, and for its last, the line's name."""

    def __init__(self, lines: list[Line], game: Game) -> None:
        self._next: dict[int, list[Sentence]] = {}
        self._ends: dict[int, list[Sentence]] = {}
        moves = 0
        for line in lines:
            if (moves := moves + len(line.moves)) > MOST_MOVES:
                raise at_line(line.line, f"the lines may have at most {MOST_MOVES:,} moves in all")
        start, symmetries = game.start(), _symmetries(game)
        ends: dict[Word, list[Position]] = {None: [start] * (1 + len(symmetries))}
        for line in lines:
            try:
                if line.name in ends:
                    raise InputError(f"there is already a line named {quoted(line.name)}")
                if line.after not in ends:
                    raise unknown("earlier line", str(line.after), map(str, list(ends)[1:]))
                ends[line.name] = self._add(line, ends[line.after], symmetries)
            except InputError as error:
                raise at_line(line.line, error) from None

    def continuations(self, position: Position) -> Iterable[Sentence]:
        return self._next.get(position.key, ())

    def reached(self, position: Position) -> Iterator[Sentence]:
        for earlier in position.trail():
            yield from self._ends.get(earlier.key, ())

    def _add(
        self, line: Line, images: list[Position], symmetries: list[Symmetry]
    ) -> list[Position]:
        """Play a line as it is written, in `images[0]`, and turned in each of the others."""
        for written in line.moves:
            first, *others = images
            move = first.standard_move(written)
            route = first.game.clicks(first, move) if symmetries else ()
            moves = [move]
            for image, symmetry in zip(others, symmetries, strict=True):
                moves.append(_move_along(image, tuple(symmetry[cell] for cell in route)))
            for image, each in zip(images, moves, strict=True):
                self._next.setdefault(image.key, []).append((word(each), "continues", line.name))
            images = [image.play(each) for image, each in zip(images, moves, strict=True)]
        for image in images:
            self._ends.setdefault(image.key, []).append(("game", "reached", line.name))
        return images


def _symmetries(game: Game) -> list[Symmetry]:
    """List the game's symmetries that leave the starting board as it is, but for the identity."""
    if game.encoding is None:
        return []
    board, columns = game.start().board.ravel(), game.encoding.columns
    return [
        {
            divmod(cell, columns): divmod(image, columns)
            for cell, image in enumerate(images.tolist())
        }
        for images in game.encoding.cell_images[1:]
        if (board[images] == board).all()
    ]


def _move_along(position: Position, route: tuple[Cell, ...]) -> str:
    clicks = position.game.clicks
    return next(move for move in position.legal_moves() if clicks(position, move) == route)
